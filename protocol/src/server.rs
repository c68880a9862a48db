//! What a server sends.

use serde::{Deserialize, Serialize};

use crate::decode::DecodeError;
use crate::error::ErrorReply;
use crate::game::{GameBegin, GameEnd, GameStart, Moved, Pause, YourTurn};
use crate::line::{VERSION, write_line};
use crate::ply_lines::{write_moved, write_your_turn};
use crate::standing::Standing;

/// A line from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The login is accepted.
    Welcome(Welcome),
    /// A game is new, or is open as the player comes back. Answer with `ready`.
    GameStart(GameStart),
    /// Both players are ready, and the deal is fixed.
    GameBegin(GameBegin),
    /// Answer with `move`. It may repeat.
    YourTurn(YourTurn),
    /// A ply was played, by either player.
    Moved(Moved),
    /// The clocks stand still.
    Paused(Pause),
    /// The clocks run again.
    Resumed(Pause),
    /// A game is over. It may repeat.
    GameEnd(GameEnd),
    /// The tournament is over, and the server closes the connection.
    TournamentEnd(TournamentEnd),
    /// A sign of life.
    Ping,
    /// Answers a `ping`.
    Pong,
    /// Something was refused.
    Error(ErrorReply),
    /// A type that this version of the crate does not know. Ignore it.
    #[serde(other, skip_serializing)]
    Unknown,
}

impl ServerMessage {
    /// Reads one line. An unknown type of message gives [`ServerMessage::Unknown`].
    ///
    /// ```
    /// use banqi_protocol::ServerMessage;
    ///
    /// assert_eq!(ServerMessage::parse(br#"{"type":"ping"}"#)?, ServerMessage::Ping);
    /// assert_eq!(ServerMessage::parse(br#"{"type":"news"}"#)?, ServerMessage::Unknown);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the line is not JSON, or if a field of the message is missing or malformed.
    pub fn parse(line: &[u8]) -> Result<Self, DecodeError> {
        serde_json::from_slice(line).map_err(|cause| DecodeError::Malformed(cause.to_string()))
    }

    /// Appends the message to `buffer` as one line. [`ServerMessage::Unknown`] appends nothing.
    ///
    /// ```
    /// let mut line = Vec::new();
    /// banqi_protocol::ServerMessage::Pong.write_line(&mut line);
    /// assert_eq!(line, b"{\"type\":\"pong\"}\n");
    /// ```
    pub fn write_line(&self, buffer: &mut Vec<u8>) {
        match self {
            Self::Moved(moved) => write_moved(moved, buffer),
            Self::YourTurn(turn) => write_your_turn(turn, buffer),
            Self::Unknown => {}
            _ => write_line(self, buffer),
        }
    }
}

/// The answer to `hello`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Welcome {
    /// The protocol version.
    pub protocol: u32,
    /// The server's name and version.
    pub server: String,
    /// The tournament's name.
    pub tournament: String,
    /// The server writes a line at least this often. Reconnect after three are missed.
    pub heartbeat_ms: u64,
}

impl Welcome {
    /// A welcome in this crate's protocol version.
    pub const fn new(server: String, tournament: String, heartbeat_ms: u64) -> Self {
        Self {
            protocol: VERSION,
            server,
            tournament,
            heartbeat_ms,
        }
    }
}

/// The last message of a tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TournamentEnd {
    /// The final table, best first. Of a ladder it has the first ten rows, and the receiver's.
    pub standings: Vec<Standing>,
}

impl TournamentEnd {
    /// The end of a tournament with this table.
    pub const fn new(standings: Vec<Standing>) -> Self {
        Self { standings }
    }
}
