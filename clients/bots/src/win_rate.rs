//! From a search's score to the share of the points that real games bring from there.

use crate::evaluation::{PROVEN, Score, WIN, unsquash};

/// The log-odds for a lead of 1, as `cargo bench -p banqi -- calibration` fits it.
pub const STEEPNESS: f64 = 0.9;

/// A draw counts half.
pub(crate) fn win_rate(score: Score) -> f64 {
    if score.abs() > PROVEN {
        return f64::from(score > 0);
    }
    1.0 / (1.0 + (-STEEPNESS * f64::from(unsquash(score as f32 / WIN as f32))).exp())
}

/// More digits would be noise.
pub(crate) fn rounded(rate: f64) -> f64 {
    (rate * 1000.0).round() / 1000.0 + 0.0
}
