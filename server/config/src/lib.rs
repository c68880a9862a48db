//! The tournament file: TOML to checked settings, with a line and a mend for each fault.
//!
//! Start at [`TournamentFile::parse`]. This crate is internal to banqi and may change in any
//! release.

mod backslashes;
mod error;
mod file;
mod keys;
mod players;
mod section;
mod terms;
#[cfg(test)]
mod tests;

pub use error::FileError;
pub use file::{MOST_GAMES, TournamentFile};
pub use terms::{ChosenRules, MOST_NO_PROGRESS};

/// What `banqi init` writes: a commented file that runs as it is.
pub const TEMPLATE: &str = include_str!("template.toml");
