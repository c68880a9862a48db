//! Hosts tournaments: it gives the state machines of `banqi-tournament` their sockets, their
//! database and their time.
//!
//! - `net` has a task for each connection, which logs a player in and stamps its lines.
//! - `game` has a task for each open game, around its referee.
//! - `tournament` has a task for each tournament, which decides, commits, applies, and carries out
//!   the effects.
//!
//! This crate is internal to banqi and may change in any release.

pub mod admin;
mod answer;
mod clock;
mod context;
mod error;
mod game;
mod health;
mod listed_games;
mod lock;
mod mailbox;
mod metrics;
mod net;
mod server;
mod standings_reply;
#[cfg(test)]
mod tests;
mod tournament;
mod wire;

pub use error::HostError;
pub use game::live::LiveGame;
pub use health::Health;
pub use net::in_process::Channels;
pub use net::limiter::Ticket;
pub use net::listener::{Incoming, Listener, Stream, raise_file_limit};
pub use net::tls::{Tls, TlsError};
pub use server::Server;
pub use standings_reply::StandingsReply;
pub use tournament::{
    AtTheEnd, EngineUsage, Event, LadderStatus, LocalPlayers, PreparedTournament, PreparedWorker,
    Setup, TournamentHandle,
};
