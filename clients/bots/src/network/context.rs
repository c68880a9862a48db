//! What the census adds to each row. It changes only with a capture or a flip, so it is cached.

#![allow(
    clippy::inline_always,
    reason = "only inlined code gets the instructions that were chosen at run time"
)]

use fearless_simd::Simd;

use super::geometry::relative_bit;
use super::lanes::Lanes;
use super::{CENSUS_ROWS, Network, Row};
use crate::board::mix;

const CACHED: usize = 32;

#[derive(Clone)]
pub(super) struct Context {
    census: u64,
    /// For each colour.
    pub(super) rows: [[Row; CENSUS_ROWS]; 2],
}

pub(super) struct Contexts {
    cache: Vec<Context>,
    /// The index of the last one used, which differs least from the next.
    latest: usize,
}

impl Contexts {
    pub(super) fn new() -> Self {
        let empty = Context {
            census: 0,
            rows: [[Row::ZERO; CENSUS_ROWS]; 2],
        };
        Self {
            cache: vec![empty; CACHED],
            latest: 0,
        }
    }

    #[inline(always)]
    pub(super) fn get<S: Simd>(&mut self, simd: S, network: &Network, census: u64) -> &Context {
        let index = mix(census) as usize % CACHED;
        if self.cache[index].census != census {
            self.derive(simd, network, census, index);
        }
        self.latest = index;
        &self.cache[index]
    }

    /// Works out the context at `index` from the latest one.
    #[inline(always)]
    fn derive<S: Simd>(&mut self, simd: S, network: &Network, census: u64, index: usize) {
        let changed = census ^ self.cache[self.latest].census;
        for color in 0..2 {
            for viewer in 0..CENSUS_ROWS {
                let mut sum = Lanes::load(simd, &self.cache[self.latest].rows[color][viewer]);
                let mut rest = changed;
                while rest != 0 {
                    let bit = rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                    let row = &network.census[CENSUS_ROWS * relative_bit(color, bit) + viewer];
                    sum = if census >> bit & 1 == 1 {
                        sum.plus(Lanes::load(simd, row))
                    } else {
                        sum.minus(Lanes::load(simd, row))
                    };
                }
                sum.store(&mut self.cache[index].rows[color][viewer]);
            }
        }
        self.cache[index].census = census;
    }
}
