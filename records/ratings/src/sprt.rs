//! The generalized sequential probability ratio test, on normalized Elo.
//!
//! The method is Michel Van den Bergh's, from "Comments on normalized Elo", as fishtest applies it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::elo::{NORMALIZED_SCALE, ResultCounts, moments};

/// Stands in for a count of zero, which would rule a result out altogether.
const NEVER_SEEN: f64 = 0.001;
const REFINEMENTS: usize = 10;
/// Beyond this the refinements need not converge.
const LARGEST_BOUND: f64 = 100.0;

/// A test of "the difference is `elo1`" against "it is `elo0`", wrong 5% of the time either way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The results favour `elo1`.
    Accepted,
    /// The results favour `elo0`.
    Rejected,
    Undecided,
}

impl Sprt {
    /// ln(0.95 / 0.05): the test ends when the ratio is this far from zero.
    pub const BOUND: f64 = 2.944_438_979_166_440_3;

    /// The log-likelihood ratio.
    pub fn llr(&self, results: &ResultCounts) -> f64 {
        let counts = results
            .counts()
            .iter()
            .map(|&count| f64::from(count).max(NEVER_SEEN));
        let counts: Vec<_> = counts.collect();
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| {
            let lead = elo / NORMALIZED_SCALE * results.spread_of_a_game();
            likeliest(results.scores(), &counts, lead)
        });
        let ratios = alternative
            .iter()
            .zip(null)
            .map(|(one, zero)| (one / zero).ln());
        ratios.zip(counts).map(|(ratio, count)| ratio * count).sum()
    }

    pub fn verdict(&self, results: &ResultCounts) -> Verdict {
        match self.llr(results) {
            llr if llr >= Self::BOUND => Verdict::Accepted,
            llr if llr <= -Self::BOUND => Verdict::Rejected,
            _ => Verdict::Undecided,
        }
    }
}

/// The distribution that best explains `counts`, among those whose mean is `lead` standard
/// deviations above a half. Each pass makes that condition linear around the last solution.
fn likeliest(scores: &[f64], counts: &[f64], lead: f64) -> Vec<f64> {
    let total: f64 = counts.iter().sum();
    let mut chances = vec![1.0; counts.len()];
    for _ in 0..REFINEMENTS {
        let (mean, deviation) = moments(scores, &chances);
        let excess = |&score: &f64| {
            score - 0.5 - lead * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0
        };
        let excesses: Vec<_> = scores.iter().map(excess).collect();
        let multiplier = lagrange_multiplier(&excesses, counts);
        let chance = |(count, excess): (&f64, &f64)| count / total / (1.0 + multiplier * excess);
        chances = counts.iter().zip(&excesses).map(chance).collect();
    }
    chances
}

/// The root of Σ count · excess / (1 + x · excess), which falls between two poles.
fn lagrange_multiplier(excesses: &[f64], counts: &[f64]) -> f64 {
    let mut low = -1.0 / excesses.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / excesses.iter().copied().fold(-f64::MIN_POSITIVE, f64::min);
    for _ in 0..64 {
        let middle = low.midpoint(high);
        let term = |(excess, count): (&f64, &f64)| count * excess / (1.0 + middle * excess);
        if excesses.iter().zip(counts).map(term).sum::<f64>() > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low.midpoint(high)
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bound = |text: &str| text.trim().parse::<f64>().ok();
        let bounds = text
            .split_once(',')
            .and_then(|(elo0, elo1)| bound(elo0).zip(bound(elo1)));
        let (elo0, elo1) = bounds.ok_or("write two numbers with a comma between, such as 0,10")?;

        let allowed = -LARGEST_BOUND..=LARGEST_BOUND;
        if !allowed.contains(&elo0) || !allowed.contains(&elo1) {
            return Err("keep both numbers between -100 and 100");
        }
        if elo0 >= elo1 {
            return Err("the first number must be below the second, such as 0,10");
        }
        Ok(Self { elo0, elo1 })
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.elo0, self.elo1)
    }
}
