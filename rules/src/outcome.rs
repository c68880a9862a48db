use std::fmt;

use crate::notation::keywords;
use crate::seat::Seat;

/// A game's result, written from the first player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    FirstWins,
    /// `0-1`.
    SecondWins,
    /// `1/2-1/2`.
    Draw,
    /// `0-0`: both players forfeited.
    BothLose,
    /// `*`: no result.
    #[default]
    Unfinished,
}

keywords!(GameResult, "a result", {
    FirstWins => "1-0",
    SecondWins => "0-1",
    Draw => "1/2-1/2",
    BothLose => "0-0",
    Unfinished => "*",
});

impl GameResult {
    /// The result in which `seat` wins.
    pub const fn win_for(seat: Seat) -> Self {
        match seat {
            Seat::First => Self::FirstWins,
            Seat::Second => Self::SecondWins,
        }
    }

    /// The seat that won, if one did.
    ///
    /// ```
    /// use banqi_rules::{GameResult, Seat};
    ///
    /// assert_eq!("0-1".parse::<GameResult>()?.winner(), Some(Seat::Second));
    /// assert_eq!(GameResult::Draw.winner(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn winner(self) -> Option<Seat> {
        match self {
            Self::FirstWins => Some(Seat::First),
            Self::SecondWins => Some(Seat::Second),
            Self::Draw | Self::BothLose | Self::Unfinished => None,
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// Drawn: too many plies without a capture or a flip.
    NoProgress,
    /// Drawn by the [`crate::Repetition`] rule in force.
    Repetition,
    /// The side to move has no piece left, face up or face down.
    NoPieces,
    /// The side to move has no legal ply.
    NoMoves,
    /// The loser's clock reached zero.
    Timeout,
    /// The loser tried an action that is not legal.
    IllegalMove,
    /// The loser gave up.
    Resignation,
    /// The loser's engine died.
    Crash,
    /// The loser never came to the game, or withdrew.
    Forfeit,
    /// The organizer decided.
    Adjudication,
    /// No result: the game was stopped, to be played again.
    Aborted,
}

keywords!(Reason, "a reason", {
    NoProgress => "no_progress",
    Repetition => "repetition",
    NoPieces => "no_pieces",
    NoMoves => "no_moves",
    Timeout => "timeout",
    IllegalMove => "illegal_move",
    Resignation => "resignation",
    Crash => "crash",
    Forfeit => "forfeit",
    Adjudication => "adjudication",
    Aborted => "aborted",
});

impl Reason {
    /// Every reason. Later versions may have more.
    pub const ALL: &[Self] = &[
        Self::NoProgress,
        Self::Repetition,
        Self::NoPieces,
        Self::NoMoves,
        Self::Timeout,
        Self::IllegalMove,
        Self::Resignation,
        Self::Crash,
        Self::Forfeit,
        Self::Adjudication,
        Self::Aborted,
    ];
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// Who won.
    pub result: GameResult,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    /// A game that `loser` lost.
    ///
    /// ```
    /// use banqi_rules::{Outcome, Reason, Seat};
    ///
    /// let outcome = Outcome::loss(Seat::First, Reason::Timeout);
    /// assert_eq!(outcome.to_string(), "0-1 by timeout");
    /// ```
    pub fn loss(loser: Seat, reason: Reason) -> Self {
        Self {
            result: GameResult::win_for(!loser),
            reason,
        }
    }

    /// A drawn game.
    pub const fn draw(reason: Reason) -> Self {
        Self {
            result: GameResult::Draw,
            reason,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.result, self.reason)
    }
}
