//! The network of the learned engines. `training/banqi_training/model.py` is the same network in
//! floating point, and `docs/learning.md` explains it.
//!
//! Each face-up piece has a row of sums, to which every occupied square adds by what stands there
//! and where. The rows of each colour are pooled, and two small layers turn that into a lead.

mod context;
mod evaluation;
mod file;
mod geometry;
mod lanes;
mod policy;
mod probe;
#[cfg(test)]
mod scalar;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, LazyLock};

pub(crate) use self::evaluation::Accumulators;
pub use self::file::NetworkError;
pub use self::probe::NetworkProbe;

/// How many sums a row has.
const WIDTH: usize = 64;
const HIDDEN: usize = 16;
/// The hidden layer sees four rows: the pieces of each side, and the census from each side.
const HIDDEN_INPUTS: usize = 4 * WIDTH;

/// The seven kinds, and then a face-down piece, have a row.
const VIEWERS: usize = 8;
const FACE_DOWN_VIEWER: usize = 7;
/// The census adds to each viewer's row, and has a row of its own after them.
const CENSUS_ROWS: usize = VIEWERS + 1;
const CENSUS_BITS: usize = 64;
/// A square shows one of seven friends, one of seven enemies, or a face-down piece.
const OCCUPANTS: usize = 15;
const OFFSETS: usize = 64;
/// A piece can step or capture in four directions.
const POLICY_SLOTS: usize = 8;

/// A sum of this size stands for 1.
const ONE: i16 = 1024;
/// A sum is shifted by this before it is squared, so that the square fits 16 bits.
const SHIFT_BEFORE_SQUARE: u32 = 3;
/// This brings the square back to the scale of [`ONE`].
const SHIFT_AFTER_SQUARE: u32 = 4;
/// This brings a hidden sum to a scale of 4096.
const HIDDEN_SHIFT: u32 = 7;
const HIDDEN_LIMIT: i32 = 4 * 4096;
/// An output of this size stands for a lead of 1.
const OUTPUT_ONE: f32 = 4096.0 * 1024.0;
const LOGIT_ONE: f32 = 1024.0 * 1024.0;

/// The alignment keeps a vector load within one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

impl Row {
    const ZERO: Self = Self([0; WIDTH]);
}

/// Quantized weights.
pub(crate) struct Network {
    pub(crate) checksum: u32,
    /// For each viewer, occupant and offset.
    relations: Vec<Row>,
    /// For each bit of the census, its [`CENSUS_ROWS`] rows.
    census: Vec<Row>,
    /// Each row holds four inputs: two pairs, each with its two weights for every hidden unit.
    hidden: Vec<Row>,
    hidden_biases: [i32; HIDDEN],
    output: [i32; HIDDEN],
    output_bias: i32,
    /// For each viewer and slot. A network for alpha-beta has none.
    policy: Option<Vec<Row>>,
}

impl Network {
    pub(crate) fn of_nnue() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Network::built_in(include_bytes!("../../networks/nnue.safetensors")));
        Arc::clone(&NETWORK)
    }

    pub(crate) fn of_zero() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Network::built_in(include_bytes!("../../networks/zero.safetensors")));
        Arc::clone(&NETWORK)
    }

    fn built_in(bytes: &[u8]) -> Arc<Self> {
        Arc::new(Self::from_bytes(bytes).expect("the tests load the built-in networks"))
    }

    pub(crate) const fn has_policy(&self) -> bool {
        self.policy.is_some()
    }

    /// The rows of one viewer, for each occupant and offset.
    fn relations_of(&self, viewer: usize) -> &[Row; OCCUPANTS * OFFSETS] {
        &self.relations.as_chunks().0[viewer]
    }

    /// The last layer, from the hidden layer's sums.
    fn output(&self, sums: &[i32; HIDDEN]) -> i32 {
        let mut output = self.output_bias;
        for ((sum, bias), weight) in sums.iter().zip(self.hidden_biases).zip(self.output) {
            let unit = (sum.wrapping_add(bias) >> HIDDEN_SHIFT).clamp(0, HIDDEN_LIMIT);
            output = output.wrapping_add(unit.wrapping_mul(weight));
        }
        output
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}
