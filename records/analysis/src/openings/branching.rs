//! Branching ratios: a child's weight over its parent's.

use std::cmp::{Ordering, Reverse};
use std::f64::consts::FRAC_2_PI;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::fit::decay;
use super::layers::Layer;

const BINS: u32 = 20;
const COMMONEST: usize = 20;

/// A fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ratio {
    numerator: u32,
    denominator: u32,
}

impl Ratio {
    fn new(child: u32, parent: u32) -> Self {
        let divisor = greatest_common_divisor(parent, child);
        Self {
            numerator: child / divisor,
            denominator: parent / divisor,
        }
    }

    pub(crate) fn value(self) -> f64 {
        f64::from(self.numerator) / f64::from(self.denominator)
    }

    fn compare(self, other: Self) -> Ordering {
        let left = u64::from(self.numerator) * u64::from(other.denominator);
        let right = u64::from(other.numerator) * u64::from(self.denominator);
        left.cmp(&right)
    }

    /// Which of the [`BINS`] equal bins holds the ratio. A bin includes its upper end.
    fn bin(self) -> usize {
        let scaled = u64::from(self.numerator) * u64::from(BINS);
        usize::try_from(scaled.div_ceil(self.denominator.into()) - 1).unwrap_or(0)
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// How many edges have one ratio.
#[derive(Clone, Copy, Default)]
struct EdgeCounts {
    all: u64,
    /// The edges whose parents are large enough to count for q(r).
    in_q: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Branching {
    pub edges: u64,
    pub distinct: usize,
    #[serde(serialize_with = "super::json::as_object")]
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
    /// Each denominator b, with the occurrences of 1/b.
    #[serde(skip)]
    pub(crate) left_envelope: Vec<(f64, f64)>,
    /// Each denominator b, with the occurrences of (b-1)/b.
    #[serde(skip)]
    pub(crate) right_envelope: Vec<(f64, f64)>,
    /// q(r): each ratio from the least, with its share.
    #[serde(skip)]
    pub(crate) shares: Vec<(f64, f64)>,
}

impl Branching {
    /// In q(r) each edge under a parent of at least `least_parent` games has the mass r.
    pub(super) fn of(layers: &[Layer], least_parent: u32) -> Self {
        let mut counts = FxHashMap::<Ratio, EdgeCounts>::default();
        for (&(child, parent), &count) in layers.iter().flat_map(|layer| &layer.edges) {
            let edges = counts.entry(Ratio::new(child, parent)).or_default();
            edges.all += count;
            if parent >= least_parent {
                edges.in_q += count;
            }
        }

        let envelope = |numerator: fn(u32) -> u32| {
            let point = |b| {
                let edges = counts.get(&Ratio::new(numerator(b), b))?;
                Some((f64::from(b), edges.all as f64))
            };
            (3..=30).filter_map(point).collect::<Vec<_>>()
        };
        let left_envelope = envelope(|_| 1);
        let right_envelope = envelope(|b| b - 1);

        let mut sorted: Vec<_> = counts.into_iter().collect();
        sorted.sort_unstable_by(|(a, _), (b, _)| a.compare(*b));
        let q = shares(&sorted);
        let has_q = !q.is_empty();

        let mut occurrences: Vec<_> = sorted
            .iter()
            .map(|&(ratio, edges)| (ratio, edges.all))
            .collect();
        occurrences.sort_by_key(|&(_, count)| Reverse(count));
        let commonest = occurrences
            .iter()
            .take(COMMONEST)
            .map(|&(ratio, count)| (ratio.to_string(), count));

        Self {
            edges: occurrences.iter().map(|(_, count)| count).sum(),
            distinct: occurrences.len(),
            commonest: commonest.collect(),
            envelope_left: decay(&left_envelope),
            envelope_right: decay(&right_envelope),
            q_density: has_q.then(|| density(&q)),
            q_arcsine_ks: has_q.then(|| distance_from_arcsine(&q)),
            q_mu: has_q.then(|| mu(&q)),
            q_edges: sorted.iter().map(|(_, edges)| edges.in_q).sum(),
            occurrences,
            left_envelope,
            right_envelope,
            shares: q
                .iter()
                .map(|&(ratio, share)| (ratio.value(), share))
                .collect(),
        }
    }
}

/// q(r): each ratio that has any mass, with its share of all the mass.
fn shares(sorted: &[(Ratio, EdgeCounts)]) -> Vec<(Ratio, f64)> {
    let masses = sorted
        .iter()
        .filter(|(_, edges)| edges.in_q > 0)
        .map(|&(ratio, edges)| (ratio, edges.in_q as f64 * ratio.value()));
    let total: f64 = masses.clone().map(|(_, mass)| mass).sum();
    masses.map(|(ratio, mass)| (ratio, mass / total)).collect()
}

fn density(q: &[(Ratio, f64)]) -> Vec<f64> {
    let mut density = vec![0.0; BINS as usize];
    for &(ratio, share) in q {
        density[ratio.bin()] += share * f64::from(BINS);
    }
    density
}

/// The Kolmogorov-Smirnov distance from the arcsine law that was found for chess.
fn distance_from_arcsine(q: &[(Ratio, f64)]) -> f64 {
    let mut cumulative = 0.0_f64;
    let mut distance = 0.0_f64;
    for &(ratio, share) in q {
        // The measured distribution jumps here, so both sides of the jump are compared.
        let arcsine = FRAC_2_PI * ratio.value().asin();
        distance = distance.max((cumulative - arcsine).abs());
        cumulative += share;
        distance = distance.max((cumulative - arcsine).abs());
    }
    distance
}

/// The mean of -ln r. Adding zero turns -0 into 0.
fn mu(q: &[(Ratio, f64)]) -> f64 {
    let terms = q.iter().map(|(ratio, share)| -ratio.value().ln() * share);
    terms.sum::<f64>() + 0.0
}
