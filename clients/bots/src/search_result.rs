use banqi_rules::Action;

use crate::evaluation::Score;

/// The best action that a search has found, and how far it looked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchResult {
    pub(crate) action: Action,
    pub(crate) score: Score,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
}
