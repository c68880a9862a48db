//! Tree search in the manner of `AlphaZero`: a policy chooses what to look at, a value judges the
//! leaves, and a flip is a chance node over the public pool.

mod node;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use self::node::{Node, best_by};
use crate::board::{Board, Move};
use crate::evaluation::{PROVEN, Score, faded};
use crate::history::History;
use crate::network::{Accumulators, Network};
use crate::search_result::SearchResult;
use crate::task::Task;

/// This many nodes take 96 MiB. The search ends when the tree is full.
const MOST_NODES: usize = 1 << 21;
/// Below the root, only this many of the policy's favourites are tried.
const MOST_CHILDREN: usize = 12;
const EXPLORATION: f32 = 1.1;
/// An untried action is taken to be this much worse than its position.
const FIRST_PLAY_REDUCTION: f32 = 0.1;
/// Each thread that is below a node makes it look this much worse to the others.
const VIRTUAL_LOSS: f32 = 0.1;
/// The final choice takes this from an action that was tried only once, and less with more visits.
const CAUTION: f32 = 0.3;
/// What is left of a value one ply earlier, so that the sooner win is the better.
const DISCOUNT: f32 = 0.998;

/// Searches within the task's budget, in which a node is one walk down the tree.
pub(crate) fn search(task: &Task, network: &Arc<Network>) -> SearchResult {
    let board = Board::of(task.game);
    let size = AtomicUsize::new(0);
    let walker = || Walker {
        network: Accumulators::new(Arc::clone(network)),
        history: History::of(task.game),
        most_depth: task.most_depth,
        depth: 0,
        size: &size,
    };

    // Every action is tried once, so that a blind spot of the policy cannot hide a win.
    let mut first = walker();
    let moves: Vec<_> = task.actions.iter().map(|&action| action.into()).collect();
    let actions = first.expand(&board, &moves, moves.len());
    for action in &actions {
        first.act(action, &board);
    }
    let has_won = actions.iter().any(|action| action.value() >= 1.0);

    let (depth, depths) = task.on_threads(|_| {
        let mut walker = walker();
        let mut budget = task.budget;
        let mut walks = actions.len().div_ceil(task.threads) as u64;
        while !has_won && !budget.is_spent(walks) && size.load(Relaxed) < MOST_NODES {
            walker.act(select(&actions, mean_of(&actions, None)), &board);
            walks += 1;
        }
        walker.depth
    });

    let value = mean_of(&actions, None);
    let best = best_by(&actions, |action| {
        if action.value() >= 1.0 {
            return f32::MAX;
        }
        action.value() - CAUTION * spread(value) / (action.visits() as f32).sqrt()
    });
    let values = actions.iter().map(|action| (action.step, action.value()));
    SearchResult {
        action: best.step.action(),
        score: (best.value() * PROVEN as f32) as Score,
        depth: depths.into_iter().fold(depth.max(1), u32::max),
        nodes: actions
            .iter()
            .map(|action| u64::from(action.visits()))
            .sum(),
        action_values: values.collect(),
    }
}

/// How far apart the values of actions lie where the position is worth `value`. In a game that is
/// nearly decided they are close, and still tell progress from shuffling.
fn spread(value: f32) -> f32 {
    1.05 - value * value
}

/// The value of a position for the side to move. Each action counts by the square of its visits, so
/// that the poor ones that were only tried soon count for nothing.
fn mean_of(actions: &[Node], estimate: Option<f32>) -> f32 {
    let (mut sum, mut weights) = estimate.map_or((0.0, 0.0), |estimate| (estimate, 1.0));
    for action in actions {
        let weight = (action.visits() as f32).powi(2);
        sum += weight * action.value();
        weights += weight;
    }
    sum / weights
}

/// The action to visit, by PUCT, in a position that is worth `value` to the side to move.
fn select(actions: &[Node], value: f32) -> &Node {
    let visits: u32 = actions.iter().map(Node::visits).sum();
    let spread = spread(value);
    let exploration = EXPLORATION * (visits as f32 + 1.0).sqrt();
    best_by(actions, |action| {
        let quality = match action.visits() {
            0 => value - FIRST_PLAY_REDUCTION * spread,
            _ => action.value(),
        };
        let bonus = exploration * action.prior / (action.visits() as f32 + 1.0);
        quality + spread * (bonus - VIRTUAL_LOSS * action.visitors() as f32)
    })
}

/// One thread's way through the tree.
struct Walker<'a> {
    network: Accumulators,
    history: History,
    most_depth: u32,
    /// The deepest ply that it has visited.
    depth: u32,
    /// How many nodes the tree has.
    size: &'a AtomicUsize,
}

impl Walker<'_> {
    /// A node for each of the `most` likeliest of `moves`.
    fn expand(&mut self, board: &Board, moves: &[Move], most: usize) -> Box<[Node]> {
        let priors = self.network.priors(board, moves);
        let mut ranked: Vec<_> = moves.iter().zip(priors).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(most);

        self.size.fetch_add(ranked.len(), Relaxed);
        let node = |(&step, prior)| Node::new(step, 0, prior);
        ranked.into_iter().map(node).collect()
    }

    /// Visits an action on `board`.
    fn act(&mut self, node: &Node, board: &Board) {
        if node.step.is_flip() {
            node.visit(|| self.flip(node, board));
        } else {
            self.enter(node, &board.moved(node.step));
        }
    }

    /// The mean over a flip's outcomes. The first visit judges them all, and later ones take turns
    /// by their odds.
    fn flip(&mut self, node: &Node, board: &Board) -> f32 {
        let flipped = |outcome: &Node| board.flipped(node.step.to, outcome.piece.into());
        let mut is_new = false;
        let outcomes = node.children.get_or_init(|| {
            is_new = true;
            let all = board.face_down.count_ones() as f32;
            let outcome = |(piece, count)| Node::new(node.step, piece, f32::from(count) / all);
            let outcomes: Box<[Node]> = board.outcomes().map(outcome).collect();
            self.size.fetch_add(outcomes.len(), Relaxed);

            // The sums of each outcome are then updated from these.
            self.network.output(board, self.history.ply() as usize);
            for outcome in &outcomes {
                self.enter(outcome, &flipped(outcome));
            }
            outcomes
        });

        if !is_new {
            let due = best_by(outcomes, |outcome| {
                outcome.prior / (outcome.visits() + outcome.visitors()) as f32
            });
            self.enter(due, &flipped(due));
        }
        let weighed = |outcome: &Node| outcome.prior * outcome.value();
        outcomes.iter().map(weighed).sum()
    }

    /// Visits the node of the position on `board`.
    fn enter(&mut self, node: &Node, board: &Board) {
        self.history.push(board, node.step);
        node.visit(|| self.position(node, board));
        self.history.pop();
    }

    fn position(&mut self, node: &Node, board: &Board) -> f32 {
        let ply = self.history.ply() as u32;
        self.depth = self.depth.max(ply);
        if board.is_lost() {
            return 1.0;
        }
        if self.history.is_drawn(board) {
            return 0.0;
        }
        if node.visits() == 0 {
            let lead = self.network.lead(board, ply as usize);
            return -DISCOUNT * faded(lead, board.quiet, self.history.no_progress);
        }
        if ply >= self.most_depth {
            return node.value();
        }

        // Most positions are visited only once, so the policy waits for the second visit.
        let expand = || self.expand(board, &board.moves(), MOST_CHILDREN);
        let actions = node.children.get_or_init(expand);
        self.act(select(actions, -node.value()), board);
        -DISCOUNT * mean_of(actions, Some(-node.first_value()))
    }
}
