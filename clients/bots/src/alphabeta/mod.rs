//! Iterative deepening, and the choice at the root.

mod pace;
mod search;
mod transpositions;

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use banqi_rules::Action;

use self::pace::Pace;
use self::search::{FEW_FACE_DOWN, Search, Shared, flip_reduction};
use self::transpositions::TranspositionTable;
use crate::board::{Board, Move};
use crate::budget::{Budget, Clock};
use crate::evaluation::{PROVEN, Score, WIN};
use crate::history::History;
use crate::network::Network;
use crate::search_result::SearchResult;
use crate::task::Task;

pub(crate) const MOST_DEPTH: u32 = 60;
/// A side that is ahead pays this for each earlier visit to a position, so that it tries something
/// new.
const REPETITION_PENALTY: Score = WIN / 256;
/// At least this many flips are searched at every depth.
const FLIPS_KEPT: usize = 3;

struct Candidate {
    step: Move,
    score: Score,
    /// A flip's last search, which often serves for several iterations.
    flip_mean: Option<FlipMean>,
}

#[derive(Clone, Copy)]
struct FlipMean {
    depth: i32,
    score: Score,
}

/// How the flips at the root are searched in one iteration.
#[derive(Clone, Copy)]
struct FlipTerms {
    /// Flips are searched less deeply than moves.
    depth: i32,
    /// What a pass gains from being searched to the full depth instead. Without this correction, a
    /// flip would seem to escape every loss that only the deeper search sees.
    correction: Score,
}

impl FlipTerms {
    fn correct(self, score: Score) -> Score {
        if score.abs() > PROVEN {
            score
        } else {
            (score + self.correction).clamp(-PROVEN, PROVEN)
        }
    }
}

/// A search of one position.
pub(crate) struct Analysis {
    search: Search,
    board: Board,
    /// The actions, with the best first.
    candidates: Vec<Candidate>,
    pub(crate) depth: u32,
}

impl Analysis {
    /// Searches with `network`, or else with the formula. Depth 1 is always finished.
    ///
    /// Further threads make the same search in another order, and help through the shared table.
    pub(crate) fn run(task: &Task, network: Option<&Arc<Network>>) -> Self {
        let within_depth = 1024_usize.saturating_mul(3_usize.saturating_pow(task.most_depth));
        let size = task.budget.expected_nodes.min(within_depth);
        let shared = Shared {
            table: Arc::new(TranspositionTable::for_nodes(
                size.saturating_mul(task.threads),
            )),
            is_over: Arc::default(),
        };

        let (mut analysis, helpers) = task.on_threads(|thread| {
            let mut analysis = Self::new(task, network, shared.clone());
            analysis.candidates.rotate_left(thread % task.actions.len());
            analysis.depth = thread as u32 % 2;
            analysis.iterate(task, (thread == 0).then(Pace::default));
            if thread == 0 {
                shared.is_over.store(true, Relaxed);
            }
            analysis
        });
        shared.is_over.store(false, Relaxed);
        analysis.search.evaluator.nodes += helpers.iter().map(Self::nodes).sum::<u64>();
        analysis
    }

    fn new(task: &Task, network: Option<&Arc<Network>>, shared: Shared) -> Self {
        let candidate = |&action: &Action| Candidate {
            step: action.into(),
            score: 0,
            flip_mean: None,
        };
        Self {
            search: Search::new(History::of(task.game), network, shared),
            board: Board::of(task.game),
            candidates: task.actions.iter().map(candidate).collect(),
            depth: 0,
        }
    }

    /// A helper has no `pace`, since it goes on for as long as the first thread does.
    fn iterate(&mut self, task: &Task, mut pace: Option<Pace>) {
        // This gives a network the sums from which it updates those of the first ply.
        self.search.evaluator.score(&self.board, 0);
        while self.depth < task.most_depth
            && self.candidates[0].score.abs() <= PROVEN
            && self.deepen()
        {
            self.depth += 1;
            self.search.budget.get_or_insert(task.budget);

            let best = &self.candidates[0];
            if let Some(pace) = &mut pace
                && task.budget.has_had(pace.after(best.step, best.score))
            {
                break;
            }
        }
    }

    pub(crate) fn result(&self) -> SearchResult {
        let best = &self.candidates[0];
        SearchResult {
            action: best.step.action(),
            score: best.score,
            depth: self.depth,
            nodes: self.nodes(),
            action_values: Vec::new(),
        }
    }

    pub(crate) const fn nodes(&self) -> u64 {
        self.search.evaluator.nodes
    }

    /// For each action, at one depth: its exact score, or that of each outcome of a flip in the
    /// order of the pool.
    ///
    /// A search can get very deep on bounds alone, as when a draw is near, and exact scores would
    /// then take for ever. So the depth is halved until they are found within `nodes`.
    pub(crate) fn exact_scores_within(
        &mut self,
        actions: [Action; 2],
        nodes: u64,
    ) -> [Vec<Score>; 2] {
        let mut depth = self.depth as i32 - 1;
        loop {
            let budget = Budget::new(Some(self.nodes().saturating_add(nodes)), Clock::ENDLESS);
            self.search.budget = (depth > 1).then_some(budget);
            self.search.has_stopped = false;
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
                    .search_child(&board.moved(step), step, depth, -WIN, WIN),
            ];
        }

        let terms = self.flip_terms(depth);
        let score = |(piece, _)| {
            let next = board.flipped(step.to, piece);
            terms.correct(
                self.search
                    .search_child(&next, step, terms.depth, -WIN, WIN),
            )
        };
        board.outcomes().map(score).collect()
    }

    fn flip_terms(&mut self, depth: i32) -> FlipTerms {
        let shallow = (depth - flip_reduction(&self.board)).max(0);
        if self.board.face_down.count_ones() <= FEW_FACE_DOWN {
            return FlipTerms {
                depth: shallow,
                correction: 0,
            };
        }

        // The shallow search gets an empty table, or it would find the deeper results there.
        let passed = self.board.passed();
        let empty = Arc::new(TranspositionTable::for_nodes(1 << (2 * shallow).min(20)));
        let table = std::mem::replace(&mut self.search.shared.table, empty);
        let shallow_score = self
            .search
            .search_child(&passed, Move::default(), shallow, -WIN, WIN);
        self.search.shared.table = table;

        let deep_score = self
            .search
            .search_child(&passed, Move::default(), depth, -WIN, WIN);
        FlipTerms {
            depth: shallow,
            correction: deep_score - shallow_score,
        }
    }

    /// Searches one ply deeper. Returns false if the budget ran out, in which case what was found
    /// until then still counts.
    fn deepen(&mut self) -> bool {
        let terms = self.flip_terms(self.depth as i32);
        let mut flips_left = (32 >> terms.depth.min(5)).max(FLIPS_KEPT);
        let mut best_index = 0;
        let mut best_score = -WIN;

        for index in 0..self.candidates.len() {
            let score = if !self.candidates[index].step.is_flip() {
                self.score_move(index, best_score)
            } else if flips_left > 0 {
                flips_left -= 1;
                self.score_flip(index, terms, best_score)
            } else {
                self.candidates[index].score = -WIN;
                continue;
            };

            if self.search.has_stopped {
                self.candidates[..=best_index].rotate_right(1);
                return false;
            }

            self.candidates[index].score = score;
            if score > best_score {
                best_index = index;
                best_score = score;
            }
        }

        // A move that is not the best has only a bound, so those keep their order.
        self.candidates[..=best_index].rotate_right(1);
        self.candidates[1..]
            .sort_by_key(|candidate| candidate.step.is_flip().then_some(Reverse(candidate.score)));
        true
    }

    fn score_flip(&mut self, index: usize, terms: FlipTerms, to_beat: Score) -> Score {
        let candidate = &mut self.candidates[index];
        if let Some(known) = candidate.flip_mean
            && known.depth == terms.depth
        {
            return terms.correct(known.score);
        }

        let alpha = (to_beat - terms.correction - WIN / 8).clamp(-WIN, PROVEN);
        let score = self
            .search
            .flip(&self.board, candidate.step, terms.depth, alpha, WIN);
        candidate.flip_mean = Some(FlipMean {
            depth: terms.depth,
            score,
        });
        terms.correct(score)
    }

    fn score_move(&mut self, index: usize, to_beat: Score) -> Score {
        let step = self.candidates[index].step;
        let next = self.board.moved(step);
        let search = &mut self.search;

        // Even the first iteration must see a reply that draws.
        let least_depth = i32::from(next.quiet >= 3);
        let depth = least_depth.max(self.depth as i32);
        let is_promising =
            index == 0 || search.search_child(&next, step, depth, to_beat, to_beat + 1) > to_beat;
        let score = if is_promising {
            search.search_child(&next, step, depth, to_beat, WIN)
        } else {
            to_beat - 1
        };

        if !(1..PROVEN).contains(&score) {
            return score;
        }

        search.history.push(&next, step);
        let visits = search.history.earlier_visits(&next).count() as Score;
        search.history.pop();
        score - (visits * REPETITION_PENALTY).min(score / 2)
    }
}
