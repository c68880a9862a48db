//! What a client sends.

use std::fmt;

use banqi_rules::{GameId, Info, Nonce};
use serde::Serialize;

use crate::line::{VERSION, write_line};

/// A line from a client. Read one with [`ClientMessage::parse`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Logs in.
    Hello(Hello),
    /// Answers `game_start`.
    Ready(Ready),
    /// Answers `your_turn`.
    Move(Move),
    /// Gives a game up.
    Resign(Resign),
    /// Asks for a `pong`.
    Ping,
    /// Answers a `ping`, which a client need not do.
    Pong,
}

impl ClientMessage {
    /// Appends the message to `buffer` as one line.
    ///
    /// ```
    /// use banqi_protocol::{ClientMessage, Move};
    /// use banqi_rules::GameId;
    ///
    /// let mut line = Vec::new();
    /// ClientMessage::Move(Move::new(GameId(7), 1, "d1")).write_line(&mut line);
    /// assert_eq!(line, b"{\"type\":\"move\",\"game\":7,\"ply\":1,\"move\":\"d1\"}\n");
    /// ```
    pub fn write_line(&self, buffer: &mut Vec<u8>) {
        write_line(self, buffer);
    }
}

/// The first message of a connection. Its `Debug` leaves the token out.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hello {
    /// The protocol version.
    pub protocol: u32,
    /// The player's name, as entered in the tournament.
    pub name: String,
    /// The player's token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// Needed only when the name is entered in several tournaments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<String>,
    /// Asks for the legal actions with every turn.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub legal: bool,
    /// How many games this connection plays at once; one if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_games: Option<u32>,
    /// Games that the client believes unfinished. Each gets a `game_start` or a `game_end`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<GameId>,
    /// What the client can do beyond the least, such as [`Hello::START`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// What a ladder may ask of a player that registers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub join_code: Option<String>,
    /// On a ladder, the only player to meet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    /// On a ladder, after how many games the server is to send `tournament_end`. The games in
    /// `open` and those that the player is still playing count too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop_after: Option<u32>,
}

impl Hello {
    /// The feature of playing from any position, and of knowing how an opening is dealt.
    pub const START: &str = "start";
    /// The same as [`Hello::START`], but only for positions that flips alone lead to.
    pub const START_BY_FLIPS: &str = "start_by_flips";

    /// Logs in as `name`, with no token.
    ///
    /// ```
    /// let mut hello = banqi_protocol::Hello::new("Poyo");
    /// hello.token = Some("s3cret".into());
    /// assert!(!format!("{hello:?}").contains("s3cret"));
    /// ```
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            protocol: VERSION,
            name: name.into(),
            token: None,
            tournament: None,
            legal: false,
            max_games: None,
            open: Vec::new(),
            features: Vec::new(),
            join_code: None,
            opponent: None,
            stop_after: None,
        }
    }

    /// Whether the client has listed `feature`.
    pub fn has_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|own| own == feature)
    }
}

impl fmt::Debug for Hello {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hello")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

/// The player has started up, and its clock may run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ready {
    /// The game.
    pub game: GameId,
    /// The player's share of the deal. Only a seat's first `ready` sets it.
    pub nonce: Nonce,
}

impl Ready {
    /// Ready for `game`.
    pub const fn new(game: GameId, nonce: Nonce) -> Self {
        Self { game, nonce }
    }
}

/// The player's action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The game.
    pub game: GameId,
    /// The `ply` of the `your_turn` that this answers.
    pub ply: usize,
    /// The action as text: a string that is no action is an illegal move, not a bad message.
    #[serde(rename = "move")]
    pub action: String,
    /// What the engine thinks of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<Info>,
}

impl Move {
    /// Plays `action` as ply number `ply` of `game`.
    pub fn new(game: GameId, ply: usize, action: impl Into<String>) -> Self {
        Self {
            game,
            ply,
            action: action.into(),
            info: None,
        }
    }
}

/// The player gives a game up, on turn or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resign {
    /// The game.
    pub game: GameId,
    /// Makes the reason `crash` instead of `resignation`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub crashed: bool,
    /// Makes the reason `forfeit`, if the game has not begun.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// Free text for the record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Resign {
    /// Resigns `game`.
    pub const fn new(game: GameId) -> Self {
        Self {
            game,
            crashed: false,
            forfeit: false,
            note: None,
        }
    }
}
