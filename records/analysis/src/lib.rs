//! Opening trees of game records.
//!
//! This crate is internal to banqi and may change in any release.

mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod view;

pub use tally::Tally;
pub use tree::{Branch, Growth, OpeningTree, Openings};
pub use view::{Token, View};
