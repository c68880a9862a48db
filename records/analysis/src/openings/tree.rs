//! The top of the tree, with names and results. A vertex is a distinct prefix: transpositions are
//! not merged.

use std::cmp::Reverse;

use serde::Serialize;

use crate::tally::{Interval, Tally};

/// Where lines end before the last level is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// A line ends at the first vertex that only one game passes.
    Pruned,
    /// A line ends only where its games end.
    Full,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpeningTree {
    pub tally: Tally,
    /// The commonest branch comes first.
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
    /// The commonest child comes first. A game that ends here is in none of them.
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
