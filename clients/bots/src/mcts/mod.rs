//! Monte Carlo tree search with chance nodes, and the three techniques of Hsueh, Wu, Tseng, Yen and
//! Chen, "An analysis for strength improvement of an MCTS-based program playing Chinese dark chess".

mod playout;

use std::ops::Range;

use banqi_rules::{Action, Game};
use rand::rngs::Xoshiro256PlusPlus;

use self::playout::Playouts;
use crate::board::{Board, Move};
use crate::budget::Budget;
use crate::evaluation::{Evaluator, PROVEN, Score, WIN, squash, unsquash};
use crate::history::History;

/// 64 MiB. A full tree grows no more, and its leaves go on being played out.
const MOST_NODES: usize = 1 << 21;
const SHORT_PLAYOUT: u32 = 2;
const MINIMAX_SHARE: f32 = 0.9;

/// How much a search doubts its values.
struct Doubt {
    exploration: f32,
    bias: f32,
    /// In the final choice.
    caution: f32,
}

impl Techniques {
    /// Whole playouts scatter far more than estimates do.
    fn doubt(self) -> Doubt {
        if self.early_termination {
            Doubt {
                exploration: 0.2,
                bias: 1.2,
                caution: 0.1,
            }
        } else if self.implicit_minimax {
            Doubt {
                exploration: 0.6,
                bias: 3.6,
                caution: 0.1,
            }
        } else {
            Doubt {
                exploration: 0.6,
                bias: 40.0,
                caution: 3.0,
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    /// A playout ends after a few plies, with the evaluation.
    pub early_termination: bool,
    /// Each node also has the minimax value of the evaluations below it.
    pub implicit_minimax: bool,
    /// A move's own evaluation counts for it until it has been tried often.
    pub progressive_bias: bool,
}

/// Values are from -1 to 1, for the side whose move leads here.
#[derive(Clone, Default)]
struct Node {
    step: Move,
    /// Below a flip: the piece, and how many of it are face down.
    outcome: (u8, u8),
    children: Range<u32>,
    visits: u32,
    mean: f32,
    heuristic: f32,
    minimax: f32,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    techniques: Techniques,
    most_depth: u32,
    evaluator: Evaluator,
    history: History,
    playouts: Playouts,
    /// Red's lead at the root. Values are measured from it, or all of a won game's would be alike.
    par: f32,
    pub(crate) depth: u32,
}

impl Tree {
    /// `actions` must not be empty.
    pub(crate) fn grow(
        game: &Game,
        actions: &[Action],
        techniques: Techniques,
        most_depth: u32,
        mut budget: Budget,
        random: Xoshiro256PlusPlus,
    ) -> (Self, Action, Score) {
        let (board, history) = (Board::of(game), History::of(game));
        let (evaluator, playouts) = (
            Evaluator::new(history.no_progress),
            Playouts::new(game, random),
        );
        let mut tree = Self {
            nodes: vec![Node::default()],
            techniques,
            most_depth,
            evaluator,
            history,
            playouts,
            par: 0.0,
            depth: 0,
        };
        if techniques.early_termination {
            let standing = tree
                .evaluator
                .settle(&board, 0, -WIN, WIN)
                .clamp(-PROVEN * 99 / 100, PROVEN * 99 / 100);
            tree.par = unsquash(standing as f32 / WIN as f32) * sign(board.side);
        }
        tree.expand(0, &board, actions.iter().map(|&action| action.into()));
        while !budget.is_spent(tree.evaluator.nodes) && tree.nodes[0].minimax > -1.0 {
            tree.evaluator.nodes += 1;
            tree.descend(0, &board);
            tree.nodes[0].visits += 1;
            tree.history.return_to_root();
        }
        // The best by a cautious estimate, which a move that was hardly tried does not have.
        let assured = |node: &Node| {
            if node.minimax >= 1.0 {
                2.0
            } else {
                tree.quality(node) - techniques.doubt().caution / (node.visits as f32 + 1.0).sqrt()
            }
        };
        let best = tree.best_child(0, assured);
        let lead = unsquash(tree.quality(&tree.nodes[best])) + tree.par * sign(board.side);
        let action = tree.nodes[best].step.action();
        (tree, action, (squash(lead) * PROVEN as f32) as Score)
    }

    pub(crate) const fn nodes(&self) -> u64 {
        self.evaluator.nodes
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.nodes[node].children.start as usize..self.nodes[node].children.end as usize
    }

    /// The first of the best.
    fn best_child(&self, node: usize, merit: impl Fn(&Node) -> f32) -> usize {
        let merits = self
            .children(node)
            .map(|child| (child, merit(&self.nodes[child])));
        merits
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map_or(node, |best| best.0)
    }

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

    /// From a score for the side to move on `board`, to a value for the side that moved there.
    fn value(&self, board: &Board, score: Score) -> f32 {
        if score.abs() > PROVEN {
            return -score.signum() as f32;
        }
        -squash(unsquash(score as f32 / WIN as f32) - self.par * sign(board.side))
    }

    fn judge(&mut self, next: &Board, step: Move) -> f32 {
        self.history.push(next, step);
        let score = if self.history.is_drawn(next) {
            0
        } else {
            self.evaluator.settle(next, 0, -WIN, WIN)
        };
        self.history.pop();
        self.value(next, score)
    }

    fn expand(&mut self, node: usize, board: &Board, moves: impl Iterator<Item = Move>) {
        let Techniques {
            implicit_minimax,
            progressive_bias,
            ..
        } = self.techniques;
        let start = self.nodes.len() as u32;
        for step in moves {
            let heuristic = if !implicit_minimax && !progressive_bias {
                0.0
            } else if step.is_flip() {
                let weighed = |(piece, count)| {
                    f32::from(count) * self.judge(&board.flipped(step.to, piece), step)
                };
                board.outcomes().map(weighed).sum::<f32>() / board.hidden.count_ones() as f32
            } else {
                self.judge(&board.moved(step), step)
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
            self.nodes[node].minimax = -self.nodes[self.children(node)]
                .iter()
                .map(|child| child.minimax)
                .fold(-1.0, f32::max);
        }
    }

    fn count(&mut self, node: usize, value: f32) -> f32 {
        let node = &mut self.nodes[node];
        node.visits += 1;
        node.mean += (value - node.mean) / node.visits as f32;
        value
    }

    /// One simulation through a position.
    fn visit(&mut self, node: usize, board: &Board, last: Move) -> f32 {
        self.history.push(board, last);
        let ply = self.history.ply() as u32;
        self.depth = self.depth.max(ply);
        // Each face-down piece makes a node dearer to expand, so it has to earn that.
        let is_ripe = self.nodes[node].visits > board.hidden.count_ones() / 2;
        let value = if self.history.is_drawn(board) {
            self.value(board, 0)
        } else if board.is_lost() {
            1.0
        } else if !self.children(node).is_empty() {
            self.descend(node, board)
        } else if is_ripe && ply < self.most_depth && self.nodes.len() < MOST_NODES {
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
        self.count(node, value)
    }

    fn descend(&mut self, node: usize, board: &Board) -> f32 {
        let Techniques {
            implicit_minimax,
            progressive_bias,
            ..
        } = self.techniques;
        let Doubt {
            exploration, bias, ..
        } = self.techniques.doubt();
        let curiosity = exploration * ((self.nodes[node].visits + 2) as f32).ln().sqrt();
        let bias = if progressive_bias { bias } else { 0.0 };
        let (untried, middle) = (
            if implicit_minimax || progressive_bias {
                0.0
            } else {
                10.0
            },
            -self.nodes[node].heuristic,
        );
        let child = self.best_child(node, |child| {
            let tries = child.visits as f32 + 1.0;
            let quality = if child.visits == 0 && !implicit_minimax {
                untried - self.nodes[node].mean
            } else {
                self.quality(child)
            };
            quality + curiosity / tries.sqrt() + bias * (child.heuristic - middle) / tries
        });
        let step = self.nodes[child].step;
        let value = if step.is_flip() {
            self.reveal(child, board)
        } else {
            self.visit(child, &board.moved(step), step)
        };
        self.back_up(node);
        -value
    }

    /// One simulation through a flip. Outcomes take turns by their odds, which scatters less than drawing them.
    fn reveal(&mut self, node: usize, board: &Board) -> f32 {
        let step = self.nodes[node].step;
        if self.children(node).is_empty() {
            let start = self.nodes.len() as u32;
            for (piece, count) in board.outcomes() {
                let is_judged =
                    self.techniques.implicit_minimax || self.techniques.progressive_bias;
                let heuristic = if is_judged {
                    self.judge(&board.flipped(step.to, piece), step)
                } else {
                    0.0
                };
                self.nodes.push(Node {
                    step,
                    outcome: (piece as u8, count),
                    heuristic,
                    minimax: heuristic,
                    ..Node::default()
                });
            }
            self.nodes[node].children = start..self.nodes.len() as u32;
        }
        let child = self.best_child(node, |child| {
            f32::from(child.outcome.1) / (child.visits as f32 + 0.5)
        });
        let value = self.visit(
            child,
            &board.flipped(step.to, self.nodes[child].outcome.0.into()),
            step,
        );
        let (mut minimax, mut mean, mut tried) = (0.0, 0.0, 0.0);
        for outcome in &self.nodes[self.children(node)] {
            let count = f32::from(outcome.outcome.1);
            minimax += count * outcome.minimax;
            if outcome.visits > 0 || self.techniques.implicit_minimax {
                (mean, tried) = (
                    mean + count
                        * if outcome.visits > 0 {
                            outcome.mean
                        } else {
                            outcome.minimax
                        },
                    tried + count,
                );
            }
        }
        let flip = &mut self.nodes[node];
        (flip.visits, flip.mean, flip.minimax) = (
            flip.visits + 1,
            mean / tried,
            minimax / board.hidden.count_ones() as f32,
        );
        value
    }
}

const fn sign(color: usize) -> f32 {
    if color == 0 { 1.0 } else { -1.0 }
}
