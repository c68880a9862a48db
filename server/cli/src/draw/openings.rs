//! An opening tree as a table.

use banqi_analysis::Tally;
use banqi_analysis::openings::{Branch, OpeningTree};

use super::text::{columns, interval, percent, printable, win_draw_loss};

const HEADINGS: [&str; 6] = ["Opening", "Games", "Share", "W-D-L", "Score", "95% range"];

/// Lists the `top` commonest continuations of each line, and sums up the rest.
pub(crate) fn draw(tree: &OpeningTree, top: usize) -> String {
    let mut listing = Listing {
        rows: Vec::new(),
        all_games: tree.tally.games,
        top,
    };
    listing.add_row("all games".into(), tree.tally);
    listing.add_branches(&tree.branches, 1);
    columns(HEADINGS, listing.rows, &[0])
}

struct Listing {
    rows: Vec<Vec<String>>,
    all_games: u32,
    top: usize,
}

impl Listing {
    fn add_branches(&mut self, branches: &[Branch], depth: usize) {
        // Summing up a single line would save nothing.
        let shows_all = branches.len() <= self.top.saturating_add(1);
        let shown_count = if shows_all { branches.len() } else { self.top };
        let (shown, rest) = branches.split_at(shown_count);
        let indent = "  ".repeat(depth);

        for branch in shown {
            self.add_row(format!("{indent}{}", printable(&branch.name)), branch.tally);
            self.add_branches(&branch.children, depth + 1);
        }
        if !rest.is_empty() {
            let others = rest.iter().map(|branch| branch.tally).sum();
            self.add_row(format!("{indent}({} others)", rest.len()), others);
        }
    }

    fn add_row(&mut self, name: String, tally: Tally) {
        let share = f64::from(tally.games) / f64::from(self.all_games.max(1));
        self.rows.push(vec![
            name,
            tally.games.to_string(),
            percent(Some(share)),
            win_draw_loss(tally),
            percent(tally.score()),
            interval(tally.score_interval()),
        ]);
    }
}
