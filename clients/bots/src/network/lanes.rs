//! A row in vector registers.

#![allow(
    clippy::inline_always,
    reason = "only inlined code gets the instructions that were chosen at run time"
)]

use fearless_simd::{i16x32, i32x16, prelude::*};

use super::{HIDDEN, ONE, Row, SHIFT_AFTER_SQUARE, SHIFT_BEFORE_SQUARE, WIDTH};

/// Sums wrap around, so taking a row away always undoes adding it.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    low: i16x32<S>,
    high: i16x32<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, row: &Row) -> Self {
        let (low, high) = row.0.split_at(WIDTH / 2);
        Self {
            low: i16x32::from_slice(simd, low),
            high: i16x32::from_slice(simd, high),
        }
    }

    #[inline(always)]
    pub(super) fn store(self, row: &mut Row) {
        let (low, high) = row.0.split_at_mut(WIDTH / 2);
        self.low.store_slice(low);
        self.high.store_slice(high);
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
        }
    }

    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        Self {
            low: self.low - other.low,
            high: self.high - other.high,
        }
    }

    /// Each sum, clipped to between 0 and 1 and then squared.
    #[inline(always)]
    pub(super) fn activated(self) -> Self {
        let low = self.low.max(0).min(ONE) >> SHIFT_BEFORE_SQUARE;
        let high = self.high.max(0).min(ONE) >> SHIFT_BEFORE_SQUARE;
        Self {
            low: (low * low) >> SHIFT_AFTER_SQUARE,
            high: (high * high) >> SHIFT_AFTER_SQUARE,
        }
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> i32 {
        let low = self.low.pairwise_dot_product(other.low);
        let high = self.high.pairwise_dot_product(other.high);
        (low + high).reduce_sum()
    }
}

/// The hidden layer's sums. Two inputs at a time are multiplied with their weights for all units.
#[inline(always)]
pub(super) fn hidden_sums<S: Simd>(
    simd: S,
    inputs: &[Lanes<S>; 4],
    weights: &[Row],
) -> [i32; HIDDEN] {
    let mut pairs = [[0; WIDTH / 2]; 4];
    for (pairs, input) in pairs.iter_mut().zip(inputs) {
        let (low, high) = pairs.split_at_mut(WIDTH / 4);
        input.low.bitcast::<i32x16<S>>().store_slice(low);
        input.high.bitcast::<i32x16<S>>().store_slice(high);
    }

    let mut even = i32x16::splat(simd, 0);
    let mut odd = even;
    for (&[first, second], row) in pairs.as_flattened().as_chunks().0.iter().zip(weights) {
        let Lanes { low, high } = Lanes::load(simd, row);
        even += low.pairwise_dot_product(i32x16::splat(simd, first).bitcast::<i16x32<S>>());
        odd += high.pairwise_dot_product(i32x16::splat(simd, second).bitcast::<i16x32<S>>());
    }
    (even + odd).to_array()
}
