//! The multiplicative model: along a game, each ply multiplies the weight by a ratio drawn from q.

use std::f64::consts::{FRAC_PI_2, LN_2};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::branching::Branching;
use super::fit::decay;
use super::histogram::bin_middle;

const WALKS: u32 = 20_000;

#[derive(Clone, Debug, Serialize)]
pub struct Model {
    pub uniform: Simulation,
    /// The ratios have the density 2 / (π sqrt(1 - r²)) that was found for chess.
    pub arcsine: Simulation,
    pub measured: Option<Simulation>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Simulation {
    /// The mean of -ln r. The pooled density tends to N / (mu n²).
    pub mu: f64,
    pub alpha_pooled_ols_shared: Option<f64>,
    /// The pooled S(n) for n from 2, in the bins of the least-squares fits.
    pub density: Vec<(f64, f64)>,
    /// The exponent at each depth, from depth 1.
    pub alpha_by_depth: Vec<Option<f64>>,
}

impl Model {
    pub(super) fn simulate(games: usize, depth: usize, branching: &Branching) -> Self {
        let run = |mu, ratio: &dyn Fn(f64) -> f64| simulate(games as f64, depth, mu, ratio);
        let cumulative = branching.shares.iter().scan(0.0, |below, &(ratio, share)| {
            *below += share;
            Some((*below, ratio))
        });
        let cumulative: Vec<_> = cumulative.collect();
        let measured = |chance| {
            let index = cumulative.partition_point(|&(below, _)| below < chance);
            let (_, ratio) = cumulative[index.min(cumulative.len() - 1)];
            ratio
        };

        Self {
            uniform: run(1.0, &|chance| chance),
            arcsine: run(LN_2, &|chance| (FRAC_PI_2 * chance).sin()),
            measured: branching.q_mu.map(|mu| run(mu, &measured)),
        }
    }
}

/// Simulates random walks down the tree. `ratio` turns a uniform chance into a ratio. A walk that
/// is at weight n stands for 1/n of a vertex.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "weights are from 1 to N"
)]
fn simulate(games: f64, depth: usize, mu: f64, ratio: &dyn Fn(f64) -> f64) -> Simulation {
    let mut random = StdRng::seed_from_u64(0);
    let mut layers = vec![[0.0; 32]; depth];
    for _ in 0..WALKS {
        let mut weight = games;
        for layer in &mut layers {
            // A walk that has reached a weight of 1 stays there.
            if weight >= 1.5 {
                weight *= ratio(random.random());
            }
            let whole = (weight.round() as u32).max(1);
            layer[whole.ilog2() as usize] += games / f64::from(WALKS) / f64::from(whole);
        }
    }

    let all_depths = std::array::from_fn(|bin| layers.iter().map(|layer| layer[bin]).sum());
    let pooled = density(&all_depths, 1);
    Simulation {
        mu,
        alpha_pooled_ols_shared: decay(&pooled),
        density: pooled,
        alpha_by_depth: layers
            .iter()
            .map(|layer| decay(&density(layer, 0)))
            .collect(),
    }
}

/// The middle and the density of each bin that has vertices, from `first_bin` on.
fn density(vertices: &[f64; 32], first_bin: usize) -> Vec<(f64, f64)> {
    let point = |bin: usize| {
        let start = 1_u32 << bin;
        (bin_middle(start), vertices[bin] / f64::from(start))
    };
    (first_bin..32)
        .filter(|&bin| vertices[bin] > 0.0)
        .map(point)
        .collect()
}
