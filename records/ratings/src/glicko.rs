//! A rating that is kept up game by game: Glickman's Glicko, with each game as a period of its own.

use std::f64::consts::{LN_10, PI};

use crate::elo::Z_95;

const UNITS_PER_ELO: f64 = LN_10 / 400.0;
/// The standard deviation of a newcomer's strength.
const FIRST_DEVIATION: f64 = 400.0;
/// The standard deviation of the change in a player's strength from one game to the next. It keeps
/// a rating from settling for good, so that it follows an engine that improves.
const DRIFT: f64 = 4.0;
/// A rating with a larger error is provisional.
const LARGEST_FIRM_ERROR: f64 = 150.0;

/// What is believed of a player's strength, in Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    rating: f64,
    /// It is `None` for a rating that is held fixed.
    variance: Option<f64>,
}

impl Strength {
    /// A rating that no game changes, and that so anchors the scale.
    pub const fn fixed(rating: f64) -> Self {
        Self {
            rating,
            variance: None,
        }
    }

    /// The strength of a player who has had no game, and who is guessed to have this rating.
    pub const fn unknown(rating: f64) -> Self {
        Self::with_deviation(rating, FIRST_DEVIATION)
    }

    pub(crate) const fn with_deviation(rating: f64, deviation: f64) -> Self {
        Self {
            rating,
            variance: Some(deviation * deviation),
        }
    }

    pub const fn rating(self) -> f64 {
        self.rating
    }

    /// Half the width of the 95% interval.
    pub fn error(self) -> f64 {
        Z_95 * self.variance.unwrap_or(0.0).sqrt()
    }

    pub const fn is_fixed(self) -> bool {
        self.variance.is_none()
    }

    pub fn is_provisional(self) -> bool {
        self.error() > LARGEST_FIRM_ERROR
    }

    /// The strength after taking `score`, from 0 to 1, in a game against `opponent`.
    #[must_use]
    pub fn after(self, score: f64, opponent: Self) -> Self {
        let Some(variance) = self.variance else {
            return self;
        };

        // A result says the less, the less is known of the opponent.
        let doubt = 3.0 * (UNITS_PER_ELO / PI).powi(2) * opponent.variance.unwrap_or(0.0);
        let slope = UNITS_PER_ELO / (1.0 + doubt).sqrt();
        let expected = 1.0 / (1.0 + (slope * (opponent.rating - self.rating)).exp());
        let information = slope * slope * expected * (1.0 - expected);

        let variance = 1.0 / (1.0 / (variance + DRIFT * DRIFT) + information);
        Self {
            rating: self.rating + variance * slope * (score - expected),
            variance: Some(variance),
        }
    }
}
