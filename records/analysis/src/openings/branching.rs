//! Branching ratios: a child's weight over its parent's.

use std::cmp::{Ordering, Reverse};
use std::f64::consts::FRAC_2_PI;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::fit::decay;
use super::layers::Layer;

const BINS: u32 = 20;
const COMMONEST: usize = 20;

/// In lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ratio(u32, u32);

impl Ratio {
    fn new(child: u32, parent: u32) -> Self {
        let (mut divisor, mut rest) = (parent, child);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self(child / divisor, parent / divisor)
    }

    pub(crate) fn value(self) -> f64 {
        f64::from(self.0) / f64::from(self.1)
    }

    fn compare(self, other: Self) -> Ordering {
        (u64::from(self.0) * u64::from(other.1)).cmp(&(u64::from(other.0) * u64::from(self.1)))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Branching {
    pub edges: u64,
    pub distinct: usize,
    #[serde(serialize_with = "super::as_object")]
    pub commonest: Vec<(String, u64)>,
    pub envelope_left: Option<f64>,
    pub envelope_right: Option<f64>,
    pub q_density: Option<Vec<f64>>,
    pub q_arcsine_ks: Option<f64>,
    pub q_mu: Option<f64>,
    /// How many edges q(r) rests on.
    pub q_edges: u64,
    /// O(r), the commonest first.
    #[serde(skip)]
    pub(crate) occurrences: Vec<(Ratio, u64)>,
    /// Each denominator b, with the occurrences of 1/b and of (b-1)/b.
    #[serde(skip)]
    pub(crate) envelopes: [Vec<(f64, f64)>; 2],
    /// q(r): each ratio from the least, with its share.
    #[serde(skip)]
    pub(crate) shares: Vec<(f64, f64)>,
}

impl Branching {
    /// In q(r) each edge under a parent of at least `least_parent` games has the mass r.
    pub(super) fn of(layers: &[Layer], least_parent: u32) -> Self {
        let mut counts = FxHashMap::<Ratio, (u64, u64)>::default();
        for (&(child, parent), &count) in layers.iter().flat_map(|layer| &layer.edges) {
            let (all, in_q) = counts.entry(Ratio::new(child, parent)).or_default();
            *all += count;
            *in_q += if parent >= least_parent { count } else { 0 };
        }
        let envelope = |numerator: fn(u32) -> u32| {
            let point = |b| Some((f64::from(b), counts.get(&Ratio(numerator(b), b))?.0 as f64));
            (3..=30).filter_map(point).collect::<Vec<_>>()
        };
        let envelopes = [envelope(|_| 1), envelope(|b| b - 1)];
        let mut sorted: Vec<_> = counts.into_iter().collect();
        sorted.sort_unstable_by(|a, b| a.0.compare(b.0));

        let masses = sorted
            .iter()
            .filter(|(_, (_, in_q))| *in_q > 0)
            .map(|&(ratio, (_, in_q))| (ratio, in_q as f64 * ratio.value()));
        let total: f64 = masses.clone().map(|(_, mass)| mass).sum();
        let (mut density, mut below, mut gap, mut shares) =
            (vec![0.0; BINS as usize], 0.0, 0.0_f64, Vec::new());
        for (ratio, mass) in masses {
            let (share, arcsine) = (mass / total, FRAC_2_PI * ratio.value().asin());
            gap = gap
                .max((below - arcsine).abs())
                .max((below + share - arcsine).abs());
            below += share;
            let bin = (u64::from(ratio.0) * u64::from(BINS)).div_ceil(ratio.1.into()) - 1;
            density[usize::try_from(bin).unwrap_or(0)] += share * f64::from(BINS);
            shares.push((ratio.value(), share));
        }
        let mut occurrences: Vec<_> = sorted
            .iter()
            .map(|&(ratio, (all, _))| (ratio, all))
            .collect();
        occurrences.sort_by_key(|&(_, count)| Reverse(count));
        let named = |&(Ratio(above, below), count): &(Ratio, u64)| {
            (
                if below == 1 {
                    above.to_string()
                } else {
                    format!("{above}/{below}")
                },
                count,
            )
        };
        let has_mass = !shares.is_empty();
        Self {
            edges: occurrences.iter().map(|(_, count)| count).sum(),
            distinct: occurrences.len(),
            commonest: occurrences.iter().take(COMMONEST).map(named).collect(),
            envelope_left: decay(&envelopes[0]),
            envelope_right: decay(&envelopes[1]),
            q_density: has_mass.then_some(density),
            q_arcsine_ks: has_mass.then_some(gap),
            q_mu: has_mass.then(|| {
                shares
                    .iter()
                    .map(|(ratio, share)| -ratio.ln() * share)
                    .sum::<f64>()
                    + 0.0
            }),
            q_edges: sorted.iter().map(|(_, (_, in_q))| in_q).sum(),
            occurrences,
            envelopes,
            shares,
        }
    }
}
