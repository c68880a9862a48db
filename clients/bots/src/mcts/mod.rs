//! Monte Carlo tree search with chance nodes, and the three techniques of Hsueh, Wu, Tseng, Yen and
//! Chen, "An analysis for strength improvement of an MCTS-based program playing Chinese dark
//! chess".

mod playout;
mod techniques;

use std::ops::Range;

use banqi_rules::Game;
use rand::rngs::Xoshiro256PlusPlus;

use self::playout::Playouts;
pub(crate) use self::techniques::Techniques;
use crate::board::{Board, Move};
use crate::evaluation::{Evaluator, PROVEN, Score, WIN, squash, unsquash};
use crate::history::History;
use crate::search_result::SearchResult;
use crate::task::Task;

/// This many nodes take 64 MiB. A full tree grows no more, and its leaves go on being played out.
const MOST_NODES: usize = 1 << 21;
const ROOT: usize = 0;
const SHORT_PLAYOUT: u32 = 2;
const MINIMAX_SHARE: f32 = 0.9;

/// Without evaluations, an untried move gets this value, so that it comes before all others.
const FIRST_PLAY_URGENCY: f32 = 10.0;

/// Values are from -1 to 1, for the side whose move leads here.
#[derive(Clone, Default)]
struct Node {
    step: Move,
    /// Below a flip, the piece that it revealed.
    piece: u8,
    /// Below a flip, how many of that piece were face down.
    count: u8,
    children: Range<u32>,
    visits: u32,
    mean: f32,
    heuristic: f32,
    minimax: f32,
}

pub(crate) fn search(
    task: &Task,
    techniques: Techniques,
    random: Xoshiro256PlusPlus,
) -> SearchResult {
    let mut budget = task.budget;
    let board = Board::of(task.game);
    let mut tree = Tree::new(task.game, techniques, task.most_depth, random);
    if techniques.early_termination {
        let limit = PROVEN * 99 / 100;
        let score = tree
            .evaluator
            .quiescence(&board, 0, -WIN, WIN)
            .clamp(-limit, limit);
        tree.root_lead = unsquash(score as f32 / WIN as f32) * sign(board.side);
    }
    tree.expand(
        ROOT,
        &board,
        task.actions.iter().map(|&action| action.into()),
    );

    // A minimax value of -1 at the root is a proven win for the side to move.
    while !budget.is_spent(tree.evaluator.nodes) && tree.nodes[ROOT].minimax > -1.0 {
        tree.evaluator.nodes += 1;
        tree.descend(ROOT, &board);
        tree.nodes[ROOT].visits += 1;
        tree.history.return_to_root();
    }

    let best = &tree.nodes[tree.best_child(ROOT, |node| tree.lower_bound(node))];
    let lead = unsquash(tree.quality(best)) + tree.root_lead * sign(board.side);
    SearchResult {
        action: best.step.action(),
        score: (squash(lead) * PROVEN as f32) as Score,
        depth: tree.depth,
        nodes: tree.evaluator.nodes,
        action_values: Vec::new(),
    }
}

struct Tree {
    nodes: Vec<Node>,
    techniques: Techniques,
    most_depth: u32,
    evaluator: Evaluator,
    history: History,
    playouts: Playouts,
    /// Red's lead at the root. Values are measured from it, or all of a won game's would be alike.
    root_lead: f32,
    /// The deepest ply that has been visited.
    depth: u32,
}

impl Tree {
    fn new(
        game: &Game,
        techniques: Techniques,
        most_depth: u32,
        random: Xoshiro256PlusPlus,
    ) -> Self {
        let history = History::of(game);
        Self {
            nodes: vec![Node::default()],
            techniques,
            most_depth,
            evaluator: Evaluator::new(None, history.no_progress),
            history,
            playouts: Playouts::new(game, random),
            root_lead: 0.0,
            depth: 0,
        }
    }

    /// A cautious value for the final choice, which is low for a move that was hardly tried. A
    /// proven win is above all others.
    fn lower_bound(&self, node: &Node) -> f32 {
        if node.minimax >= 1.0 {
            return 2.0;
        }
        let caution = self.techniques.constants().caution;
        self.quality(node) - caution / (node.visits as f32 + 1.0).sqrt()
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.nodes[node].children.start as usize..self.nodes[node].children.end as usize
    }

    /// The child with the highest `value`, and the first of equal ones.
    fn best_child(&self, node: usize, value: impl Fn(&Node) -> f32) -> usize {
        let mut children = self.children(node);
        let Some(mut best) = children.next() else {
            return node;
        };

        let mut best_value = value(&self.nodes[best]);
        for child in children {
            let child_value = value(&self.nodes[child]);
            if child_value > best_value {
                best = child;
                best_value = child_value;
            }
        }
        best
    }

    /// A node's mean result, blended with its minimax value if that technique is on.
    fn quality(&self, node: &Node) -> f32 {
        let share = if self.techniques.implicit_minimax {
            MINIMAX_SHARE
        } else {
            0.0
        };
        match node.visits {
            0 if self.techniques.implicit_minimax => node.minimax,
            _ => node.mean + share * (node.minimax - node.mean),
        }
    }

    /// Turns a score for the side to move on `board` into a value for the side that moved there.
    fn value(&self, board: &Board, score: Score) -> f32 {
        if score.abs() > PROVEN {
            return -score.signum() as f32;
        }
        -squash(unsquash(score as f32 / WIN as f32) - self.root_lead * sign(board.side))
    }

    fn evaluate(&mut self, next: &Board, step: Move) -> f32 {
        self.history.push(next, step);
        let score = if self.history.is_drawn(next) {
            0
        } else {
            self.evaluator.quiescence(next, 0, -WIN, WIN)
        };
        self.history.pop();
        self.value(next, score)
    }

    fn expand(&mut self, node: usize, board: &Board, moves: impl Iterator<Item = Move>) {
        let start = self.nodes.len() as u32;
        for step in moves {
            let heuristic = if !self.techniques.evaluates_nodes() {
                0.0
            } else if step.is_flip() {
                let weighed = |(piece, count)| {
                    f32::from(count) * self.evaluate(&board.flipped(step.to, piece), step)
                };
                board.outcomes().map(weighed).sum::<f32>() / board.face_down.count_ones() as f32
            } else {
                self.evaluate(&board.moved(step), step)
            };

            self.nodes.push(Node {
                step,
                heuristic,
                minimax: heuristic,
                ..Node::default()
            });
        }
        self.nodes[node].children = start..self.nodes.len() as u32;
        self.back_up(node);
    }

    fn back_up(&mut self, node: usize) {
        if self.techniques.implicit_minimax {
            let children = &self.nodes[self.children(node)];
            let best_reply = children
                .iter()
                .map(|child| child.minimax)
                .fold(-1.0, f32::max);
            self.nodes[node].minimax = -best_reply;
        }
    }

    fn record_visit(&mut self, node: usize, value: f32) -> f32 {
        let node = &mut self.nodes[node];
        node.visits += 1;
        node.mean += (value - node.mean) / node.visits as f32;
        value
    }

    /// Runs one simulation through a position, and returns its value.
    fn visit(&mut self, node: usize, board: &Board, last: Move) -> f32 {
        self.history.push(board, last);
        let ply = self.history.ply() as u32;
        self.depth = self.depth.max(ply);

        // A node with more face-down pieces costs more to expand, so it needs more visits first.
        let may_expand = self.nodes[node].visits > board.face_down.count_ones() / 2;
        let value = if self.history.is_drawn(board) {
            self.value(board, 0)
        } else if board.is_lost() {
            1.0
        } else if !self.children(node).is_empty() {
            self.descend(node, board)
        } else if may_expand && ply < self.most_depth && self.nodes.len() < MOST_NODES {
            self.expand(node, board, board.moves().into_iter());
            self.descend(node, board)
        } else {
            let plies = if self.techniques.early_termination {
                SHORT_PLAYOUT
            } else {
                u32::MAX
            };
            let score = self.playouts.play(*board, plies, &mut self.evaluator);
            self.value(board, score)
        };
        self.record_visit(node, value)
    }

    /// Chooses the child to visit, by UCT with the progressive bias.
    fn select(&self, node: usize) -> usize {
        let parent = &self.nodes[node];
        let constants = self.techniques.constants();
        let exploration = constants.exploration * ((parent.visits + 2) as f32).ln().sqrt();
        let bias = if self.techniques.progressive_bias {
            constants.bias
        } else {
            0.0
        };
        let urgency = if self.techniques.evaluates_nodes() {
            0.0
        } else {
            FIRST_PLAY_URGENCY
        };

        // The parent's values are for the other side, so adding one subtracts it for this side.
        self.best_child(node, |child| {
            let tries = child.visits as f32 + 1.0;
            let quality = if child.visits == 0 && !self.techniques.implicit_minimax {
                urgency - parent.mean
            } else {
                self.quality(child)
            };
            let gain = child.heuristic + parent.heuristic;
            quality + exploration / tries.sqrt() + bias * gain / tries
        })
    }

    /// Runs one simulation through an expanded node, and returns its value.
    fn descend(&mut self, node: usize, board: &Board) -> f32 {
        let child = self.select(node);
        let step = self.nodes[child].step;
        let value = if step.is_flip() {
            self.visit_flip(child, board)
        } else {
            self.visit(child, &board.moved(step), step)
        };
        self.back_up(node);
        -value
    }

    /// Runs one simulation through a flip. Its outcomes take turns by their odds, which scatters
    /// less than drawing them at random.
    fn visit_flip(&mut self, node: usize, board: &Board) -> f32 {
        if self.children(node).is_empty() {
            self.expand_flip(node, board);
        }

        let step = self.nodes[node].step;
        let child = self.best_child(node, |child| {
            f32::from(child.count) / (child.visits as f32 + 0.5)
        });
        let next = board.flipped(step.to, self.nodes[child].piece.into());
        let value = self.visit(child, &next, step);

        self.back_up_flip(node, board);
        value
    }

    fn expand_flip(&mut self, node: usize, board: &Board) {
        let step = self.nodes[node].step;
        let start = self.nodes.len() as u32;
        for (piece, count) in board.outcomes() {
            let heuristic = if self.techniques.evaluates_nodes() {
                self.evaluate(&board.flipped(step.to, piece), step)
            } else {
                0.0
            };
            self.nodes.push(Node {
                step,
                piece: piece as u8,
                count,
                heuristic,
                minimax: heuristic,
                ..Node::default()
            });
        }
        self.nodes[node].children = start..self.nodes.len() as u32;
    }

    /// Sets a flip's values to the means of its outcomes' values, weighted by their odds.
    fn back_up_flip(&mut self, node: usize, board: &Board) {
        let mut minimax_sum = 0.0;
        let mut mean_sum = 0.0;
        let mut mean_weight = 0.0;
        for outcome in &self.nodes[self.children(node)] {
            let count = f32::from(outcome.count);
            minimax_sum += count * outcome.minimax;
            if outcome.visits > 0 {
                mean_sum += count * outcome.mean;
                mean_weight += count;
            } else if self.techniques.implicit_minimax {
                mean_sum += count * outcome.minimax;
                mean_weight += count;
            }
        }

        let flip = &mut self.nodes[node];
        flip.visits += 1;
        flip.mean = mean_sum / mean_weight;
        flip.minimax = minimax_sum / board.face_down.count_ones() as f32;
    }
}

/// 1 for red and -1 for black.
const fn sign(color: usize) -> f32 {
    if color == 0 { 1.0 } else { -1.0 }
}
