//! The search below the root: principal variation search, with Star1 at the flips.

use arrayvec::ArrayVec;

use super::table::{Bound, Entry, Table};
use crate::board::{Board, Move, Moves, squares};
use crate::budget::Budget;
use crate::evaluation::{Evaluator, Score, WIN};
use crate::history::History;

/// With more pieces face down, some flip is taken to be harmless, and a pass stands for it.
pub(super) const FEW_HIDDEN: u32 = 3;
/// The most that a ply without a capture is expected to gain.
const FUTILITY: Score = WIN / 12;
const MOST_PLIES: usize = 128;

pub(super) struct Search {
    pub(super) evaluator: Evaluator,
    pub(super) history: History,
    /// `None` while the search must not stop.
    pub(super) budget: Option<Budget>,
    /// Scores mean nothing from then on.
    pub(super) has_stopped: bool,
    table: Table,
    killers: [Move; MOST_PLIES],
    /// By piece and square, how well a step there has done.
    merits: [[i32; 32]; 14],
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
    pub(super) fn new(history: History, nodes: usize) -> Self {
        Self {
            evaluator: Evaluator::new(history.no_progress),
            history,
            budget: None,
            has_stopped: false,
            table: Table::for_nodes(nodes),
            killers: [Move::default(); MOST_PLIES],
            merits: [[0; 32]; 14],
        }
    }

    /// The score of `next` for the side that has just played `last`.
    pub(super) fn after(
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
        let all = board.hidden.count_ones() as i32;
        let (mut sum, mut rest) = (0, all);
        for (piece, count) in board.outcomes() {
            let count = i32::from(count);
            rest -= count;
            let low = (alpha * all - sum - rest * WIN).div_euclid(count);
            let high = (beta * all - sum + rest * WIN + count - 1).div_euclid(count);
            let score = self.after(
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
            return self.evaluator.settle(board, ply, alpha, beta);
        }
        self.evaluator.nodes += 1;
        self.has_stopped = self
            .budget
            .as_mut()
            .is_some_and(|budget| budget.is_spent(self.evaluator.nodes));
        if self.has_stopped {
            return 0;
        }
        let (hash, mut hint) = (board.hash(), Move::default());
        if let Some(Entry {
            score,
            best,
            depth: known,
            bound,
            ..
        }) = self.table.get(hash, ply)
        {
            let settles = match bound {
                Bound::Exact => true,
                Bound::AtLeast => score >= beta,
                Bound::AtMost => score <= alpha,
            };
            if settles && i32::from(known) >= depth {
                return score;
            }
            hint = best;
        }
        let (score, best) = self.best_move(board, hint, depth, alpha, beta);
        let bound = if score >= beta {
            Bound::AtLeast
        } else if score > alpha {
            Bound::Exact
        } else {
            Bound::AtMost
        };
        if !self.has_stopped {
            let best = if bound == Bound::AtMost { hint } else { best };
            self.table.put(
                Entry {
                    hash,
                    score,
                    best,
                    depth: depth as i8,
                    bound,
                },
                ply,
            );
        }
        score
    }

    fn best_move(
        &mut self,
        board: &Board,
        hint: Move,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> (Score, Move) {
        let (hidden, mut best) = (board.hidden.count_ones(), (-WIN, Move::default()));
        let margin = FUTILITY * depth;
        let is_hopeless = depth <= 2 && beta - alpha == 1 && {
            let standing = self.evaluator.score(board);
            let is_hopeless = standing + margin <= alpha;
            best.0 = if is_hopeless { standing + margin } else { -WIN };
            is_hopeless
        };
        // A pass comes first where no move is known to be good, since it is cheap and often enough.
        let passes = hidden > FEW_HIDDEN && !is_hopeless;
        let passes_first = passes && hint.is_flip();
        let pass = |search: &mut Self, floor: Score| {
            search.after(&board.passed(), Move::default(), depth - 2, floor, beta)
        };
        if passes_first {
            best.0 = pass(self, alpha);
        }
        let mut moves = self.ordered(board, hint, is_hopeless);
        for tried in 0..moves.len() {
            if best.0 >= beta {
                break;
            }
            let next = (tried..moves.len())
                .max_by_key(|&place| moves[place].0)
                .unwrap_or(tried);
            moves.swap(tried, next);
            let (step, floor) = (moves[tried].1, alpha.max(best.0));
            let (next, is_quiet) = (board.moved(step), !board.is_capture(step));
            let reduction = if is_quiet && depth >= 3 && tried >= 3 {
                1 + i32::from(depth >= 6 && tried >= 6)
            } else {
                0
            };
            let is_promising = tried == 0
                || self.after(&next, step, depth - 1 - reduction, floor, floor + 1) > floor;
            let score = if is_promising {
                self.after(&next, step, depth - 1, floor, beta)
            } else {
                floor
            };
            if score > best.0 {
                best = (score, step);
            }
            if is_quiet {
                self.learn(board, step, depth, score >= beta);
            }
        }
        if passes && !passes_first && best.0 < beta {
            best = std::cmp::max_by_key(
                (pass(self, alpha.max(best.0)), Move::default()),
                best,
                |found| found.0,
            );
        }
        if !is_hopeless && (1..=FEW_HIDDEN).contains(&hidden) {
            let flip_depth = depth - flip_reduction(board) - hidden.min(2) as i32;
            for flip in squares(board.hidden).map(Move::flip) {
                if best.0 < beta {
                    best = std::cmp::max_by_key(
                        (
                            self.flip(board, flip, flip_depth, alpha.max(best.0), beta),
                            flip,
                        ),
                        best,
                        |found| found.0,
                    );
                }
            }
        }
        best
    }

    /// The captures and steps, each with its priority.
    fn ordered(
        &mut self,
        board: &Board,
        hint: Move,
        only_captures: bool,
    ) -> ArrayVec<(i32, Move), 72> {
        let mut moves = Moves::new();
        board.add_captures(&mut moves);
        if !only_captures {
            board.add_steps(&mut moves);
        }
        let (worth, killer) = (
            self.evaluator.worth(board),
            self.killers[self.history.ply() as usize],
        );
        let priority = |step: Move| match step {
            _ if step == hint => i32::MAX,
            _ if board.is_capture(step) => {
                (1 << 30) + (worth[board.piece_at(step.to)] * 100.0) as i32
            }
            _ if step == killer => 1 << 29,
            _ => self.merits[board.piece_at(step.from)][usize::from(step.to)],
        };
        moves.iter().map(|&step| (priority(step), step)).collect()
    }

    fn learn(&mut self, board: &Board, step: Move, depth: i32, was_enough: bool) {
        let merit = &mut self.merits[board.piece_at(step.from)][usize::from(step.to)];
        let change = (depth * depth).min(256);
        *merit += if was_enough {
            64 * change
        } else {
            -16 * change
        } - *merit * change / 512;
        if was_enough {
            self.killers[self.history.ply() as usize] = step;
        }
    }
}
