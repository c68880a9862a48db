//! What a server says about one game.

use std::time::Duration;

use banqi_rules::{
    Action, BySeat, Color, Commitment, DealMode, Game, GameId, GameResult, Nonce, Outcome, Ply,
    Position, Reason, Rules, Seat,
};
use serde::{Deserialize, Serialize};

/// The time left to each seat.
///
/// ```
/// use std::time::Duration;
///
/// use banqi_protocol::Clock;
/// use banqi_rules::BySeat;
///
/// let clock = Clock::from(BySeat::new(60, 59).map(Duration::from_secs));
/// assert_eq!(clock.second_ms, 59_000);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clock {
    /// The first player's time, in milliseconds.
    pub first_ms: u64,
    /// The second player's time, in milliseconds.
    pub second_ms: u64,
}

impl From<BySeat<Duration>> for Clock {
    fn from(left: BySeat<Duration>) -> Self {
        let left = left.map(|time| time.as_millis().try_into().unwrap_or(u64::MAX));
        Self {
            first_ms: left.first,
            second_ms: left.second,
        }
    }
}

impl From<Clock> for BySeat<Duration> {
    fn from(clock: Clock) -> Self {
        BySeat::new(clock.first_ms, clock.second_ms).map(Duration::from_millis)
    }
}

/// Everything that a player needs to start a game, or to come back to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameStart {
    /// The game.
    pub game: GameId,
    /// Its round, from 1.
    pub round: u32,
    /// The receiver's seat.
    pub seat: Seat,
    /// The other player's name.
    pub opponent: String,
    /// The draw rules in force.
    pub rules: Rules,
    /// The clocks as they stand.
    pub clock: Clock,
    /// Added to a clock after each move.
    pub increment_ms: u64,
    /// Free time for each move.
    pub lag_ms: u64,
    /// The limit for each of the receiver's moves, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_time_ms: Option<u64>,
    /// Whether the receiver has no clock for the game, so that its clock shows that limit anew on
    /// each turn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub move_time_only: bool,
    /// Where the secret comes from.
    pub deals: DealMode,
    /// Binds the server to its secret.
    pub commitment: Commitment,
    /// Present once the deal is fixed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonces: Option<BySeat<Nonce>>,
    /// The position before the first ply, unless it is the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Position>,
    /// The plies played so far.
    pub plies: Vec<Ply>,
    /// How many of those were forced by the opening.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub opening_plies: usize,
    /// Whether the game is paused.
    pub paused: bool,
}

impl GameStart {
    /// A new game in round 1, under the default rules, with no increment or lag.
    pub fn new(
        game: GameId,
        seat: Seat,
        opponent: String,
        clock: Clock,
        commitment: Commitment,
    ) -> Self {
        Self {
            game,
            round: 1,
            seat,
            opponent,
            rules: Rules::default(),
            clock,
            increment_ms: 0,
            lag_ms: 0,
            move_time_ms: None,
            move_time_only: false,
            deals: DealMode::default(),
            commitment,
            nonces: None,
            start: None,
            plies: Vec::new(),
            opening_plies: 0,
            paused: false,
        }
    }

    /// The game before any of the `plies`.
    pub fn game_at_start(&self) -> Game {
        Game::from_position(self.start.unwrap_or_default(), self.rules)
    }
}

#[expect(
    clippy::trivially_copy_pass_by_ref,
    reason = "serde passes a reference"
)]
const fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The nonces, announced before the first ply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameBegin {
    /// The game.
    pub game: GameId,
    /// The nonces that went into the deal.
    pub nonces: BySeat<Nonce>,
}

impl GameBegin {
    /// `game` begins with these nonces.
    pub const fn new(game: GameId, nonces: BySeat<Nonce>) -> Self {
        Self { game, nonces }
    }
}

/// The receiver is on turn, and its clock runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct YourTurn {
    /// The game.
    pub game: GameId,
    /// The number of the ply to play, from 1.
    pub ply: usize,
    /// The receiver's colour; none before the first flip.
    pub color: Option<Color>,
    /// The board.
    pub position: Position,
    /// The clocks as they stand.
    pub clock: Clock,
    /// The legal actions, if the `hello` asked for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<Action>>,
}

impl YourTurn {
    /// The turn to play ply number `ply` in `position`.
    pub const fn new(game: GameId, ply: usize, position: Position, clock: Clock) -> Self {
        Self {
            game,
            ply,
            color: position.side_to_move(),
            position,
            clock,
            legal: None,
        }
    }
}

/// A ply has been played and stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moved {
    /// The game.
    pub game: GameId,
    /// The ply's number, from 1.
    pub ply: usize,
    /// The ply.
    #[serde(rename = "move")]
    pub played: Ply,
    /// The clocks after it.
    pub clock: Clock,
}

impl Moved {
    /// `played` was ply number `ply` of `game`.
    pub const fn new(game: GameId, ply: usize, played: Ply, clock: Clock) -> Self {
        Self {
            game,
            ply,
            played,
            clock,
        }
    }
}

/// The start or the end of a pause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pause {
    /// The game.
    pub game: GameId,
    /// The clocks as they stand.
    pub clock: Clock,
}

impl Pause {
    /// A pause of `game` at these clocks.
    pub const fn new(game: GameId, clock: Clock) -> Self {
        Self { game, clock }
    }
}

/// A game's ending, with all that is needed to check its deal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameEnd {
    /// The game.
    pub game: GameId,
    /// Who won.
    pub result: GameResult,
    /// Why the game ended.
    pub reason: Reason,
    /// Every ply.
    pub plies: Vec<Ply>,
    /// The secret's text; none while another game with the same secret is still to end.
    pub secret: Option<String>,
    /// The nonces; none if the game never began.
    pub nonces: Option<BySeat<Nonce>>,
    /// The deal's text; none without the secret or the nonces.
    pub deal: Option<String>,
    /// More about the ending, such as the illegal move that was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl GameEnd {
    /// The end of `game`, with nothing revealed.
    pub const fn new(game: GameId, outcome: Outcome, plies: Vec<Ply>) -> Self {
        let Outcome { result, reason } = outcome;
        Self {
            game,
            result,
            reason,
            plies,
            secret: None,
            nonces: None,
            deal: None,
            note: None,
        }
    }

    /// The result and its reason.
    pub const fn outcome(&self) -> Outcome {
        Outcome {
            result: self.result,
            reason: self.reason,
        }
    }
}
