use std::fmt;

use banqi_protocol::{ErrorReply, GameEnd, Welcome, clean_text};
use banqi_rules::{GameResult, Seat};

use crate::deal_check::DealCheck;

/// News for whoever runs the bot. It prints as one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// Logged in, for the first time or again.
    Connected(Welcome),
    /// The server cannot be reached, for this reason. The client keeps trying.
    Retrying(String),
    /// The server refused something.
    Refused(ErrorReply),
    /// One of the bot's games is over.
    #[non_exhaustive]
    GameEnded {
        /// The bot's seat.
        seat: Seat,
        /// The other player.
        opponent: String,
        /// The ending.
        end: GameEnd,
        /// Whether the deal was honest.
        deal: DealCheck,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connected(welcome) => {
                write!(f, "Logged in to {}", clean_text(&welcome.tournament))
            }
            Self::Retrying(cause) => {
                write!(f, "No connection ({}); trying again", clean_text(cause))
            }
            Self::Refused(error) => write!(f, "The server says: {}", clean_text(&error.message)),
            Self::GameEnded {
                seat,
                opponent,
                end,
                deal,
            } => {
                let verb = match end.result {
                    GameResult::Draw => "drew",
                    GameResult::Unfinished => "no result",
                    result if result.winner() == Some(*seat) => "won",
                    _ => "lost",
                };
                let game = end.game;
                let reason = end.reason;
                let plies = end.plies.len();
                write!(
                    f,
                    "Game {game}: {verb} against {} ({reason}, {plies} plies)",
                    clean_text(opponent)
                )?;
                if let Some(note) = &end.note {
                    write!(f, ": {}", clean_text(note))?;
                }
                match deal {
                    DealCheck::Failed(how) => write!(f, ". THE DEAL CHECK FAILED: {how}"),
                    DealCheck::Passed | DealCheck::Withheld => Ok(()),
                }
            }
        }
    }
}
