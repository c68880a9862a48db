//! The questions that people ask of a pile of games.

#![allow(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]

mod counter;
mod flips;
mod measures;
mod play;
mod replayed;
mod size;
mod summary;

pub use counter::Counter;
pub use flips::FlipTest;
pub use measures::{Mean, Rate, Score};
pub use summary::{Length, Named, Pairing, Player, Size, Stats};
