//! The tree, which all threads of a search share without locks.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::board::Move;

/// A position or a flip. Its value is from -1 to 1, for the side whose action leads here.
#[derive(Default)]
pub(super) struct Node {
    pub(super) step: Move,
    /// Below a flip, the piece that it revealed.
    pub(super) piece: u8,
    /// What the policy gives an action, or the odds of a flip's outcome.
    pub(super) prior: f32,
    visits: AtomicU32,
    /// The bits of the value. It is worked out anew from the children at each visit, so a write
    /// that another thread overwrites is soon made good.
    value: AtomicU32,
    /// The bits of the value at the first visit.
    first_value: AtomicU32,
    /// How many threads are below this node, which sends the others elsewhere.
    visitors: AtomicU32,
    pub(super) children: OnceLock<Box<[Node]>>,
}

impl Node {
    pub(super) fn new(step: Move, piece: usize, prior: f32) -> Self {
        Self {
            step,
            piece: piece as u8,
            prior,
            ..Self::default()
        }
    }

    pub(super) fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    pub(super) fn value(&self) -> f32 {
        f32::from_bits(self.value.load(Relaxed))
    }

    pub(super) fn first_value(&self) -> f32 {
        f32::from_bits(self.first_value.load(Relaxed))
    }

    pub(super) fn visitors(&self) -> u32 {
        self.visitors.load(Relaxed)
    }

    /// Runs a visit that gives the node's new value.
    pub(super) fn visit(&self, find_value: impl FnOnce() -> f32) {
        self.visitors.fetch_add(1, Relaxed);
        let value = find_value().to_bits();
        self.value.store(value, Relaxed);
        if self.visits() == 0 {
            self.first_value.store(value, Relaxed);
        }
        self.visits.fetch_add(1, Relaxed);
        self.visitors.fetch_sub(1, Relaxed);
    }
}

/// The node with the highest `merit`, and the first of equal ones. There must be one.
pub(super) fn best_by(nodes: &[Node], merit: impl Fn(&Node) -> f32) -> &Node {
    let mut best = &nodes[0];
    let mut best_merit = merit(best);
    for node in &nodes[1..] {
        let own = merit(node);
        if own > best_merit {
            best = node;
            best_merit = own;
        }
    }
    best
}
