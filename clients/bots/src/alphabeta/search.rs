//! The search below the root: principal variation search, with Star1 at the flips.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;

use super::transpositions::{Bound, Entry, TranspositionTable};
use crate::board::{Board, Move, Moves, squares};
use crate::budget::Budget;
use crate::evaluation::{Evaluator, Score, WIN};
use crate::history::History;
use crate::network::Network;

/// With more pieces than this face down, the search assumes that some flip is harmless, and tries a
/// pass instead of every flip.
pub(super) const FEW_FACE_DOWN: u32 = 3;
/// The most that a ply without a capture is expected to gain.
const FUTILITY: Score = WIN / 12;
const MOST_PLIES: usize = 128;
/// Captures are tried in this order of their victims, by kind.
const VICTIM_PRIORITY: [i32; 7] = [6, 5, 3, 2, 1, 4, 0];

/// What the threads of one search have in common.
#[derive(Clone)]
pub(super) struct Shared {
    pub(super) table: Arc<TranspositionTable>,
    /// Whether the first thread has its answer.
    pub(super) is_over: Arc<AtomicBool>,
}

pub(super) struct Search {
    pub(super) evaluator: Evaluator,
    pub(super) history: History,
    /// There is no budget while the search must not stop.
    pub(super) budget: Option<Budget>,
    /// Whether the budget has run out. Scores mean nothing from then on.
    pub(super) has_stopped: bool,
    pub(super) shared: Shared,
    killers: [Move; MOST_PLIES],
    /// How well the steps of each piece to each square have done.
    history_scores: [[i32; 32]; 14],
}

/// The best move so far at a node. A pass is `Move::default()`.
#[derive(Clone, Copy)]
struct Best {
    score: Score,
    step: Move,
}

impl Best {
    /// Takes `step` if it is better. The first of equal moves stays.
    fn offer(&mut self, score: Score, step: Move) {
        if score > self.score {
            *self = Self { score, step };
        }
    }
}

#[derive(Clone, Copy)]
struct PrioritizedMove {
    priority: i32,
    step: Move,
}

/// How much less deeply a quiet move is searched, after `tried` moves that looked better.
fn late_move_reduction(depth: i32, tried: usize) -> i32 {
    match (depth, tried) {
        (6.., 6..) => 2,
        (3.., 3..) => 1,
        _ => 0,
    }
}

/// How much less deeply than a move the outcomes of a flip are searched, since they are many.
pub(super) fn flip_reduction(board: &Board) -> i32 {
    match board.outcomes().count() {
        0 | 1 => 0,
        2..=4 => 2,
        _ => 4,
    }
}

impl Search {
    pub(super) fn new(history: History, network: Option<&Arc<Network>>, shared: Shared) -> Self {
        Self {
            evaluator: Evaluator::new(network, history.no_progress),
            history,
            budget: None,
            has_stopped: false,
            shared,
            killers: [Move::default(); MOST_PLIES],
            history_scores: [[0; 32]; 14],
        }
    }

    /// The score of `next` for the side that has just played `last`.
    pub(super) fn search_child(
        &mut self,
        next: &Board,
        last: Move,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.history.push(next, last);
        let score = if self.history.is_drawn(next) {
            0
        } else {
            -self.search(next, depth, -beta, -alpha)
        };
        self.history.pop();
        score
    }

    /// The mean over a flip's outcomes. It stops once no results of the rest can bring that
    /// between `alpha` and `beta`, which is Star1.
    pub(super) fn flip(
        &mut self,
        board: &Board,
        flip: Move,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let all = board.face_down.count_ones() as i32;
        let mut sum = 0;
        let mut rest = all;
        for (piece, count) in board.outcomes() {
            let count = i32::from(count);
            rest -= count;
            let low = (alpha * all - sum - rest * WIN).div_euclid(count);
            let high = (beta * all - sum + rest * WIN + count - 1).div_euclid(count);
            let score = self.search_child(
                &board.flipped(flip.to, piece),
                flip,
                depth,
                low.max(-WIN),
                high.min(WIN),
            );

            sum += count * score;
            if score <= low {
                return (sum + rest * WIN) / all;
            }
            if score >= high {
                return (sum - rest * WIN) / all;
            }
        }
        sum / all
    }

    fn search(&mut self, board: &Board, depth: i32, alpha: Score, beta: Score) -> Score {
        let ply = self.history.ply();
        if depth <= 0 || board.is_lost() {
            return self.evaluator.quiescence(board, ply, alpha, beta);
        }

        self.evaluator.nodes += 1;
        self.has_stopped = self.budget.as_mut().is_some_and(|budget| {
            budget.is_spent(self.evaluator.nodes) || self.shared.is_over.load(Relaxed)
        });
        if self.has_stopped {
            return 0;
        }

        let hash = board.hash();
        let mut hash_move = Move::default();
        if let Some(entry) = self.shared.table.get(hash, ply) {
            if entry.causes_cutoff(depth, alpha, beta) {
                return entry.score;
            }
            hash_move = entry.best;
        }

        let Best { score, step: best } = self.best_move(board, hash_move, depth, alpha, beta);
        let bound = if score >= beta {
            Bound::AtLeast
        } else if score > alpha {
            Bound::Exact
        } else {
            Bound::AtMost
        };
        if !self.has_stopped {
            let best = if bound == Bound::AtMost {
                hash_move
            } else {
                best
            };
            let entry = Entry {
                score,
                best,
                depth,
                bound,
            };
            self.shared.table.put(hash, entry, ply);
        }
        score
    }

    fn best_move(
        &mut self,
        board: &Board,
        hash_move: Move,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Best {
        let face_down = board.face_down.count_ones();
        let mut best = Best {
            score: -WIN,
            step: Move::default(),
        };

        // Every node is judged, since a network updates its sums from the ply before.
        let standing = self.evaluator.score(board, self.history.ply());

        // Futility pruning: near the leaves, only a capture can make up for a large deficit.
        let mut is_futile = false;
        if depth <= 2 && beta - alpha == 1 {
            let at_best = standing + FUTILITY * depth;
            if at_best <= alpha {
                is_futile = true;
                best.score = at_best;
            }
        }

        // A pass comes first where no move is known to be good, since it is cheap and often enough.
        let passes = face_down > FEW_FACE_DOWN && !is_futile;
        let passes_first = passes && hash_move.is_flip();
        if passes_first {
            best.score = self.pass(board, depth, alpha, beta);
        }

        let mut moves = self.prioritized_moves(board, hash_move, is_futile);
        for tried in 0..moves.len() {
            if best.score >= beta {
                break;
            }
            // Most nodes end after a move or two, so sorting all moves would be wasted.
            let most_urgent = (tried..moves.len())
                .max_by_key(|&index| moves[index].priority)
                .unwrap_or(tried);
            moves.swap(tried, most_urgent);

            let step = moves[tried].step;
            let score = self.try_move(board, step, tried, depth, alpha.max(best.score), beta);
            best.offer(score, step);
        }

        if passes && !passes_first && best.score < beta {
            let score = self.pass(board, depth, alpha.max(best.score), beta);
            best.offer(score, Move::default());
        }

        if !is_futile && (1..=FEW_FACE_DOWN).contains(&face_down) {
            let flip_depth = depth - flip_reduction(board) - face_down.min(2) as i32;
            for flip in squares(board.face_down).map(Move::flip) {
                if best.score >= beta {
                    break;
                }
                let score = self.flip(board, flip, flip_depth, alpha.max(best.score), beta);
                best.offer(score, flip);
            }
        }
        best
    }

    fn pass(&mut self, board: &Board, depth: i32, alpha: Score, beta: Score) -> Score {
        self.search_child(&board.passed(), Move::default(), depth - 2, alpha, beta)
    }

    /// Scores a capture or a step. After the first move of a node, a null-window search first
    /// tests whether the move can beat `alpha` at all.
    fn try_move(
        &mut self,
        board: &Board,
        step: Move,
        tried: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let next = board.moved(step);
        let is_quiet = !board.is_capture(step);
        let reduction = if is_quiet {
            late_move_reduction(depth, tried)
        } else {
            0
        };

        let is_promising = tried == 0
            || self.search_child(&next, step, depth - 1 - reduction, alpha, alpha + 1) > alpha;
        let score = if is_promising {
            self.search_child(&next, step, depth - 1, alpha, beta)
        } else {
            alpha
        };

        if is_quiet {
            self.update_move_ordering(board, step, depth, score >= beta);
        }
        score
    }

    /// The captures and steps, each with its priority.
    fn prioritized_moves(
        &self,
        board: &Board,
        hash_move: Move,
        only_captures: bool,
    ) -> ArrayVec<PrioritizedMove, 72> {
        let mut moves = Moves::new();
        board.add_captures(&mut moves);
        if !only_captures {
            board.add_steps(&mut moves);
        }

        let killer = self.killers[self.history.ply() as usize];
        let priority = |step: Move| match step {
            _ if step == hash_move => i32::MAX,
            _ if board.is_capture(step) => (1 << 30) + VICTIM_PRIORITY[board.piece_at(step.to) % 7],
            _ if step == killer => 1 << 29,
            _ => self.history_scores[board.piece_at(step.from)][usize::from(step.to)],
        };

        moves
            .iter()
            .map(|&step| PrioritizedMove {
                priority: priority(step),
                step,
            })
            .collect()
    }

    fn update_move_ordering(&mut self, board: &Board, step: Move, depth: i32, caused_cutoff: bool) {
        let score = &mut self.history_scores[board.piece_at(step.from)][usize::from(step.to)];
        let weight = (depth * depth).min(256);
        let bonus = if caused_cutoff {
            64 * weight
        } else {
            -16 * weight
        };
        // The old score decays, which keeps it bounded.
        *score += bonus - *score * weight / 512;
        if caused_cutoff {
            self.killers[self.history.ply() as usize] = step;
        }
    }
}
