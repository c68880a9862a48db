//! The tournament file: TOML to checked settings, with a line and a mend for each fault.
//!
//! This crate is internal to banqi and may change in any release.

mod players;
mod section;
mod settings;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use banqi_bots::BotSpec;
use banqi_bridge::Protocol;
use banqi_tournament::{Definition, Hosting};

pub use settings::{MOST_GAMES, MOST_NO_PROGRESS};

/// What `banqi init` writes: a commented file that runs as it is.
pub const TEMPLATE: &str = include_str!("template.toml");

#[derive(Debug, PartialEq)]
pub struct TournamentFile {
    pub definition: Definition,
    /// One for each of the definition's entrants.
    pub players: Vec<Player>,
    pub hosting: Hosting,
    pub chosen: ChosenRules,
}

/// Which draw rules were set, rather than left to their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ChosenRules {
    pub no_progress: bool,
    pub repetition: bool,
}

/// How an entrant comes to the board.
#[derive(Debug, PartialEq)]
pub enum Player {
    Bot(BotSpec),
    /// Its paths are relative to the file.
    Engine {
        protocol: Protocol,
        command: Vec<String>,
        dir: Option<PathBuf>,
        line: usize,
    },
    Remote {
        line: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct FileError {
    pub line: usize,
    pub message: String,
}

impl TournamentFile {
    /// Reads UTF-8, or UTF-16 with a byte-order mark as PowerShell writes it.
    pub fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if is_garbled {
            let line = section::line_at(&text, text.find('\u{fffd}').unwrap_or(0));
            let message = "the text is not UTF-8; save the file as UTF-8".into();
            return Err(FileError { line, message });
        }
        settings::read(&section::Document::parse(&text)?.root())
    }
}
