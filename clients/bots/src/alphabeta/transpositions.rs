//! The transposition table of one search.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::board::Move;
use crate::evaluation::{PROVEN, Score, WIN};

/// This many entries take 32 MiB.
const MOST_ENTRIES: usize = 1 << 22;
/// An entry takes this many bits of a word. The rest are those of its hash.
const ENTRY_BITS: u32 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) score: Score,
    pub(super) best: Move,
    pub(super) depth: i32,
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
        is_decisive && self.depth >= depth
    }

    /// A proven result is stored as seen from its own position, and not from the root.
    fn shifted(mut self, plies: i32) -> Self {
        if self.score.abs() > PROVEN {
            self.score += self.score.signum() * plies;
        }
        self
    }

    fn pack(self) -> u64 {
        u64::from(self.best.from)
            | u64::from(self.best.to) << 5
            | (self.depth.min(63) as u64) << 10
            | (self.bound as u64) << 16
            | ((self.score + 2 * WIN) as u64) << 18
    }

    fn unpack(word: u64) -> Self {
        let field = |start: u32, bits: u32| word >> start & ((1 << bits) - 1);
        Self {
            best: Move {
                from: field(0, 5) as u8,
                to: field(5, 5) as u8,
            },
            depth: field(10, 6) as i32,
            bound: match field(16, 2) {
                0 => Bound::Exact,
                1 => Bound::AtLeast,
                _ => Bound::AtMost,
            },
            score: field(18, 22) as Score - 2 * WIN,
        }
    }
}

/// Each entry is one word, so threads can share the table and never see half of an entry.
pub(super) struct TranspositionTable(Vec<AtomicU64>);

impl TranspositionTable {
    pub(super) fn for_nodes(nodes: usize) -> Self {
        let entries = (nodes / 4).next_power_of_two().clamp(256, MOST_ENTRIES);
        Self((0..entries).map(|_| AtomicU64::new(0)).collect())
    }

    pub(super) fn get(&self, hash: u64, ply: i32) -> Option<Entry> {
        let word = self.slot(hash).load(Relaxed);
        let is_same_position = word != 0 && (word ^ hash) >> ENTRY_BITS == 0;
        is_same_position.then(|| Entry::unpack(word).shifted(-ply))
    }

    pub(super) fn put(&self, hash: u64, entry: Entry, ply: i32) {
        let check = hash >> ENTRY_BITS << ENTRY_BITS;
        self.slot(hash)
            .store(check | entry.shifted(ply).pack(), Relaxed);
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize & (self.0.len() - 1)]
    }
}
