//! The network's value in plain arithmetic, which the vector instructions must match to the bit.

use super::evaluation::Viewer;
use super::geometry::{relation, relative_bit};
use super::{
    CENSUS_BITS, CENSUS_ROWS, HIDDEN, HIDDEN_INPUTS, Network, ONE, Row, SHIFT_AFTER_SQUARE,
    SHIFT_BEFORE_SQUARE, VIEWERS, WIDTH,
};
use crate::board::{Board, squares};

type Sums = [i32; WIDTH];

impl Network {
    pub(super) fn scalar_output(&self, board: &Board) -> i32 {
        let mut inputs = [[0; WIDTH]; 4];
        for (place, color) in [board.side, board.side ^ 1].into_iter().enumerate() {
            for square in squares(board.colors[color]) {
                let viewer = Viewer {
                    kind: board.piece_at(square as u8) % 7,
                    color,
                    square,
                };
                for (pooled, unit) in inputs[place].iter_mut().zip(self.scalar_row(board, viewer)) {
                    *pooled += unit;
                }
            }
            inputs[place + 2] = self.census_sums(board, color, VIEWERS).map(activated);
        }

        let mut sums = [0_i32; HIDDEN];
        for (input, value) in (0..HIDDEN_INPUTS).zip(inputs.as_flattened()) {
            let weights = &self.hidden[input / 4].0[input / 2 % 2 * 2 * HIDDEN..];
            for (unit, sum) in sums.iter_mut().enumerate() {
                *sum = sum.wrapping_add(value * i32::from(weights[2 * unit + input % 2]));
            }
        }
        self.output(&sums)
    }

    /// A piece's activated row.
    pub(super) fn scalar_row(&self, board: &Board, viewer: Viewer) -> Sums {
        let mut sums = self.census_sums(board, viewer.color, viewer.kind);
        for square in squares(board.occupied()) {
            let index = relation(viewer.color, viewer.square, board.occupant(square), square);
            add(&mut sums, &self.relations_of(viewer.kind)[index]);
        }
        sums.map(activated)
    }

    fn census_sums(&self, board: &Board, color: usize, viewer: usize) -> Sums {
        let mut sums = [0; WIDTH];
        for bit in (0..CENSUS_BITS).filter(|bit| board.census >> bit & 1 == 1) {
            let index = CENSUS_ROWS * relative_bit(color, bit) + viewer;
            add(&mut sums, &self.census[index]);
        }
        sums
    }
}

fn add(sums: &mut Sums, row: &Row) {
    for (sum, &weight) in sums.iter_mut().zip(&row.0) {
        *sum += i32::from(weight);
    }
}

/// The sum is cut to 16 bits first, as it is in a vector.
fn activated(sum: i32) -> i32 {
    let clipped = i32::from((sum as i16).clamp(0, ONE)) >> SHIFT_BEFORE_SQUARE;
    (clipped * clipped) >> SHIFT_AFTER_SQUARE
}
