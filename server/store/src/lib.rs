//! The database: tournaments, their schedules and every game, in SQLite or PostgreSQL.
//!
//! Each query is written once. This crate is internal to banqi and may change in any release.

mod acts;
mod annotations;
mod columns;
mod copy;
mod entry;
mod error;
mod import;
mod journal;
mod lease;
mod location;
mod open;
mod plies;
mod postgres;
mod records;
mod search;
mod sql;
mod sqlite;
#[cfg(test)]
mod tests;
mod tournaments;

pub use acts::StoredAct;
pub use entry::Entry;
pub use error::{Fault, StoreError};
pub use import::Imported;
pub use journal::Journal;
pub use lease::{Claim, Leases};
pub use location::Location;
pub use open::{Access, Store};
pub use records::{Records, Scope};
pub use search::{PlayerResults, Search, Stamp};
pub use tournaments::{Counter, GameState, Planned, Scheduled, StoredTournament, TournamentId};
