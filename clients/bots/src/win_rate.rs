//! Turns a search's score into the share of the points that real games bring from such a position.

use banqi_rules::Game;

use crate::board::Board;
use crate::evaluation::{PROVEN, Score, WIN, unsquash};

/// How the scores of one evaluation turn into win rates.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    /// The log-odds for a lead of 1, at the start of a game.
    pub steepness: f64,
    /// How fast they decay with each face-up piece, since more can then go wrong.
    pub decay_for_a_piece: f64,
    /// How far they decay by the no-progress limit, since a lead that lies unused often stays so.
    pub decay_to_the_draw: f64,
}

impl Calibration {
    /// As `cargo bench -p banqi -- calibration` fits it for commentary.
    pub const NETWORK: Self = Self {
        steepness: 2.22,
        decay_for_a_piece: 0.089,
        decay_to_the_draw: 0.55,
    };
    pub(crate) const FORMULA: Self = Self {
        steepness: 0.9,
        decay_for_a_piece: 0.0,
        decay_to_the_draw: 0.0,
    };

    /// The curve for all scores of a search from where `game` stands.
    pub fn curve(self, game: &Game) -> Curve {
        let [red, black] = Board::of(game).colors;
        let face_up = f64::from((red | black).count_ones());
        let limit = game.no_progress().unwrap_or(u32::MAX);
        let spent = game.quiet_plies() as f64 / f64::from(limit);
        let decay = self.decay_for_a_piece * face_up + self.decay_to_the_draw * spent;
        Curve {
            steepness: self.steepness * (-decay).exp(),
        }
    }
}

/// A logistic curve.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    /// The log-odds for a lead of 1.
    pub steepness: f64,
}

impl Curve {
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
