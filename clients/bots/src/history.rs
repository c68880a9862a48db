//! The draw rules, along a game and on into a search.

use banqi_rules::{Game, Repetition};

use crate::board::{Board, Move};

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    /// The move that led to the position.
    last: Move,
}

#[derive(Clone)]
pub(crate) struct History {
    /// The positions since the game's last flip or capture, and then those of the search.
    line: Vec<Entry>,
    /// The index in `line` of the search's root.
    root: usize,
    repetition: Option<Repetition>,
    pub(crate) no_progress: u32,
}

impl History {
    pub(crate) fn of(game: &Game) -> Self {
        let keys = game
            .quiet_history()
            .iter()
            .chain([game.position()])
            .map(|position| Board::at(position).key);
        let quiet = &game.plies()[game.plies().len() - game.quiet_plies()..];
        let moves = [Move::default()]
            .into_iter()
            .chain(quiet.iter().map(|ply| ply.action().into()));

        Self {
            line: keys
                .zip(moves)
                .map(|(key, last)| Entry { key, last })
                .collect(),
            root: game.quiet_plies(),
            repetition: game.repetition(),
            no_progress: game.no_progress().unwrap_or(u32::MAX),
        }
    }

    /// How many plies the search has gone below its root.
    pub(crate) const fn ply(&self) -> i32 {
        (self.line.len() - 1 - self.root) as i32
    }

    pub(crate) fn push(&mut self, board: &Board, last: Move) {
        self.line.push(Entry {
            key: board.key,
            last,
        });
    }

    pub(crate) fn pop(&mut self) {
        self.line.pop();
    }

    pub(crate) fn return_to_root(&mut self) {
        self.line.truncate(self.root + 1);
    }

    /// The indexes at which `board` has stood before, latest first. It must have been pushed last.
    pub(crate) fn earlier_visits(&self, board: &Board) -> impl Iterator<Item = usize> {
        let last = self.line.len() - 1;
        let key = board.key;
        (4..=board.reversible as usize)
            .step_by(2)
            .map(move |back| last - back)
            .filter(move |&place| self.line[place].key == key)
    }

    /// Whether the rules call a draw at `board`, which was pushed last. So does a repetition within
    /// the search, since what suits both sides once suits them again.
    pub(crate) fn is_drawn(&self, board: &Board) -> bool {
        if board.quiet >= self.no_progress {
            return true;
        }
        let mut visits = self.earlier_visits(board).peekable();
        let Some(&latest) = visits.peek() else {
            return false;
        };
        if latest >= self.root {
            return true;
        }

        match self.repetition {
            Some(Repetition::Cycle) => visits.any(|start| self.ends_in_cycle(board, start)),
            Some(_) => visits.count() >= 2,
            None => false,
        }
    }

    /// Whether the moves since `start` have now been played three times in a row.
    fn ends_in_cycle(&self, board: &Board, start: usize) -> bool {
        let end = self.line.len();
        let block = end - 1 - start;
        let repeats = |place: usize| self.line[place].last == self.line[place - block].last;
        3 * block <= board.reversible as usize && (end - 2 * block..end).all(repeats)
    }
}
