//! The network without a search around it, for the benchmark.

use banqi_rules::Position;
use fearless_simd::Level;

use super::{Accumulators, Network};
use crate::board::Board;

/// The network of `nnue`, with positions to judge.
#[derive(Debug)]
pub struct NetworkProbe(Vec<Board>);

impl NetworkProbe {
    /// The positions are those of games, in order.
    pub fn new(positions: &[Position]) -> Self {
        Self(positions.iter().map(Board::at).collect())
    }

    /// Judges each position with the instructions of `level`, and returns the sum of the outputs.
    /// As in a search, most are updated from the one before.
    pub fn run(&self, level: Level) -> i64 {
        const PLIES_OF_A_LINE: usize = 16;
        let mut network = Accumulators::new(Network::of_nnue());
        network.level = level;
        let output = |(index, board)| i64::from(network.output(board, index % PLIES_OF_A_LINE));
        self.0.iter().enumerate().map(output).sum()
    }
}
