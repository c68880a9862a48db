//! The `error` message.

use std::fmt;

use banqi_rules::GameId;
use serde::{Deserialize, Serialize};

/// What kind of fault an `error` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The `hello` names another protocol version, or lacks a feature that the tournament needs.
    UnsupportedProtocol,
    /// The name is unknown or the token is wrong, or a ladder does not take the player.
    Unauthorized,
    /// The same player logged in again, and the new connection takes over.
    Replaced,
    /// The server cannot take the connection now.
    Busy,
    /// A line was longer than 64 KiB.
    LineTooLong,
    /// The client has sent too many bad lines.
    TooManyErrors,
    /// A line was not JSON, or not a message. The clock runs on.
    BadMessage,
    /// A move came before its turn, with a stale `ply`, or for a game that is over or not the
    /// sender's.
    NotYourTurn,
    /// A move was not a legal action. The game is lost.
    IllegalMove,
    /// A code that this version of the crate does not know.
    #[serde(other)]
    Unknown,
}

/// The server refuses something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ErrorReply {
    /// The kind of fault.
    pub code: ErrorCode,
    /// What went wrong, and how to mend it.
    pub message: String,
    /// The game that is meant, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<GameId>,
    /// Present if the server closes the connection: whether logging in again can help.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<bool>,
}

impl ErrorReply {
    /// An error with the `retry` that belongs to its code.
    ///
    /// ```
    /// use banqi_protocol::{ErrorCode, ErrorReply};
    ///
    /// assert_eq!(ErrorReply::new(ErrorCode::Busy, "try later").retry, Some(true));
    /// ```
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        use ErrorCode as Code;
        let retry = match code {
            Code::UnsupportedProtocol | Code::Unauthorized | Code::Replaced => Some(false),
            Code::Busy | Code::LineTooLong | Code::TooManyErrors => Some(true),
            Code::BadMessage | Code::NotYourTurn | Code::IllegalMove | Code::Unknown => None,
        };
        Self {
            code,
            message: message.into(),
            game: None,
            retry,
        }
    }

    /// The same error, about `game`.
    #[must_use]
    pub fn about(self, game: GameId) -> Self {
        Self {
            game: Some(game),
            ..self
        }
    }
}

impl fmt::Display for ErrorReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
