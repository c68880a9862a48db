//! The built-in players. They see a [`Game`], which holds public facts only.
//!
//! This crate is internal to banqi and may change in any release.

mod alphabeta;
mod evaluation;
mod greedy;
mod spec;
#[cfg(test)]
mod tests;

use std::time::Duration;

use banqi_rules::{Action, Game, Info};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

pub use spec::{BotSpec, SpecError};

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub action: Action,
    pub info: Info,
}

impl BotSpec {
    /// The bot's action, or `None` if it has none.
    ///
    /// A bot keeps nothing between turns: the same game and `seed` give the same choice, unless
    /// the search is cut short because `clock` is low.
    pub fn choose(self, game: &Game, clock: Duration, seed: u64) -> Option<Choice> {
        // Each bot takes the first of its best actions, so shuffling breaks its ties.
        let mut actions = game.position().legal_actions();
        actions.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(
            seed.wrapping_add(game.plies().len() as u64),
        ));
        let any = *actions.first()?;
        let Some(side) = game.position().side_to_move() else {
            return Some(Choice { action: any, info: Info::default() });
        };
        Some(match self {
            Self::Random => Choice { action: any, info: Info::default() },
            Self::Greedy => {
                Choice { action: greedy::choose(game, side, &actions)?, info: Info::default() }
            }
            Self::AlphaBeta { depth } => alphabeta::choose(game, &mut actions, depth, clock),
        })
    }
}
