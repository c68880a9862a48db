//! The discrete power law by maximum likelihood, after Clauset, Shalizi and Newman.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::Binomial;
use rayon::prelude::*;
use serde::Serialize;

use super::histogram::Histogram;

const LEAST_EXPONENT: f64 = 1.001;
const GREATEST_EXPONENT: f64 = 10.0;
/// With fewer different values than this, nothing is fitted.
const FEWEST_VALUES: usize = 4;
/// From here on, the Euler-Maclaurin series is exact to about 1e-11.
const SERIES_START: f64 = 16.0;
/// The coefficients of that series: B(2k) / (2k)! for the Bernoulli numbers B.
const BERNOULLI: [f64; 6] = [
    1.0 / 12.0,
    -1.0 / 720.0,
    1.0 / 30_240.0,
    -1.0 / 1_209_600.0,
    1.0 / 47_900_160.0,
    -691.0 / 1_307_674_368_000.0,
];

/// P(x) = x^-alpha / zeta(alpha, xmin), for x from xmin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PowerLaw {
    pub alpha: f64,
    pub xmin: u32,
    /// The Kolmogorov-Smirnov distance from the data.
    pub ks: f64,
    /// How many values are at least `xmin`.
    pub tail: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bootstrap {
    pub samples: u32,
    /// The share of samples from the fitted law that fit it worse than the data do.
    pub p: f64,
}

/// Hurwitz's zeta: the sum of (start + k)^-exponent over k from 0.
pub(crate) fn zeta(exponent: f64, mut start: f64) -> f64 {
    let mut sum = 0.0;
    while start < SERIES_START {
        sum += start.powf(-exponent);
        start += 1.0;
    }

    let mut series = start / (exponent - 1.0) + 0.5;
    let mut term = exponent / start;
    let mut rising = exponent;
    for coefficient in BERNOULLI {
        series += coefficient * term;
        term *= (rising + 1.0) * (rising + 2.0) / (start * start);
        rising += 2.0;
    }
    sum + series * start.powf(-exponent)
}

/// An exponent, and its negative log-likelihood for each value.
#[derive(Clone, Copy)]
struct Probe {
    exponent: f64,
    cost: f64,
}

/// Finds the exponent by golden-section search, which works since the log-likelihood is concave.
fn likeliest_exponent(xmin: f64, mean_log: f64) -> f64 {
    const RATIO: f64 = 0.618_033_988_749_895;
    let probe = |exponent: f64| Probe {
        exponent,
        cost: exponent * mean_log + zeta(exponent, xmin).ln(),
    };

    let mut low = LEAST_EXPONENT;
    let mut high = GREATEST_EXPONENT;
    let mut left = probe(high - RATIO * (high - low));
    let mut right = probe(low + RATIO * (high - low));
    while high - low > 1e-6 {
        if left.cost < right.cost {
            high = right.exponent;
            right = left;
            left = probe(high - RATIO * (high - low));
        } else {
            low = left.exponent;
            left = right;
            right = probe(low + RATIO * (high - low));
        }
    }
    low.midpoint(high)
}

impl PowerLaw {
    /// Tries each value but the two largest as `xmin`, and keeps the nearest fit.
    pub(crate) fn fit(histogram: &Histogram) -> Option<Self> {
        let tails = histogram.tails();
        if tails.len() < FEWEST_VALUES {
            return None;
        }

        let log_sum = |(value, count): (u32, u64)| count as f64 * f64::from(value).ln();
        let mut logs = histogram.entries().map(log_sum).sum::<f64>();
        let mut tail = histogram.total();
        let mut best: Option<Self> = None;

        for (first, (xmin, count)) in histogram.entries().enumerate().take(tails.len() - 2) {
            let alpha = likeliest_exponent(xmin.into(), logs / tail as f64);
            let whole = zeta(alpha, xmin.into());
            let to_beat = best.map_or(f64::INFINITY, |best| best.ks);
            let mut gaps = tails[first..]
                .iter()
                .map(|&(value, left)| (left / tail as f64 - zeta(alpha, value) / whole).abs());

            // The fold stops at the first gap that rules this fit out.
            let distance =
                gaps.try_fold(0.0, |widest, gap| (gap < to_beat).then(|| gap.max(widest)));
            if let Some(ks) = distance {
                best = Some(Self {
                    alpha,
                    xmin,
                    ks,
                    tail,
                });
            }

            logs -= log_sum((xmin, count));
            tail -= count;
        }
        best
    }

    /// The share of the tail that is at least `value`.
    pub(crate) fn survival(&self, value: f64) -> f64 {
        zeta(self.alpha, value) / zeta(self.alpha, self.xmin.into())
    }

    /// Refits samples of the fitted tail and the observed body. The samples are seeded, so the
    /// result is the same every time.
    pub(crate) fn bootstrap(
        &self,
        histogram: &Histogram,
        samples: u32,
        on_sample: &(dyn Fn() + Sync),
    ) -> Bootstrap {
        let is_worse = |&seed: &u32| {
            on_sample();
            let sample = self.sample(histogram, &mut StdRng::seed_from_u64(seed.into()));
            Self::fit(&sample).is_some_and(|fit| fit.ks > self.ks)
        };
        let worse = (0..samples).into_par_iter().filter(is_worse).count();
        Bootstrap {
            samples,
            p: worse as f64 / f64::from(samples.max(1)),
        }
    }

    /// Draws as many values as were observed. Common values are drawn as whole counts, and the
    /// rare ones beyond them one by one.
    pub(crate) fn sample(&self, observed: &Histogram, random: &mut StdRng) -> Histogram {
        let mut sample = Histogram::default();
        let mut left = observed.total();
        let mut unseen = observed.total();
        let mut take = |value: u32, chance: f64, left: &mut u64, random: &mut StdRng| {
            let drawn =
                Binomial::new(*left, chance.clamp(0.0, 1.0)).map_or(0, |law| random.sample(law));
            sample.add(value, drawn);
            *left -= drawn;
        };

        for (value, count) in observed
            .entries()
            .take_while(|&(value, _)| value < self.xmin)
        {
            take(value, count as f64 / unseen as f64, &mut left, random);
            unseen -= count;
        }

        let mut value = self.xmin;
        while left > 0 && (value < 100 || left > u64::from(value)) {
            take(
                value,
                f64::from(value).powf(-self.alpha) / zeta(self.alpha, value.into()),
                &mut left,
                random,
            );
            value += 1;
        }

        for _ in 0..left {
            let stretch = (1.0 - random.random::<f64>()).powf(-1.0 / (self.alpha - 1.0));
            #[expect(
                clippy::cast_possible_truncation,
                clippy::cast_sign_loss,
                reason = "it saturates"
            )]
            sample.add(((f64::from(value) - 0.5) * stretch + 0.5) as u32, 1);
        }
        sample
    }
}
