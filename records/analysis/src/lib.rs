//! What can be learnt from records: opening trees and their statistics, ratings, and plain counts.
//!
//! This crate is internal to banqi and may change in any release.

mod elo;
mod matrix;
pub mod openings;
pub mod other_games;
mod ratings;
pub mod report;
mod sprt;
pub mod stats;
mod tally;
#[cfg(test)]
mod tests;

pub use elo::{Estimate, Gap, Results};
pub use ratings::{Rating, Ratings};
pub use sprt::{Sprt, Verdict};
pub use tally::{Interval, Tally};
