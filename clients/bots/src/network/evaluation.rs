//! The network's value, updated move by move with vector instructions.

#![allow(
    clippy::inline_always,
    reason = "only inlined code gets the instructions that were chosen at run time"
)]

use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use super::context::Contexts;
use super::geometry::relation;
use super::lanes::{Lanes, hidden_sums};
use super::{Network, OUTPUT_ONE, Row, VIEWERS};
use crate::board::{Board, squares};

/// With more squares changed than this, adding all up anew is as fast.
const MOST_CHANGES: usize = 6;

/// A board, and the sums of each of its face-up pieces.
#[derive(Clone)]
struct Frame {
    board: Board,
    rows: [Row; 32],
}

/// A network with the sums of the positions that it has last judged, one for each ply of a search.
pub(crate) struct Accumulators {
    pub(super) network: Arc<Network>,
    pub(super) level: Level,
    pub(super) contexts: Contexts,
    /// The first is always empty, and stands before the root.
    frames: Vec<Frame>,
}

impl Accumulators {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        Self {
            network,
            level: Level::new(),
            contexts: Contexts::new(),
            frames: Vec::new(),
        }
    }

    /// How far the side to move is ahead. The result does not depend on `ply`, but it comes fastest
    /// if the position last judged at the ply before is much like this one.
    pub(crate) fn lead(&mut self, board: &Board, ply: usize) -> f32 {
        self.output(board, ply) as f32 / OUTPUT_ONE
    }

    pub(crate) fn output(&mut self, board: &Board, ply: usize) -> i32 {
        if self.frames.len() < ply + 2 {
            let empty = Frame {
                board: Board::EMPTY,
                rows: [Row::ZERO; 32],
            };
            self.frames.resize(ply + 2, empty);
        }
        dispatch!(self.level, simd => self.update(simd, board, ply))
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, board: &Board, ply: usize) -> i32 {
        let network = &*self.network;
        let context = self.contexts.get(simd, network, board.census);
        let (earlier, later) = self.frames.split_at_mut(ply + 1);
        let before = &earlier[ply];
        let frame = &mut later[0];
        let changes = Changes::between(&before.board, board);
        frame.board = *board;

        let mut inputs = [Lanes::load(simd, &Row::ZERO); 4];
        for (place, color) in [board.side, board.side ^ 1].into_iter().enumerate() {
            let mut pooled = Lanes::load(simd, &Row::ZERO);
            for square in squares(board.colors[color]) {
                let kind = board.piece_at(square as u8) - 7 * color;
                let viewer = Viewer {
                    kind,
                    color,
                    square,
                };
                let sum = if changes.squares >> square & 1 == 1 {
                    viewer.sum(simd, network, board)
                } else {
                    viewer.updated(simd, network, &before.rows[square], &changes)
                };
                sum.store(&mut frame.rows[square]);

                let census = Lanes::load(simd, &context.rows[color][kind]);
                pooled = pooled.plus(sum.plus(census).activated());
            }
            inputs[place] = pooled;
            inputs[place + 2] = Lanes::load(simd, &context.rows[color][VIEWERS]).activated();
        }
        network.output(&hidden_sums(simd, &inputs, &network.hidden))
    }
}

/// What has left and come between two boards, as occupants with their squares.
struct Changes {
    /// A piece on one of these gets its sums anew.
    squares: u32,
    gone: ArrayVec<(usize, usize), MOST_CHANGES>,
    come: ArrayVec<(usize, usize), MOST_CHANGES>,
}

impl Changes {
    #[inline(always)]
    fn between(before: &Board, after: &Board) -> Self {
        let mut changes = Self {
            squares: before.differences(after),
            gone: ArrayVec::new(),
            come: ArrayVec::new(),
        };
        if changes.squares.count_ones() as usize > MOST_CHANGES {
            changes.squares = u32::MAX;
            return changes;
        }

        for square in squares(changes.squares & before.occupied()) {
            changes.gone.push((before.occupant(square), square));
        }
        for square in squares(changes.squares & after.occupied()) {
            changes.come.push((after.occupant(square), square));
        }
        changes
    }
}

/// A piece, as the one whose sums are made.
#[derive(Clone, Copy)]
pub(super) struct Viewer {
    pub(super) kind: usize,
    pub(super) color: usize,
    pub(super) square: usize,
}

impl Viewer {
    #[inline(always)]
    pub(super) fn sum<S: Simd>(self, simd: S, network: &Network, board: &Board) -> Lanes<S> {
        let mut sum = Lanes::load(simd, &Row::ZERO);
        for square in squares(board.occupied()) {
            sum = sum.plus(self.row(simd, network, board.occupant(square), square));
        }
        sum
    }

    #[inline(always)]
    fn updated<S: Simd>(
        self,
        simd: S,
        network: &Network,
        old: &Row,
        changes: &Changes,
    ) -> Lanes<S> {
        let mut sum = Lanes::load(simd, old);
        for &(occupant, square) in &changes.gone {
            sum = sum.minus(self.row(simd, network, occupant, square));
        }
        for &(occupant, square) in &changes.come {
            sum = sum.plus(self.row(simd, network, occupant, square));
        }
        sum
    }

    #[inline(always)]
    fn row<S: Simd>(self, simd: S, network: &Network, occupant: usize, square: usize) -> Lanes<S> {
        let index = relation(self.color, self.square, occupant, square);
        Lanes::load(simd, &network.relations_of(self.kind)[index])
    }
}
