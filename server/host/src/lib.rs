//! Hosts tournaments: a task for each connection, one for each game, and for each tournament a
//! lobby between them.
//!
//! This crate is internal to banqi and may change in any release.

pub mod admin;
mod allowance;
mod connection;
mod context;
mod crowd;
mod door;
mod elsewhere;
mod error;
mod gate;
mod link;
mod live;
mod load;
mod lobby;
mod metrics;
mod outbox;
mod pace;
mod planning;
mod server;
mod table;
mod table_json;
#[cfg(test)]
mod tests;
mod tls;
mod tournament;
mod wire;

pub use crowd::Ticket;
pub use error::HostError;
pub use gate::{Gate, Stream, Visitor, raise_file_limit};
pub use live::LiveGame;
pub use load::check_unchanged;
pub use server::Server;
pub use table_json::TableJson;
pub use tls::{Tls, TlsError};
pub use tournament::{AtTheEnd, Event, Handle, Host, Setup};

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

fn real_now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// No lock here is held across a step that could leave its value half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
