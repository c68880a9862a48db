//! What a referee is given, and what it answers.

use std::time::Duration;

use banqi_formats::Opening;
use banqi_rules::{BySeat, DealMode, IllegalPly, Nonce, Outcome, Ply, Reason, Rules, Seat};

use crate::time_limits::TimeLimits;

/// All that a referee needs to know of its tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameTerms {
    pub rules: Rules,
    pub opening: Option<Opening>,
    pub time: BySeat<TimeLimits>,
    pub lag: Duration,
    pub deals: DealMode,
    /// How long a player may take to get ready, or to come back after a restart.
    pub no_show: Duration,
    /// Whether no time runs for a player who is not connected.
    pub waits_for_absent_players: bool,
}

impl GameTerms {
    /// Whether the deal is fixed before the players get ready, since the opening shows some of it.
    pub fn is_dealt_early(&self) -> bool {
        self.opening.as_ref().is_some_and(Opening::is_dealt)
    }
}

/// Something that a player did, or the passing of time.
#[derive(Clone, Debug)]
pub enum Input<'a> {
    Login(Seat),
    Logout(Seat),
    Ready(Seat, Nonce),
    Move {
        seat: Seat,
        ply: usize,
        action: &'a str,
    },
    Resign {
        seat: Seat,
        /// A resignation, a crash or a forfeit. Only a game that has not begun can be forfeited.
        reason: Reason,
        note: Option<String>,
    },
    Tick,
}

/// What an input led to. The caller stores it, and then announces it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Ruling {
    Nothing,
    /// A move is refused and changes nothing. The text says why.
    NotYourTurn(String),
    /// The deal is fixed. No clock runs until `Referee::open_turn`.
    Begun(BySeat<Nonce>),
    /// A ply stands. Unless it ends the game, no clock runs until `Referee::open_turn`.
    Played {
        ply: Ply,
        clock: Duration,
        ending: Option<Ending>,
    },
    /// The game is over, with no further ply.
    Ended(Ending),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub note: Option<String>,
}

/// What was stored of a game that had begun.
#[derive(Clone, Debug)]
pub struct Progress {
    pub nonces: BySeat<Nonce>,
    /// Each ply after the opening, with its mover's clock after it.
    pub plies: Vec<(Ply, Duration)>,
}

/// Stored plies that this referee cannot have accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResumeError {
    #[error("its ply {0} is illegal: {1}")]
    Illegal(usize, IllegalPly),
    #[error("its ply {0} does not match the deal")]
    WrongFlip(usize),
    #[error("it is over, but has no result")]
    Over,
}
