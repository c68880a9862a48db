//! The difference in strength between two players, from their results against each other.

use std::f64::consts::{LN_10, SQRT_2};

/// The normal distribution's 97.5th percentile.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// Normalized Elo for each standard deviation of one game by which the score exceeds a half.
pub(crate) const NORMALIZED_SCALE: f64 = 800.0 / LN_10;

/// One player's results against another, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultCounts {
    /// Losses, draws and wins.
    Games([u32; 3]),
    /// Pairs of games on one deal, by the 0, ½, 1, 1½ or 2 points that they brought.
    Pairs([u32; 5]),
}

/// Each figure is `None` where the results do not give it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The share of the points.
    pub score: Option<f64>,
    pub elo: Option<f64>,
    /// Half the width of the 95% interval.
    pub elo_error: Option<f64>,
    pub normalized_elo: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

/// Why an [`Estimate`] lacks a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    NoResults,
    WonAll,
    LostAll,
    /// Every result is the same, so there is no spread to measure.
    NoSpread,
    /// The interval reaches a score of 0 or 1, where Elo is infinite.
    TooFew,
}

impl ResultCounts {
    pub(crate) fn counts(&self) -> &[u32] {
        match self {
            Self::Games(counts) => counts,
            Self::Pairs(counts) => counts,
        }
    }

    /// The score of each count, from 0 to 1.
    pub(crate) const fn scores(&self) -> &'static [f64] {
        match self {
            Self::Games(_) => &[0.0, 0.5, 1.0],
            Self::Pairs(_) => &[0.0, 0.25, 0.5, 0.75, 1.0],
        }
    }

    /// What turns the deviation of one result into that of one game.
    pub(crate) const fn spread_of_a_game(&self) -> f64 {
        if let Self::Pairs(_) = self {
            SQRT_2
        } else {
            1.0
        }
    }

    pub fn estimate(&self) -> Estimate {
        let counts: Vec<_> = self.counts().iter().copied().map(f64::from).collect();
        let (mean, deviation) = moments(self.scores(), &counts);
        let error = deviation / counts.iter().sum::<f64>().sqrt();
        // Adding zero turns -0 into 0.
        let finite = |figure: f64| figure.is_finite().then_some(figure + 0.0);
        let if_varied = |figure: f64| finite(figure).filter(|_| deviation > 0.0);
        Estimate {
            score: finite(mean),
            elo: finite(elo(mean)),
            elo_error: if_varied((elo(mean + Z_95 * error) - elo(mean - Z_95 * error)) / 2.0),
            normalized_elo: if_varied(
                (mean - 0.5) / (deviation * self.spread_of_a_game()) * NORMALIZED_SCALE,
            ),
            los: if_varied(libm::erfc((0.5 - mean) / error / SQRT_2) / 2.0),
        }
    }
}

impl Estimate {
    pub fn gap(&self) -> Option<Gap> {
        match self.score {
            None => Some(Gap::NoResults),
            Some(1.0) => Some(Gap::WonAll),
            Some(0.0) => Some(Gap::LostAll),
            Some(_) if self.los.is_none() => Some(Gap::NoSpread),
            Some(_) if self.elo_error.is_none() => Some(Gap::TooFew),
            Some(_) => None,
        }
    }
}

/// One short line, with words in place of the figures that the results do not give.
impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let elo = self.elo.unwrap_or_default();
        let error = self.elo_error.unwrap_or_default();
        let los = 100.0 * self.los.unwrap_or_default();
        match self.gap() {
            None => write!(f, "Elo {elo:+.1} ± {error:.1}, LOS {los:.1}%"),
            Some(Gap::NoResults) => f.write_str("no Elo yet, for want of results"),
            Some(Gap::WonAll) => f.write_str("won every game: no upper bound on Elo"),
            Some(Gap::LostAll) => f.write_str("lost every game: no lower bound on Elo"),
            Some(Gap::NoSpread) => {
                write!(
                    f,
                    "Elo {elo:+.1}; all results are alike, so its error is unknown"
                )
            }
            Some(Gap::TooFew) => {
                write!(
                    f,
                    "Elo {elo:+.1}, LOS {los:.1}%; too few games to bound its error"
                )
            }
        }
    }
}

fn elo(score: f64) -> f64 {
    -400.0 * (1.0 / score - 1.0).log10()
}

/// The mean and the standard deviation of `scores`, each with its weight.
pub(crate) fn moments(scores: &[f64], weights: &[f64]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expect = |value: &dyn Fn(f64) -> f64| {
        scores
            .iter()
            .zip(weights)
            .map(|(&score, weight)| weight * value(score))
            .sum::<f64>()
            / total
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)).sqrt())
}

/// Whether `part` of some pairs' results differs from the `rest` by more than chance does once in a
/// thousand times. Both count the pairs that brought 0 to 4 half-points.
pub fn stands_apart(part: [u32; 5], rest: [u32; 5]) -> bool {
    const Z_99_9: f64 = 3.290_526_731_491_9;
    // The mean of fewer pairs is too far from a normal distribution.
    const FEWEST_PAIRS: f64 = 10.0;

    let scores = ResultCounts::Pairs(part).scores();
    let [part, rest] = [part, rest].map(|counts| counts.map(f64::from));
    let all: Vec<_> = part
        .iter()
        .zip(rest)
        .map(|(own, other)| own + other)
        .collect();
    let (_, deviation) = moments(scores, &all);

    let [size, other_size] = [part, rest].map(|counts| counts.iter().sum::<f64>());
    let gap = moments(scores, &part).0 - moments(scores, &rest).0;
    let error = deviation * (1.0 / size + 1.0 / other_size).sqrt();
    size.min(other_size) >= FEWEST_PAIRS && gap.abs() > Z_99_9 * error
}
