//! Iterative deepening, and the choice at the root.

mod search;
mod table;

use std::cmp::Reverse;

use banqi_rules::{Action, Game};

use self::search::{FEW_HIDDEN, Search, flip_reduction};
use crate::board::{Board, Move};
use crate::budget::{Budget, Clock};
use crate::evaluation::{PROVEN, Score, WIN};
use crate::history::History;

pub(crate) const MOST_DEPTH: u32 = 60;
/// For each time that a side which is ahead has been there before, so that it tries something new.
const STALENESS: Score = WIN / 256;
/// So many flips are searched to the full depth.
const FLIPS_KEPT: usize = 3;

struct Candidate {
    step: Move,
    score: Score,
    /// A flip's own depth and mean, which often serve for several iterations.
    mean: Option<(i32, Score)>,
}

/// A search of one position.
pub(crate) struct Analysis {
    search: Search,
    board: Board,
    /// The best first.
    candidates: Vec<Candidate>,
    pub(crate) depth: u32,
}

impl Analysis {
    /// `actions` must not be empty. The first of equal ones is preferred. Depth 1 is always finished.
    pub(crate) fn run(game: &Game, actions: &[Action], most_depth: u32, budget: Budget) -> Self {
        let candidates = actions
            .iter()
            .map(|&action| Candidate {
                step: action.into(),
                score: 0,
                mean: None,
            })
            .collect();
        let size = budget
            .size
            .min(1024_usize.saturating_mul(3_usize.saturating_pow(most_depth)));
        let mut analysis = Self {
            search: Search::new(History::of(game), size),
            board: Board::of(game),
            candidates,
            depth: 0,
        };
        while analysis.depth < most_depth && analysis.best().1.abs() <= PROVEN && analysis.deepen()
        {
            analysis.depth += 1;
            analysis.search.budget.get_or_insert(budget);
        }
        analysis
    }

    pub(crate) fn best(&self) -> (Action, Score) {
        (self.candidates[0].step.action(), self.candidates[0].score)
    }

    pub(crate) const fn nodes(&self) -> u64 {
        self.search.evaluator.nodes
    }

    /// For each action, at one depth: its exact score, or that of each outcome of a flip in the
    /// order of the pool.
    ///
    /// A search can get very deep on bounds alone, as when a draw is near, and exact scores would
    /// then take for ever. So the depth is halved until they are found within `nodes`.
    pub(crate) fn appraise(&mut self, actions: [Action; 2], nodes: u64) -> [Vec<Score>; 2] {
        let mut depth = self.depth as i32 - 1;
        loop {
            let budget = Budget::new(Some(self.nodes().saturating_add(nodes)), Clock::ENDLESS);
            (self.search.budget, self.search.has_stopped) = ((depth > 1).then_some(budget), false);
            let scores = actions.map(|action| self.exact_scores(action.into(), depth));
            if !self.search.has_stopped {
                return scores;
            }
            depth /= 2;
        }
    }

    fn exact_scores(&mut self, step: Move, depth: i32) -> Vec<Score> {
        let board = self.board;
        if !step.is_flip() {
            return vec![
                self.search
                    .after(&board.moved(step), step, depth, -WIN, WIN),
            ];
        }
        let (depth, foresight) = self.flip_terms(depth);
        let score = |(piece, _)| {
            self.search
                .after(&board.flipped(step.to, piece), step, depth, -WIN, WIN)
        };
        board
            .outcomes()
            .map(score)
            .map(|score| corrected(score, foresight))
            .collect()
    }

    /// The depth for flips, and what a pass gains from being searched to `depth` in its place.
    /// Without that, a flip would seem to escape every loss that only the deeper search sees.
    fn flip_terms(&mut self, depth: i32) -> (i32, Score) {
        let shallow = (depth - flip_reduction(&self.board)).max(0);
        if self.board.hidden.count_ones() <= FEW_HIDDEN {
            return (shallow, 0);
        }
        let passed = self.board.passed();
        let mut afresh = Search::new(self.search.history.clone(), 1 << (2 * shallow).min(20));
        afresh.budget = self.search.budget;
        afresh.evaluator.nodes = self.nodes();
        let near = afresh.after(&passed, Move::default(), shallow, -WIN, WIN);
        (self.search.evaluator.nodes, self.search.has_stopped) =
            (afresh.evaluator.nodes, afresh.has_stopped);
        (
            shallow,
            self.search
                .after(&passed, Move::default(), depth, -WIN, WIN)
                - near,
        )
    }

    /// False if the budget ran out. What was found until then still counts.
    fn deepen(&mut self) -> bool {
        let (board, depth) = (self.board, self.depth as i32);
        let (flip_depth, foresight) = self.flip_terms(depth);
        let (mut best, mut flips_left) = ((0, -WIN), (32 >> flip_depth.min(5)).max(FLIPS_KEPT));
        for (place, candidate) in self.candidates.iter_mut().enumerate() {
            let (step, search) = (candidate.step, &mut self.search);
            let score = if step.is_flip() {
                let Some(left) = flips_left.checked_sub(1) else {
                    candidate.score = -WIN;
                    continue;
                };
                flips_left = left;
                let known = candidate
                    .mean
                    .filter(|&(known, _)| known == flip_depth)
                    .map(|(_, mean)| mean);
                let mean = known.unwrap_or_else(|| {
                    search.flip(
                        &board,
                        step,
                        flip_depth,
                        (best.1 - foresight - WIN / 8).clamp(-WIN, PROVEN),
                        WIN,
                    )
                });
                candidate.mean = Some((flip_depth, mean));
                corrected(mean, foresight)
            } else {
                let next = board.moved(step);
                // Even the first iteration must see a reply that draws.
                let depth = depth.max(i32::from(next.quiet >= 3));
                let is_promising =
                    place == 0 || search.after(&next, step, depth, best.1, best.1 + 1) > best.1;
                let score = if is_promising {
                    search.after(&next, step, depth, best.1, WIN)
                } else {
                    best.1 - 1
                };
                search.history.push(&next, step);
                let visits = search.history.visits(&next).count() as Score;
                search.history.pop();
                if (1..PROVEN).contains(&score) {
                    score - (visits * STALENESS).min(score / 2)
                } else {
                    score
                }
            };
            if search.has_stopped {
                self.candidates[..=best.0].rotate_right(1);
                return false;
            }
            candidate.score = score;
            if score > best.1 {
                best = (place, score);
            }
        }
        // A move that is not the best has only a bound, so those keep their order.
        self.candidates[..=best.0].rotate_right(1);
        self.candidates[1..]
            .sort_by_key(|candidate| candidate.step.is_flip().then_some(Reverse(candidate.score)));
        true
    }
}

fn corrected(score: Score, foresight: Score) -> Score {
    if score.abs() > PROVEN {
        score
    } else {
        (score + foresight).clamp(-PROVEN, PROVEN)
    }
}
