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
    /// With the density 2 / (π sqrt(1 - r²)) that was found for chess.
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
    /// From depth 1.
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
            cumulative[cumulative
                .partition_point(|&(below, _)| below < chance)
                .min(cumulative.len() - 1)]
            .1
        };
        Self {
            uniform: run(1.0, &|chance| chance),
            arcsine: run(LN_2, &|chance| (FRAC_PI_2 * chance).sin()),
            measured: branching.q_mu.map(|mu| run(mu, &measured)),
        }
    }
}

/// `ratio` turns a uniform chance into a ratio. A walk that is at weight n stands for 1/n of a vertex.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "weights are from 1 to N"
)]
fn simulate(games: f64, depth: usize, mu: f64, ratio: &dyn Fn(f64) -> f64) -> Simulation {
    let (mut random, mut layers) = (StdRng::seed_from_u64(0), vec![[0.0; 32]; depth]);
    for _ in 0..WALKS {
        let mut weight = games;
        for layer in &mut layers {
            // A weight of 1 absorbs.
            if weight >= 1.5 {
                weight *= ratio(random.random());
            }
            let whole = (weight.round() as u32).max(1);
            layer[whole.ilog2() as usize] += games / f64::from(WALKS) / f64::from(whole);
        }
    }
    let density = |vertices: &[f64; 32], from: usize| {
        let point = |bin: usize| {
            (vertices[bin] > 0.0).then(|| {
                (
                    bin_middle(1 << bin),
                    vertices[bin] / f64::from(1_u32 << bin),
                )
            })
        };
        (from..32).filter_map(point).collect::<Vec<_>>()
    };
    let pooled = density(
        &std::array::from_fn(|bin| layers.iter().map(|layer| layer[bin]).sum()),
        1,
    );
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
