//! Turns a search's score into the share of the points that real games bring from such a position.

use crate::evaluation::{PROVEN, Score, WIN, unsquash};

/// The log-odds for a network's lead of 1, as `cargo bench -p banqi -- calibration` fits it.
pub const STEEPNESS: f64 = 1.5;

/// How the scores of one evaluation turn into win rates.
#[derive(Clone, Copy)]
pub(crate) struct Calibration {
    steepness: f64,
}

impl Calibration {
    pub(crate) const NETWORK: Self = Self {
        steepness: STEEPNESS,
    };
    pub(crate) const FORMULA: Self = Self { steepness: 0.9 };

    /// The expected share of the points, in which a draw counts half.
    pub(crate) fn win_rate(self, score: Score) -> f64 {
        if score.abs() > PROVEN {
            return f64::from(score > 0);
        }
        let lead = f64::from(unsquash(score as f32 / WIN as f32));
        1.0 / (1.0 + (-self.steepness * lead).exp())
    }
}

/// Rounds to three digits, since more would be noise. Adding zero turns -0 into 0.
pub(crate) fn rounded(rate: f64) -> f64 {
    (rate * 1000.0).round() / 1000.0 + 0.0
}

/// Writes a win rate, as in `58%`.
pub fn percent(rate: f64) -> String {
    format!("{:.0}%", 100.0 * rate)
}

/// Writes a change of the win rate in percentage points, as in `+13`.
pub fn points(change: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:+.0}", (100.0 * change).round() + 0.0)
}
