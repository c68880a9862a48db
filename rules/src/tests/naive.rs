//! The rules again on a grid of letters, sharing nothing with the bitboards.

use std::collections::BTreeSet;

pub(super) struct NaiveRules {
    /// By rank, then file: a piece's letter, `X` or `.`.
    grid: Vec<Vec<char>>,
    side: char,
    pool: String,
}

impl NaiveRules {
    pub(super) fn new(position: &str) -> Self {
        let parts: Vec<_> = position.split(' ').collect();
        let expand = |c: char| {
            c.to_digit(10)
                .map_or(vec![c], |gap| vec!['.'; gap as usize])
        };
        let grid = parts[0]
            .rsplit('/')
            .map(|row| row.chars().flat_map(expand).collect())
            .collect();

        Self {
            grid,
            side: parts[1].chars().next().unwrap(),
            pool: parts[2].to_owned(),
        }
    }

    fn is_own(&self, letter: char) -> bool {
        let letters = if self.side == 'r' {
            "KGMRNCP"
        } else {
            "kgmrncp"
        };
        letters.contains(letter)
    }

    fn is_enemy(&self, letter: char) -> bool {
        !"X.".contains(letter) && !self.is_own(letter)
    }

    fn allows(&self, (rank, file): (usize, usize), (to_rank, to_file): (usize, usize)) -> bool {
        let mover = self.grid[rank][file];
        let target = self.grid[to_rank][to_file];
        if !self.is_own(mover) || (rank != to_rank && file != to_file) {
            return false;
        }

        let adjacent = rank.abs_diff(to_rank) + file.abs_diff(to_file) == 1;
        if !self.is_enemy(target) {
            return adjacent && target == '.';
        }

        let prey = match mover.to_ascii_uppercase() {
            'K' => "KGMRNC",
            'G' => "GMRNCP",
            'M' => "MRNCP",
            'R' => "RNCP",
            'N' => "NCP",
            'P' => "KP",
            // A cannon's line holds three pieces: itself, the screen and the target.
            _ => {
                let line = self.grid[rank.min(to_rank)..=rank.max(to_rank)]
                    .iter()
                    .flat_map(|row| &row[file.min(to_file)..=file.max(to_file)]);
                return line.filter(|&&letter| letter != '.').count() == 3;
            }
        };
        adjacent && prey.contains(target.to_ascii_uppercase())
    }

    pub(super) fn actions(&self) -> BTreeSet<String> {
        let mut letters = self.grid.iter().flatten().copied().chain(self.pool.chars());
        if !letters.any(|letter| self.is_own(letter)) {
            return BTreeSet::new();
        }

        let squares = || (0..8).flat_map(|rank| (0..4).map(move |file| (rank, file)));
        let name = |(rank, file): (usize, usize)| format!("{}{}", &"abcd"[file..=file], rank + 1);
        let mut actions = BTreeSet::new();
        for from in squares() {
            let (rank, file) = from;
            if self.grid[rank][file] == 'X' {
                actions.insert(name(from));
            }
            for to in squares().filter(|&to| self.allows(from, to)) {
                actions.insert(format!("{}-{}", name(from), name(to)));
            }
        }
        actions
    }
}
