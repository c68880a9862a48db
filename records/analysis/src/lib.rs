//! What can be learnt from records: opening trees and their statistics, and plain counts.
//!
//! This crate is internal to banqi and may change in any release.

mod draw_rules;
mod language;
pub mod openings;
pub mod other_games;
pub mod report;
pub mod stats;
mod tally;
#[cfg(test)]
mod tests;

pub use draw_rules::likely_start;
pub use language::Language;
pub use tally::{Interval, Tally};
