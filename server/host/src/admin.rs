//! What an organizer is told. These are the JSON replies of the admin routes.

use std::net::SocketAddr;

use banqi_rules::GameId;
use banqi_store::{Fault, StoreError};
use banqi_tournament::Refusal;
use serde::{Deserialize, Serialize};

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

impl AdminError {
    /// The answer to a request that comes while the database is failing.
    pub(crate) fn not_attempted(fault: &Fault) -> Self {
        Self::Unavailable(format!(
            "the database is failing ({fault}), so nothing was changed; try again once it is back"
        ))
    }
}

impl From<Refusal> for AdminError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unknown(what) => Self::Unknown(what),
            other => Self::Refused(other.to_string()),
        }
    }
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
    /// Why the tournament has been set aside, if its state is `failed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub games_ended: usize,
    /// Of a format without an end, these are only the open games.
    pub games_left: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub endless: bool,
    /// When an absent player next forfeits, or play starts without it.
    pub no_show_in_ms: Option<u64>,
    pub players: Vec<PlayerStatus>,
    pub playing: Vec<OpenGame>,
    /// The first few of the games that are still to start.
    pub next: Vec<WaitingGame>,
}

impl Status {
    /// The status of a tournament that has been set aside. Nothing else is known of it.
    pub(crate) fn of_failed(tournament: &str, cause: &str) -> Self {
        Self {
            tournament: tournament.into(),
            state: State::Failed,
            error: Some(cause.into()),
            games_ended: 0,
            games_left: 0,
            endless: false,
            no_show_in_ms: None,
            players: Vec::new(),
            playing: Vec::new(),
            next: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It waits for the organizer's start.
    Held,
    /// It waits for its players.
    Waiting,
    Playing,
    Paused,
    /// The open games go on, and no other starts.
    Draining,
    Finished,
    /// It has been set aside, so that the other tournaments can go on.
    Failed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: String,
    /// This is `None` while the player is not connected.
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
    /// The players who are not connected.
    pub absent: Vec<String>,
    /// The players who are playing as many games as they can.
    pub busy: Vec<String>,
}
