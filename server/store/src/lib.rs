//! The database: tournaments, their schedules and every game.
//!
//! Only `open` and `error` know that it is SQLite; every query is SQL that PostgreSQL takes too.
//! This crate is internal to banqi and may change in any release.

mod columns;
mod error;
mod import;
mod journal;
mod open;
mod records;
#[cfg(test)]
mod tests;
mod tournaments;

pub use error::{Fault, StoreError};
pub use import::Imported;
pub use journal::{Entry, Journal};
pub use open::{Access, Store};
pub use records::{Records, Scope};
pub use tournaments::{GameState, Planned, Scheduled, StoredTournament, TournamentId};
