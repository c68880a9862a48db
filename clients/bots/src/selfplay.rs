//! A bot's games against itself, as positions to learn from.

use banqi_rules::{Action, BySeat, Deal, Game, Ply, Rules, Secret};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::board::{Board, Move, mix, squares};
use crate::budget::Clock;
use crate::evaluation::{Evaluator, WIN, as_result};
use crate::loaded_bot::{LoadedBot, shuffled_actions};

/// What `Sample::board` holds for an empty square.
const EMPTY: u8 = 15;
/// This share of the plies is played at random, since a search meets many positions that good play
/// never reaches.
const RANDOM_PLIES: f64 = 0.04;
/// This share of the flips goes to another square, or a network would never learn that its
/// favourite squares are not the best.
const RANDOM_FLIPS: f64 = 0.15;

/// One ply of a game. It holds only public facts. Values are from -1 to 1, for the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// For each square a piece from 0 to 13, or 14 if it is face down, or 15 if there is none.
    pub board: [u8; 32],
    /// How many of each piece are face down.
    pub pool: [u8; 14],
    /// 0 for red and 1 for black.
    pub side: u8,
    /// The plies toward the no-progress draw.
    pub quiet: u32,
    /// What the search chose, as 32 times its first square plus its second.
    pub action: u16,
    /// The value that the search found.
    pub value: f32,
    /// The value of the position without any search.
    pub estimate: f32,
    /// How much better a flip turned out than its outcomes do on average.
    pub luck: f32,
    /// Whether another action was played than the search chose.
    pub is_explored: bool,
    pub result: i8,
    /// Every action with its value, from a search that knows them all.
    pub action_values: Vec<(u16, f32)>,
}

/// A searching bot that plays both sides.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    bot: LoadedBot,
    rules: Rules,
}

impl SelfPlay {
    /// Returns `None` for a bot that does not search, or that only a clock would stop.
    pub fn new(bot: LoadedBot, rules: Rules) -> Option<Self> {
        let spec = bot.spec();
        let ends = spec.nodes.is_some() || spec.depth.is_some() && !spec.kind.grows_a_tree();
        (spec.kind.searches() && ends).then_some(Self { bot, rules })
    }

    /// Plays the game with this `number`, which the same `seed` always plays alike.
    #[allow(
        clippy::missing_panics_doc,
        reason = "only a fault of the search could cause it"
    )]
    pub fn play(&self, seed: u64, number: u64) -> Vec<Sample> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(mix(seed).wrapping_add(number));
        let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
        let mut game = Game::new(self.rules);
        let no_progress = game.no_progress().unwrap_or(u32::MAX);
        let mut evaluator = Evaluator::new(self.bot.network.as_ref(), no_progress);

        let mut samples = Vec::new();
        while game.outcome().is_none() {
            let (actions, tie_breaks) = shuffled_actions(&game, random.random());
            let Some(found) = self.bot.search(&game, &actions, Clock::ENDLESS, tie_breaks) else {
                break;
            };
            let action = explore(found.action, &actions, &mut random);
            let ply = deal.resolve(action);

            let board = Board::of(&game);
            let values = found.action_values.into_iter();
            samples.push(Sample {
                board: occupants(&board),
                pool: board.pool,
                side: board.side as u8,
                quiet: board.quiet,
                action: number_of(found.action.into()),
                value: as_result(found.score),
                estimate: as_result(evaluator.score(&board, 0)),
                luck: luck(&board, ply, &mut evaluator),
                is_explored: action != found.action,
                result: 0,
                action_values: values
                    .map(|(step, value)| (number_of(step), value))
                    .collect(),
            });
            game.play(ply)
                .expect("a bot chooses among the legal actions");
        }

        if let Some(winner) = game.outcome().and_then(|outcome| outcome.result.winner()) {
            for (ply, sample) in samples.iter_mut().enumerate() {
                let is_winner = banqi_rules::Seat::after(ply) == winner;
                sample.result = if is_winner { 1 } else { -1 };
            }
        }
        samples
    }
}

/// The action to play in place of `chosen`. `actions` are in a random order.
fn explore(chosen: Action, actions: &[Action], random: &mut Xoshiro256PlusPlus) -> Action {
    let is_flip = |action: &Action| matches!(action, Action::Flip(_));
    if random.random_bool(RANDOM_PLIES) {
        actions[0]
    } else if is_flip(&chosen) && random.random_bool(RANDOM_FLIPS) {
        actions.iter().copied().find(is_flip).unwrap_or(chosen)
    } else {
        chosen
    }
}

/// Its mean over the outcomes is zero, so taking it from a result removes noise and adds no bias.
fn luck(board: &Board, ply: Ply, evaluator: &mut Evaluator) -> f32 {
    let Ply::Flip(square, shown) = ply else {
        return 0.0;
    };
    let mut value = |piece| {
        let next = board.flipped(square.index() as u8, piece);
        -as_result(evaluator.quiescence(&next, 1, -WIN, WIN))
    };
    let weighed = |(piece, count)| f32::from(count) * value(piece);
    let mean = board.outcomes().map(weighed).sum::<f32>() / board.face_down.count_ones() as f32;
    value(shown.index()) - mean
}

fn occupants(board: &Board) -> [u8; 32] {
    let mut occupants = [EMPTY; 32];
    for square in squares(board.occupied()) {
        occupants[square] = board.occupant(square) as u8;
    }
    occupants
}

fn number_of(step: Move) -> u16 {
    32 * u16::from(step.from) + u16::from(step.to)
}
