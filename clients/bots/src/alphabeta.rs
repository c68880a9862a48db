//! Iterative deepening with alpha-beta and quiescence.
//!
//! A flip at the root is the mean over what it may reveal. Below the root, flipping counts as a
//! pass, which keeps the tree small.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use banqi_rules::{Action, Game, Info, Ply, Position};

use crate::Choice;
use crate::evaluation::{Evaluation, WIN, expected_flip};

/// A turn may use this share of the clock.
const TURNS_AHEAD: u32 = 60;
/// A flip has up to 14 outcomes, so they are searched this much less deeply than a move.
const FLIP_REDUCTION: u32 = 2;
const INFINITE: i32 = 2 * WIN;

struct Search {
    evaluation: Evaluation,
    /// The positions that can recur: the game's, then those on the way to the current node.
    path: Vec<Position>,
    nodes: u64,
    deadline: Instant,
    is_out_of_time: bool,
}

/// `actions` must not be empty.
pub(crate) fn choose(
    game: &Game,
    actions: &mut [Action],
    most_depth: u32,
    clock: Duration,
) -> Choice {
    let root = game.position();
    let mut search = Search {
        evaluation: Evaluation::new(root),
        path: [game.quiet_history(), &[*root]].concat(),
        nodes: 0,
        deadline: Instant::now() + clock.min(Duration::from_hours(24)) / TURNS_AHEAD,
        is_out_of_time: false,
    };
    let mut info = Info::default();
    for depth in 1..=most_depth {
        let (best, score) = search.root(root, actions, depth);
        if search.is_out_of_time && depth > 1 {
            break;
        }
        actions[..=best].rotate_right(1);
        info.depth = Some(depth);
        if score.abs() > WIN / 2 {
            break;
        }
    }
    info.nodes = Some(search.nodes);
    Choice { action: actions[0], info }
}

impl Search {
    /// The place of the best action, and its score.
    fn root(&mut self, root: &Position, actions: &[Action], depth: u32) -> (usize, i32) {
        let mut best = (0, -INFINITE);
        for (place, &action) in actions.iter().enumerate() {
            let score = match action {
                Action::Flip(square) => expected_flip(root, square, |next| {
                    -self.search(
                        next,
                        (depth - 1).saturating_sub(FLIP_REDUCTION),
                        -INFINITE,
                        INFINITE,
                    )
                }),
                Action::Move(from, to) => root
                    .play(Ply::Move(from, to))
                    .map_or(-INFINITE, |next| -self.search(&next, depth - 1, -INFINITE, -best.1)),
            };
            if score > best.1 {
                best = (place, score);
            }
        }
        best
    }

    /// The score for the side to move. At depth 0 only captures are tried.
    fn search(&mut self, position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
        self.nodes += 1;
        self.is_out_of_time |= self.nodes.is_multiple_of(1024) && Instant::now() >= self.deadline;
        let Some(side) = position.side_to_move() else { return 0 };
        if !position.can_act() {
            // The depth that is left makes a sooner win the better one.
            return -WIN - depth.cast_signed();
        }
        // What can be repeated once can be repeated until it is a draw.
        let mut recurring = self.path.iter().rev().take_while(|earlier| {
            earlier.occupied().len() == position.occupied().len()
                && earlier.face_down() == position.face_down()
        });
        if recurring.any(|earlier| earlier == position) {
            return 0;
        }
        if self.is_out_of_time {
            return self.evaluation.score(position, side);
        }

        let mut best = if depth == 0 { self.evaluation.score(position, side) } else { -INFINITE };
        if best >= beta {
            return best;
        }
        let mut actions =
            if depth == 0 { position.legal_captures() } else { position.legal_actions() };
        actions.sort_by_key(|action| match *action {
            Action::Move(_, to) => Reverse(self.evaluation.worth_at(position, to)),
            Action::Flip(_) => Reverse(-1),
        });
        let moves = actions.iter().map_while(|action| match *action {
            Action::Move(from, to) => position.play(Ply::Move(from, to)).ok(),
            Action::Flip(_) => None,
        });
        let can_flip = depth > 0 && !position.face_down().is_empty();

        self.path.push(*position);
        for next in moves {
            alpha = alpha.max(best);
            best = best.max(-self.search(&next, depth.saturating_sub(1), -beta, -alpha));
            if best >= beta {
                break;
            }
        }
        if can_flip && best < beta {
            // A real flip would make every earlier position unreachable.
            let path = std::mem::take(&mut self.path);
            best = best.max(-self.search(&position.passed(), depth - 1, -beta, -alpha.max(best)));
            self.path = path;
        }
        self.path.pop();
        best
    }
}
