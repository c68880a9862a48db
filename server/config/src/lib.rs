//! The tournament file, and the rosters and openings that it names: from text to checked settings,
//! with a line and a mend for each fault.
//!
//! Start at [`TournamentFile::parse`]. This crate is internal to banqi and may change in any
//! release.

mod backslashes;
mod error;
mod file;
mod keys;
mod ladder;
mod openings;
mod players;
mod roster;
mod section;
mod spreadsheet;
mod terms;
#[cfg(test)]
mod tests;
mod text_file;
mod token;

pub use error::{FileError, Place};
pub use file::{MOST_GAMES, TournamentFile};
pub use openings::{Problem, game_after, read_openings, read_suite};
pub use terms::{ChosenRules, MOST_NO_PROGRESS};
pub use text_file::{TextFile, TextFileError};
pub use token::new_token;

/// What `banqi init` writes: a commented file that runs as it is.
pub const TEMPLATE: &str = include_str!("template.toml");
