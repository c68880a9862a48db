//! How good a position is, without looking ahead but for captures.

use std::sync::Arc;

use crate::board::{Board, Moves};
use crate::formula::Formula;
use crate::network::{Accumulators, Network};

/// The expected result for the side to move, from `-WIN` to `WIN`, so that a flip's is a mean.
pub(crate) type Score = i32;

pub(crate) const WIN: Score = 1 << 20;
/// No estimate reaches this; above it are proven wins, the sooner the higher.
pub(crate) const PROVEN: Score = WIN - 1000;
/// A lead loses this share by the time that the no-progress limit is reached.
const FADING: f32 = 0.5;
const OPEN_CAPTURES: u8 = 4;

/// Turns a lead, which has no bounds, into an expected result between -1 and 1. The result nears
/// those ends slowly, so that progress still shows in a won game.
pub(crate) fn squash(lead: f32) -> f32 {
    lead / (1.0 + lead * lead).sqrt()
}

/// The inverse of [`squash`].
pub(crate) fn unsquash(result: f32) -> f32 {
    result / (1.0 - result * result).max(1e-6).sqrt()
}

/// A score as a result from -1 to 1.
pub(crate) fn as_result(score: Score) -> f32 {
    (score as f32 / PROVEN as f32).clamp(-1.0, 1.0)
}

/// The expected result of a lead, with `quiet` of the plies of the no-progress limit gone.
pub(crate) fn faded(lead: f32, quiet: u32, no_progress: u32) -> f32 {
    let spent = (quiet as f32 / no_progress as f32).min(1.0);
    squash(lead * (1.0 - FADING * spent * spent))
}

/// Which captures the quiescence search still tries. Without a limit, it would take minutes on a
/// full board with a network that does not know what a capture is worth.
#[derive(Clone, Copy)]
enum Exchange {
    /// All of them, for this many more plies.
    Open(u8),
    /// Only those on this square.
    On(u8),
}

enum Method {
    Formula(Formula),
    Network(Accumulators),
}

pub(crate) struct Evaluator {
    method: Method,
    no_progress: u32,
    /// How many positions it has judged.
    pub(crate) nodes: u64,
}

impl Evaluator {
    /// Without a network, it judges by the formula.
    pub(crate) fn new(network: Option<&Arc<Network>>, no_progress: u32) -> Self {
        Self {
            method: match network {
                Some(network) => Method::Network(Accumulators::new(Arc::clone(network))),
                None => Method::Formula(Formula::new()),
            },
            no_progress,
            nodes: 0,
        }
    }

    /// The score of `board` as it stands, `ply` plies below the root.
    pub(crate) fn score(&mut self, board: &Board, ply: i32) -> Score {
        let lead = match &mut self.method {
            Method::Formula(formula) => formula.lead(board),
            Method::Network(network) => network.lead(board, ply as usize),
        };
        (faded(lead, board.quiet, self.no_progress) * PROVEN as f32) as Score
    }

    /// The score once the captures are played out, `ply` plies below the root.
    pub(crate) fn quiescence(
        &mut self,
        board: &Board,
        ply: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.exchange(board, ply, alpha, beta, Exchange::Open(OPEN_CAPTURES))
    }

    fn exchange(
        &mut self,
        board: &Board,
        ply: i32,
        mut alpha: Score,
        beta: Score,
        stage: Exchange,
    ) -> Score {
        self.nodes += 1;
        if board.is_lost() {
            return ply - WIN;
        }

        let mut best = self.score(board, ply);
        if best >= beta {
            return best;
        }

        let mut captures = Moves::new();
        board.add_captures(&mut captures);
        for &capture in &captures {
            let next_stage = match stage {
                Exchange::Open(left @ 2..) => Exchange::Open(left - 1),
                Exchange::On(square) if square != capture.to => continue,
                _ => Exchange::On(capture.to),
            };
            alpha = alpha.max(best);
            let next = board.moved(capture);
            best = best.max(-self.exchange(&next, ply + 1, -beta, -alpha, next_stage));
            if best >= beta {
                break;
            }
        }
        best
    }
}
