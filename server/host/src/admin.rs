//! What an organizer may ask and is told. These are the JSON bodies of the admin routes.

use std::net::SocketAddr;

use banqi_rules::{GameId, GameResult};
use banqi_store::StoreError;
use banqi_tournament::{Profile, TokenHash};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "act", rename_all = "snake_case")]
pub enum Act {
    Start,
    Pause,
    Resume,
    /// Enters a remote player, or takes a withdrawn one back.
    Add {
        player: String,
        token_sha256: TokenHash,
        #[serde(flatten)]
        profile: Profile,
    },
    Withdraw {
        player: String,
    },
    Token {
        player: String,
        token_sha256: TokenHash,
    },
    Adjudicate {
        game: GameId,
        result: GameResult,
    },
    Replay {
        game: GameId,
    },
    ReplayForfeits {
        player: String,
    },
    Playoff {
        /// With none, those who are level with the leader.
        #[serde(default)]
        players: Vec<String>,
        clock: String,
        cycles: Option<u32>,
    },
}

impl Act {
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Add { .. } => "add",
            Self::Withdraw { .. } => "withdraw",
            Self::Token { .. } => "token",
            Self::Adjudicate { .. } => "adjudicate",
            Self::Replay { .. } => "replay",
            Self::ReplayForfeits { .. } => "replay_forfeits",
            Self::Playoff { .. } => "playoff",
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AdminError {
    /// There is no such tournament, player or game.
    #[error("{0}")]
    Unknown(String),
    /// It cannot be done as things stand.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Unavailable(String),
}

impl From<StoreError> for AdminError {
    fn from(error: StoreError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub tournament: String,
    pub state: State,
    pub games_ended: usize,
    pub games_left: usize,
    /// When an absent player next forfeits, or play starts without it.
    pub no_show_in_ms: Option<u64>,
    pub players: Vec<PlayerStatus>,
    pub playing: Vec<OpenGame>,
    /// The first few of the schedule.
    pub next: Vec<WaitingGame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// For the organizer's start.
    Held,
    /// For its players.
    Waiting,
    Playing,
    Paused,
    Finished,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: String,
    /// `None` while it is not connected.
    pub address: Option<SocketAddr>,
    pub games_open: usize,
    pub withdrawn: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenGame {
    pub id: GameId,
    pub round: u32,
    pub first: String,
    pub second: String,
    pub plies: usize,
    pub clock: banqi_protocol::Clock,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WaitingGame {
    pub id: GameId,
    pub round: u32,
    pub first: String,
    pub second: String,
    /// Those of the two who are not connected.
    pub absent: Vec<String>,
    /// Those who are playing as many games as they can.
    pub busy: Vec<String>,
}
