//! The opening tree. A vertex is a distinct prefix; transpositions are not merged.

use std::cmp::Reverse;

use banqi_formats::Record;
use banqi_rules::GameResult;
use serde::Serialize;

use crate::tally::Tally;
use crate::view::{Symmetry, Token, View};

/// Where lines end before the depth is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// At the first vertex that only one game passes.
    Pruned,
    /// Only where their games end.
    Full,
}

/// Collects the openings of games, to grow a tree from.
#[derive(Debug)]
pub struct Openings {
    view: View,
    folds_symmetry: bool,
    depth: usize,
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    tokens: Box<[Token]>,
    result: GameResult,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpeningTree {
    pub tally: Tally,
    /// The commonest first.
    pub branches: Vec<Branch>,
}

/// A vertex, and the edge that leads to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Branch {
    #[serde(rename = "move")]
    pub token: Token,
    /// The games that begin with this line. Their count is the vertex's weight.
    #[serde(flatten)]
    pub tally: Tally,
    pub score: Option<f64>,
    /// The commonest first. A game that ends here is in none of them.
    pub children: Vec<Branch>,
}

impl Openings {
    pub const fn new(view: View, folds_symmetry: bool, depth: usize) -> Self {
        Self { view, folds_symmetry, depth, lines: Vec::new() }
    }

    /// Adds a game, unless it has no result, no ply, or was superseded.
    pub fn add(&mut self, record: &Record) {
        let Some(first) = record.bare_plies().next().filter(|_| record.counts()) else { return };
        let symmetry =
            if self.folds_symmetry { Symmetry::settled_by(first) } else { Symmetry::default() };
        let tokens =
            record.bare_plies().take(self.depth).map(|ply| self.view.token(symmetry.ply(ply)));
        self.lines.push(Line { tokens: tokens.collect(), result: record.result });
    }

    pub fn grow(mut self, growth: Growth) -> OpeningTree {
        self.lines.sort_unstable_by(|a, b| a.tokens.cmp(&b.tokens));
        OpeningTree { tally: tally(&self.lines), branches: branches(&self.lines, 0, growth) }
    }
}

fn tally(lines: &[Line]) -> Tally {
    lines.iter().map(|line| line.result).collect()
}

/// The children of the vertex that the sorted `lines` share at `depth`.
fn branches(lines: &[Line], depth: usize, growth: Growth) -> Vec<Branch> {
    let branch = |lines: &[Line]| {
        let (token, tally) = (*lines[0].tokens.get(depth)?, tally(lines));
        let is_leaf = growth == Growth::Pruned && lines.len() == 1;
        let children = if is_leaf { Vec::new() } else { branches(lines, depth + 1, growth) };
        Some(Branch { token, tally, score: tally.score(), children })
    };
    let mut branches: Vec<_> = lines
        .chunk_by(|a, b| a.tokens.get(depth) == b.tokens.get(depth))
        .filter_map(branch)
        .collect();
    branches.sort_by_key(|branch| Reverse(branch.tally.games));
    branches
}
