//! Playing strength from results: the Elo difference of two players, the sequential test, and
//! ratings for a whole field.
//!
//! Nothing here does I/O. This crate is internal to banqi and may change in any release.

mod elo;
mod information;
mod matrix;
mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub use elo::{Estimate, Gap, ResultCounts, Z_95};
pub use matrix::invert;
pub use ratings::{Rating, Ratings, Sweep};
pub use sprt::{Sprt, Verdict};
