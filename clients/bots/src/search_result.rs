use banqi_rules::Action;

use crate::board::Move;
use crate::evaluation::Score;

/// The best action that a search has found, and how far it looked.
#[derive(Clone, Debug)]
pub(crate) struct SearchResult {
    pub(crate) action: Action,
    pub(crate) score: Score,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    /// The expected result of every action, from a search that knows them all.
    pub(crate) action_values: Vec<(Move, f32)>,
}
