//! The database: tournaments, their schedules and every game, in SQLite or PostgreSQL.
//!
//! Start at [`Store`]. Each query is written once for both databases. The modules form layers,
//! from the lowest:
//!
//! - `db` runs SQL on either database.
//! - `tables` has a file for each table's queries.
//! - `records` reads and searches games as the public may see them.
//! - `entry`, `journal`, `answer`, `folding` and `staging` are how a server writes while it hosts games.
//! - `sharing` is how the workers of a shared match write.
//! - `monitor` and `health` notice and report what keeps it from hosting. [`Fault::kind`] says
//!   what is done about each fault.
//!
//! This crate is internal to banqi and may change in any release.

mod answer;
mod batching;
mod copy;
mod db;
mod entry;
mod error;
mod folding;
mod health;
mod import;
mod journal;
mod location;
mod monitor;
mod open;
mod pace;
mod records;
mod rescue;
mod sharing;
mod staging;
mod store;
mod tables;
#[cfg(test)]
mod tests;

pub use answer::Listener;
pub use db::Access;
pub use entry::Entry;
pub use error::{Fault, FaultKind, Rescue, StoreError};
pub use health::Reporter;
pub use import::{Imported, Importer};
pub use journal::Journal;
pub use location::Location;
pub use records::{Ending, Names, PlayerResults, RecordCursor, Records, Stamp};
pub use sharing::{Work, Worker};
pub use staging::TournamentWriter;
pub use store::Store;
pub use tables::acts::{Acts, StoredAct};
pub use tables::annotations::Annotations;
pub use tables::counters::{Counter, Counters};
pub use tables::games::Games;
pub use tables::leases::{Claim, LeaseHolders, Leases};
pub use tables::schedule_pages::SchedulePages;
pub use tables::tournaments::Tournaments;
