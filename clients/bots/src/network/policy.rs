//! How promising each action looks. An action's logit comes from the row of the piece that acts.

#![allow(
    clippy::inline_always,
    reason = "only inlined code gets the instructions that were chosen at run time"
)]

use fearless_simd::{Simd, dispatch};

use super::evaluation::{Accumulators, Viewer};
use super::geometry::direction;
use super::lanes::Lanes;
use super::{FACE_DOWN_VIEWER, LOGIT_ONE, POLICY_SLOTS};
use crate::board::{Board, Move};

impl Accumulators {
    /// The policy's probability for each of `moves`. Without a policy they are all alike.
    pub(crate) fn priors(&mut self, board: &Board, moves: &[Move]) -> Vec<f32> {
        let logits = self.logits(board, moves);
        let highest = logits.iter().copied().max().unwrap_or(0) as f32;
        let mut priors: Vec<_> = logits
            .into_iter()
            .map(|logit| ((logit as f32 - highest) / LOGIT_ONE).exp())
            .collect();

        let total: f32 = priors.iter().sum();
        for prior in &mut priors {
            *prior /= total;
        }
        priors
    }

    pub(super) fn logits(&mut self, board: &Board, moves: &[Move]) -> Vec<i32> {
        dispatch!(self.level, simd => self.logits_with(simd, board, moves))
    }

    #[inline(always)]
    fn logits_with<S: Simd>(&mut self, simd: S, board: &Board, moves: &[Move]) -> Vec<i32> {
        let network = &*self.network;
        let Some(policy) = &network.policy else {
            return vec![0; moves.len()];
        };
        let context = self.contexts.get(simd, network, board.census);

        let mut logits = Vec::with_capacity(moves.len());
        for &step in moves {
            let (viewer, slot) = actor(board, step);
            let census = Lanes::load(simd, &context.rows[viewer.color][viewer.kind]);
            let row = viewer.sum(simd, network, board).plus(census).activated();
            logits.push(row.dot(Lanes::load(simd, &policy[slot])));
        }
        logits
    }
}

/// The piece that makes `step`, and the index of the policy's row for it. The mover sees a
/// face-down piece as its own.
pub(super) fn actor(board: &Board, step: Move) -> (Viewer, usize) {
    let (kind, slot) = if step.is_flip() {
        (FACE_DOWN_VIEWER, 0)
    } else {
        let direction = direction(step.from.into(), step.to.into());
        let slot = direction + 4 * usize::from(board.is_capture(step));
        (board.piece_at(step.from) % 7, slot)
    };
    let viewer = Viewer {
        kind,
        color: board.side,
        square: step.from.into(),
    };
    (viewer, POLICY_SLOTS * kind + slot)
}
