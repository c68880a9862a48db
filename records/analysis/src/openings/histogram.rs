use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// How many vertices have each weight, or each degree. No count is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(BTreeMap<u32, u64>);

impl Histogram {
    pub(crate) fn add(&mut self, value: u32, count: u64) {
        if count > 0 {
            *self.0.entry(value).or_default() += count;
        }
    }

    pub(crate) fn count(&self, value: u32) -> u64 {
        self.0.get(&value).copied().unwrap_or(0)
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// Each value with its count, the least value first.
    pub(crate) fn entries(
        &self,
    ) -> impl DoubleEndedIterator<Item = (u32, u64)> + ExactSizeIterator + Clone {
        self.0.iter().map(|(&value, &count)| (value, count))
    }

    pub(crate) fn pool<'a>(histograms: impl IntoIterator<Item = &'a Self>) -> Self {
        histograms.into_iter().flat_map(Self::entries).collect()
    }

    /// The bins [2^j, 2^(j+1)) from `least` up: the geometric mean of each one's first and last
    /// integer, and its count over its width.
    pub(crate) fn density(&self, least: u32) -> Vec<(f64, f64)> {
        let bins: Self = self
            .entries()
            .map(|(value, count)| (1 << value.ilog2(), count))
            .collect();
        let point =
            |(start, count): (u32, u64)| (bin_middle(start), count as f64 / f64::from(start));
        bins.entries()
            .filter(|&(start, _)| start >= least)
            .map(point)
            .collect()
    }

    /// Each value, with how many are at least as large.
    pub(crate) fn tails(&self) -> Vec<(f64, f64)> {
        let mut at_least = self.total();
        let mut tails = Vec::with_capacity(self.0.len());
        for (value, count) in self.entries() {
            tails.push((f64::from(value), at_least as f64));
            at_least -= count;
        }
        tails
    }
}

pub(crate) fn bin_middle(start: u32) -> f64 {
    (f64::from(start) * (2.0 * f64::from(start) - 1.0)).sqrt()
}

impl FromIterator<(u32, u64)> for Histogram {
    fn from_iter<I: IntoIterator<Item = (u32, u64)>>(entries: I) -> Self {
        let mut histogram = Self::default();
        for (value, count) in entries {
            histogram.add(value, count);
        }
        histogram
    }
}

impl Serialize for Histogram {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries())
    }
}
