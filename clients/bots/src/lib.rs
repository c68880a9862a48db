//! The built-in players, and commentary by one of them. They see a [`Game`], which holds public
//! facts only.
//!
//! This crate is internal to banqi and may change in any release.

#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "squares, plies and scores are small"
)]

mod alphabeta;
mod annotation;
mod board;
mod budget;
mod evaluation;
mod greedy;
mod history;
mod mcts;
mod spec;
#[cfg(test)]
mod tests;
mod weights;
mod win_rate;

use banqi_rules::{Action, Game, Info};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

pub use annotation::{Annotation, Comment, FlipOutcome, Totals};
pub use budget::Clock;
pub use mcts::Techniques;
pub use spec::{BotSpec, Limits, SpecError};
pub use weights::Weights;
pub use win_rate::STEEPNESS;

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::budget::Budget;
use crate::mcts::Tree;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub action: Action,
    pub info: Info,
}

impl BotSpec {
    /// The bot's action, or `None` if it has none.
    ///
    /// A bot keeps nothing between turns: the same game and `seed` give the same choice, unless
    /// `clock` ends the search.
    pub fn choose(self, game: &Game, clock: Clock, seed: u64) -> Option<Choice> {
        // Each bot takes the first of its best actions, so shuffling breaks its ties.
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(game.plies().len() as u64));
        let mut actions = game.position().legal_actions();
        actions.shuffle(&mut random);
        let (any, mut info) = (*actions.first()?, Info::default());
        // Before the first flip, and with no choice, a glance gives the win rate.
        let side = game.position().side_to_move();
        let actions = if side.is_some() {
            &actions[..]
        } else {
            &actions[..1]
        };
        let budget = |limits: Limits| {
            Budget::new(
                if actions.len() == 1 {
                    Some(1000)
                } else {
                    limits.nodes
                },
                clock,
            )
        };
        let (action, score, depth, nodes) = match (self, side) {
            (Self::Random, _) | (Self::Greedy, None) => return Some(Choice { action: any, info }),
            (Self::Greedy, Some(side)) => {
                return Some(Choice {
                    action: greedy::choose(game, side, actions)?,
                    info,
                });
            }
            (Self::AlphaBeta(limits), _) => {
                let analysis = Analysis::run(
                    game,
                    actions,
                    limits.depth.unwrap_or(MOST_DEPTH),
                    budget(limits),
                );
                let (action, score) = analysis.best();
                (action, score, analysis.depth, analysis.nodes())
            }
            (Self::Mcts(limits, techniques), _) => {
                let (tree, action, score) = Tree::grow(
                    game,
                    actions,
                    techniques,
                    limits.depth.unwrap_or(MOST_DEPTH),
                    budget(limits),
                    random,
                );
                (action, score, tree.depth, tree.nodes())
            }
        };
        (info.win_rate, info.depth, info.nodes) = (
            Some(win_rate::rounded(win_rate::win_rate(score))),
            Some(depth),
            Some(nodes),
        );
        Some(Choice { action, info })
    }
}
