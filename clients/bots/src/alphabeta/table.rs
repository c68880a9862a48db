//! The transposition table of one search.

use crate::board::Move;
use crate::evaluation::{PROVEN, Score};

/// 32 MiB.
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
    /// A proven result is stored as seen from its own position, and not from the root.
    fn shifted(self, plies: i32) -> Self {
        Self {
            score: self.score
                + if self.score.abs() > PROVEN {
                    self.score.signum() * plies
                } else {
                    0
                },
            ..self
        }
    }
}

pub(super) struct Table(Vec<Entry>);

impl Table {
    pub(super) fn for_nodes(nodes: usize) -> Self {
        Self(vec![
            Entry::default();
            (nodes / 4).next_power_of_two().clamp(256, MOST_ENTRIES)
        ])
    }

    pub(super) fn get(&self, hash: u64, ply: i32) -> Option<Entry> {
        Some(self.0[hash as usize & (self.0.len() - 1)])
            .filter(|entry| entry.hash == hash)
            .map(|entry| entry.shifted(-ply))
    }

    pub(super) fn put(&mut self, entry: Entry, ply: i32) {
        let place = entry.hash as usize & (self.0.len() - 1);
        self.0[place] = entry.shifted(ply);
    }
}
