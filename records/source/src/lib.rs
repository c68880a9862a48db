//! Where games come from, and which of them are wanted.
//!
//! - [`Files`] reads files and folders, and [`read_in_memory`] reads an upload. Both unpack
//!   archives, decode the text and verify each game in the same way.
//! - [`GameQuery`] chooses games. The store turns the same query into SQL.
//! - [`FinishedOnce`] and [`EachOnce`] leave out the copies of a game.
//! - A hosted game has a [`Uid`], by which a [`History`] brings its exports together.
//!
//! This crate is internal to banqi and may change in any release.

mod allowance;
mod copies;
mod decompress;
mod error;
mod files;
mod found;
mod history;
mod in_memory;
mod missing_uids;
mod notes;
mod options;
mod other_file;
mod paths;
mod producer;
mod query;
mod signature;
mod skip;
mod spellings;
#[cfg(test)]
mod tests;
mod time_span;
mod uid;
mod unpack;

pub use copies::{EachOnce, FinishedOnce, StaleCopy, Tables};
pub use error::{FileError, ListError, OpenError, TooLarge};
pub use files::Files;
pub use found::{Found, Origin};
pub use history::{Contradiction, History, Identity};
pub use in_memory::read_in_memory;
pub use missing_uids::MissingUids;
pub use notes::{Note, Notes};
pub use options::ReadOptions;
pub use other_file::OtherFile;
pub use paths::InputFile;
pub use producer::Item;
pub use query::{GameQuery, PlayerOutcome, Stage, unicode_forms};
pub use skip::Skip;
pub use time_span::{TimeSpan, TimeSpanError};
pub use uid::{ABSENT_SUCCESSOR, PlaceKey, UID_TAG, Uid};
