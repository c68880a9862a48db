//! Opening trees of game records, and ratings from results.
//!
//! This crate is internal to banqi and may change in any release.

mod elo;
mod ratings;
mod sprt;
mod tally;
#[cfg(test)]
mod tests;
mod tree;
mod view;

pub use elo::{Estimate, Gap, Results};
pub use ratings::{Rating, Ratings};
pub use sprt::{Sprt, Verdict};
pub use tally::Tally;
pub use tree::{Branch, Growth, OpeningTree, Openings};
pub use view::{Token, View};
