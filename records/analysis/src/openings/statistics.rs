//! Every figure of a tree. The fields are those of `analyze --json`.

use rayon::prelude::*;
use serde::Serialize;

use super::branching::Branching;
use super::corpus::Corpus;
use super::fit::{Line, decay};
use super::histogram::Histogram;
use super::layers::{self, Layer};
use super::model::Model;
use super::power_law::{Bootstrap, PowerLaw};
use super::tree::Growth;

/// The likelihood fits are made at these depths.
const FITTED_DEPTHS: [usize; 9] = [3, 6, 10, 14, 18, 22, 26, 30, 40];

#[derive(Clone, Debug, Serialize)]
pub struct Statistics {
    pub games: usize,
    #[serde(serialize_with = "super::json::as_object")]
    pub first_moves: Vec<(String, u64)>,
    pub vertices_pruned: u64,
    pub vertices_full: u64,
    pub alpha_pooled_ols: Option<f64>,
    pub alpha_pooled_ols_shared: Option<f64>,
    /// The fit to the pruned tree, at all depths together.
    pub pooled_mle: Option<PowerLaw>,
    pub bootstrap: Option<Bootstrap>,
    pub alpha_trend: Option<Line>,
    pub d_cr_model: Option<f64>,
    pub d_cr_measured: Option<f64>,
    pub uniqueness: Uniqueness,
    pub branching: Branching,
    pub model: Model,
    pub layers: Vec<Depth>,
    #[serde(skip)]
    pub(crate) pooled_pruned: Histogram,
    #[serde(skip)]
    pub(crate) pooled_full: Histogram,
    #[serde(skip)]
    pub(crate) degrees: Histogram,
}

#[derive(Clone, Debug, Serialize)]
pub struct Depth {
    pub depth: usize,
    pub vertices_pruned: u64,
    pub vertices_full: u64,
    pub weights_full: Histogram,
    pub parent_degrees: Histogram,
    pub concentration_80: Concentration,
    pub alpha_ols_full: Option<f64>,
    pub alpha_ols_pruned: Option<f64>,
    pub beta_ols: Option<f64>,
    pub gamma_ols: Option<f64>,
    #[serde(flatten)]
    pub fits: Option<Fits>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Fits {
    pub layer_mle: Option<PowerLaw>,
    pub pooled_mle: Option<PowerLaw>,
}

/// The fewest vertices of a depth that hold 80% of its games.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Concentration {
    pub vertices: u64,
    pub share: f64,
}

/// The depths at which games become the only ones in their lines.
#[derive(Clone, Debug, Serialize)]
pub struct Uniqueness {
    #[serde(serialize_with = "super::json::as_object")]
    pub counts: Vec<(usize, u64)>,
    /// Games that end, or reach the depth, while they still share their line.
    pub unresolved: u64,
    pub mode: Option<usize>,
    pub mean: Option<f64>,
    pub share_5_to_20: Option<f64>,
}

/// The few figures by which two trees are compared.
#[derive(Clone, Debug, Serialize)]
pub struct Headline {
    pub games: usize,
    pub alpha_pooled_ols_shared: Option<f64>,
    pub alpha_mle: Option<f64>,
    pub beta_ols: Option<f64>,
    pub gamma_ols: Option<f64>,
    pub d_cr_measured: Option<f64>,
    pub q_mu: Option<f64>,
    pub q_arcsine_ks: Option<f64>,
    pub uniqueness_mean: Option<f64>,
}

impl Statistics {
    /// q(r) is taken over parents of at least `least_parent` games.
    pub fn of(corpus: &Corpus, least_parent: u32) -> Self {
        let games = corpus.games();
        let layers = layers::grow(corpus);
        let pooled_pruned = Histogram::pool(layers.iter().map(|layer| &layer.pruned));
        let pooled_full = Histogram::pool(layers.iter().map(|layer| &layer.full));
        let (depths, branching): (Vec<_>, _) = rayon::join(
            || {
                (1..=layers.len())
                    .into_par_iter()
                    .map(|depth| describe(&layers, depth))
                    .collect()
            },
            || Branching::of(&layers, least_parent),
        );
        let trend = alpha_trend(&depths);
        let first_moves = corpus.tree(&[], 1, Growth::Full).branches;

        Self {
            games,
            first_moves: first_moves
                .into_iter()
                .map(|branch| (branch.name, branch.tally.games.into()))
                .collect(),
            vertices_pruned: 1 + pooled_pruned.total(),
            vertices_full: 1 + pooled_full.total(),
            alpha_pooled_ols: decay(&pooled_full.density(1)),
            alpha_pooled_ols_shared: decay(&pooled_full.density(2)),
            pooled_mle: PowerLaw::fit(&pooled_pruned),
            bootstrap: None,
            alpha_trend: trend,
            d_cr_model: (games > 0).then(|| 1.0 + (games as f64).ln()),
            d_cr_measured: trend
                .map(|line| (2.0 - line.intercept) / line.slope)
                .filter(|depth| depth.is_finite()),
            uniqueness: Uniqueness::of(&layers, games as u64),
            model: Model::simulate(games, layers.len(), &branching),
            degrees: Histogram::pool(layers.iter().map(|layer| &layer.parent_degrees)),
            layers: depths,
            branching,
            pooled_pruned,
            pooled_full,
        }
    }

    /// Tests `pooled_mle` against this many samples of itself.
    pub fn run_bootstrap(&mut self, samples: u32, on_sample: &(dyn Fn() + Sync)) {
        self.bootstrap = self
            .pooled_mle
            .map(|fit| fit.bootstrap(&self.pooled_pruned, samples, on_sample));
    }

    pub fn headline(&self) -> Headline {
        Headline {
            games: self.games,
            alpha_pooled_ols_shared: self.alpha_pooled_ols_shared,
            alpha_mle: self.pooled_mle.map(|fit| fit.alpha),
            beta_ols: self.layers.last().and_then(|depth| depth.beta_ols),
            gamma_ols: self.layers.last().and_then(|depth| depth.gamma_ols),
            d_cr_measured: self.d_cr_measured,
            q_mu: self.branching.q_mu,
            q_arcsine_ks: self.branching.q_arcsine_ks,
            uniqueness_mean: self.uniqueness.mean,
        }
    }
}

/// The least-squares line through the exponents of depths 3 to 30.
fn alpha_trend(depths: &[Depth]) -> Option<Line> {
    let point = |row: &Depth| {
        let alpha = row.alpha_ols_full.filter(|&alpha| alpha != 0.0)?;
        Some((row.depth as f64, alpha))
    };
    let points: Vec<_> = depths
        .iter()
        .filter(|row| (3..=30).contains(&row.depth))
        .filter_map(point)
        .collect();
    Line::through(&points)
}

fn describe(layers: &[Layer], depth: usize) -> Depth {
    let layer = &layers[depth - 1];
    let pooled = Histogram::pool(layers[..depth].iter().map(|layer| &layer.pruned));
    let degrees = Histogram::pool(
        layers
            .iter()
            .take(depth + 1)
            .map(|layer| &layer.parent_degrees),
    );
    Depth {
        depth,
        vertices_pruned: layer.pruned.total(),
        vertices_full: layer.full.total(),
        weights_full: layer.full.clone(),
        parent_degrees: layer.parent_degrees.clone(),
        concentration_80: concentration(&layer.full),
        alpha_ols_full: decay(&layer.full.density(1)),
        // Deep in the pruned tree, the leaves no longer follow the law.
        alpha_ols_pruned: decay(&layer.pruned.density(if depth > 10 { 2 } else { 1 })),
        beta_ols: decay(&pooled.tails()),
        gamma_ols: decay(&forks(&degrees)),
        fits: FITTED_DEPTHS.contains(&depth).then(|| Fits {
            layer_mle: PowerLaw::fit(&layer.pruned),
            pooled_mle: PowerLaw::fit(&pooled),
        }),
    }
}

/// The degrees from 2, with their counts.
pub(crate) fn forks(degrees: &Histogram) -> Vec<(f64, f64)> {
    degrees
        .entries()
        .filter(|&(degree, _)| degree > 1)
        .map(|(degree, count)| (degree.into(), count as f64))
        .collect()
}

fn concentration(weights: &Histogram) -> Concentration {
    // The sum is in fifths of a game, so that 80% is exact.
    let mut missing: u64 = weights
        .entries()
        .map(|(weight, count)| 4 * u64::from(weight) * count)
        .sum();
    let mut vertices = 0;

    for (weight, count) in weights.entries().rev() {
        let taken = count.min(missing.div_ceil(5 * u64::from(weight)));
        vertices += taken;
        missing = missing.saturating_sub(taken * 5 * u64::from(weight));
    }
    Concentration {
        vertices,
        share: vertices as f64 / weights.total() as f64,
    }
}

impl Uniqueness {
    fn of(layers: &[Layer], games: u64) -> Self {
        let leaves = (1..).zip(layers.iter().map(|layer| layer.pruned.count(1)));
        // A game without any other is unique at the root.
        let counts: Vec<(usize, u64)> = [(0, u64::from(games == 1))]
            .into_iter()
            .chain(leaves)
            .filter(|&(_, count)| count > 0)
            .collect();

        let mut resolved = 0;
        let mut depth_sum = 0;
        let mut from_5_to_20 = 0;
        for &(depth, count) in &counts {
            resolved += count;
            depth_sum += depth as u64 * count;
            if (5..=20).contains(&depth) {
                from_5_to_20 += count;
            }
        }

        Self {
            unresolved: games - resolved,
            mode: counts
                .iter()
                .rev()
                .max_by_key(|(_, count)| count)
                .map(|&(depth, _)| depth),
            mean: (resolved > 0).then(|| depth_sum as f64 / resolved as f64),
            share_5_to_20: (games > 0).then(|| from_5_to_20 as f64 / games as f64),
            counts,
        }
    }
}
