use banqi_analysis::Tally;
use banqi_analysis::openings::{Branch, OpeningTree};

use super::{columns, interval, percent, printable};

/// The tree, with the `top` commonest continuations of each line and the rest summed up.
pub(crate) fn draw(tree: &OpeningTree, top: usize) -> String {
    let mut rows = vec![row("all games".into(), tree.tally, tree.tally)];
    add_rows(&mut rows, &tree.branches, tree.tally, top, 0);
    columns(
        ["Opening", "Games", "Share", "W-D-L", "Score", "95% range"],
        rows,
        &[0],
    )
}

fn add_rows(
    rows: &mut Vec<Vec<String>>,
    branches: &[Branch],
    all: Tally,
    top: usize,
    depth: usize,
) {
    // Summing up a single line would save nothing.
    let (shown, rest) = branches.split_at(if branches.len() > top.saturating_add(1) {
        top
    } else {
        branches.len()
    });
    let indent = "  ".repeat(depth + 1);
    for branch in shown {
        rows.push(row(
            format!("{indent}{}", printable(&branch.name)),
            branch.tally,
            all,
        ));
        add_rows(rows, &branch.children, all, top, depth + 1);
    }
    if !rest.is_empty() {
        let others = rest.iter().map(|branch| branch.tally).sum();
        rows.push(row(format!("{indent}({} others)", rest.len()), others, all));
    }
}

fn row(line: String, tally: Tally, all: Tally) -> Vec<String> {
    vec![
        line,
        tally.games.to_string(),
        percent(Some(f64::from(tally.games) / f64::from(all.games.max(1)))),
        format!("{}-{}-{}", tally.wins, tally.draws, tally.losses),
        percent(tally.score()),
        interval(tally.score_interval()),
    ]
}
