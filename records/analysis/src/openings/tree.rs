//! The top of the tree, with names and results. A vertex is a distinct prefix: transpositions are
//! not merged.

use std::cmp::Reverse;

use serde::Serialize;

use super::corpus::Corpus;
use crate::tally::{Interval, Tally};

/// Where lines end before the last level is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// At the first vertex that only one game passes.
    Pruned,
    /// Only where their games end.
    Full,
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
    pub name: String,
    /// The games that begin with this line. Their count is the vertex's weight.
    #[serde(flatten)]
    pub tally: Tally,
    pub score: Option<f64>,
    pub score_interval: Option<Interval>,
    /// The commonest first. A game that ends here is in none of them.
    pub children: Vec<Branch>,
}

impl Branch {
    pub(super) fn new(name: String, tally: Tally, children: Vec<Self>) -> Self {
        Self {
            name,
            tally,
            score: tally.score(),
            score_interval: tally.score_interval(),
            children,
        }
    }

    pub(super) fn sort(branches: &mut [Self]) {
        branches.sort_by(|a, b| {
            (Reverse(a.tally.games), &a.name).cmp(&(Reverse(b.tally.games), &b.name))
        });
    }
}

impl Corpus {
    /// What follows `line`, for `levels` plies.
    pub fn tree(&self, line: &[String], levels: usize, growth: Growth) -> OpeningTree {
        let follows = |&game: &usize| {
            self.game(game)
                .iter()
                .map(|&token| self.name(token))
                .take(line.len())
                .eq(line)
        };
        let mut games: Vec<_> = (0..self.games()).filter(follows).collect();
        OpeningTree {
            tally: self.tally(&games),
            branches: self.branches(&mut games, line.len(), levels, growth),
        }
    }

    fn tally(&self, games: &[usize]) -> Tally {
        games.iter().map(|&game| self.result(game)).collect()
    }

    fn branches(
        &self,
        games: &mut [usize],
        ply: usize,
        levels: usize,
        growth: Growth,
    ) -> Vec<Branch> {
        if levels == 0 {
            return Vec::new();
        }
        let token = |&game: &usize| self.game(game).get(ply).copied();
        games.sort_by_cached_key(token);
        let branch = |games: &mut [usize]| {
            let (name, tally) = (self.name(token(&games[0])?).to_owned(), self.tally(games));
            let levels = if growth == Growth::Pruned && games.len() == 1 {
                0
            } else {
                levels - 1
            };
            let children = self.branches(games, ply + 1, levels, growth);
            Some(Branch::new(name, tally, children))
        };
        let mut branches: Vec<_> = games
            .chunk_by_mut(|a, b| token(a) == token(b))
            .filter_map(branch)
            .collect();
        Branch::sort(&mut branches);
        branches
    }
}
