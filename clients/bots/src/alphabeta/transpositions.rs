//! The transposition table of one search.

use crate::board::Move;
use crate::evaluation::{PROVEN, Score};

/// This many entries take 32 MiB.
const MOST_ENTRIES: usize = 1 << 21;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Bound {
    #[default]
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) hash: u64,
    pub(super) score: Score,
    pub(super) best: Move,
    pub(super) depth: i8,
    pub(super) bound: Bound,
}

impl Entry {
    /// Whether the entry answers a search to `depth` between `alpha` and `beta`.
    pub(super) fn causes_cutoff(self, depth: i32, alpha: Score, beta: Score) -> bool {
        let is_decisive = match self.bound {
            Bound::Exact => true,
            Bound::AtLeast => self.score >= beta,
            Bound::AtMost => self.score <= alpha,
        };
        is_decisive && i32::from(self.depth) >= depth
    }

    /// A proven result is stored as seen from its own position, and not from the root.
    fn shifted(mut self, plies: i32) -> Self {
        if self.score.abs() > PROVEN {
            self.score += self.score.signum() * plies;
        }
        self
    }
}

pub(super) struct TranspositionTable(Vec<Entry>);

impl TranspositionTable {
    pub(super) fn for_nodes(nodes: usize) -> Self {
        let entries = (nodes / 4).next_power_of_two().clamp(256, MOST_ENTRIES);
        Self(vec![Entry::default(); entries])
    }

    pub(super) fn get(&self, hash: u64, ply: i32) -> Option<Entry> {
        let entry = self.0[self.index(hash)];
        (entry.hash == hash).then(|| entry.shifted(-ply))
    }

    pub(super) fn put(&mut self, entry: Entry, ply: i32) {
        let index = self.index(entry.hash);
        self.0[index] = entry.shifted(ply);
    }

    fn index(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }
}
