//! Playing strength from results: the Elo difference of two players, the sequential test,
//! ratings for a whole field, and ratings that are kept up game by game.
//!
//! Nothing here does I/O. This crate is internal to banqi and may change in any release.

mod elo;
mod glicko;
mod information;
mod matrix;
mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub use elo::{Estimate, Gap, ResultCounts, Z_95, stands_apart};
pub use glicko::Strength;
pub use matrix::invert;
pub use ratings::{Rating, Ratings, Sweep};
pub use sprt::{Sprt, Verdict};
