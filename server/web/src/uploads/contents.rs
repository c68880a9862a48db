//! What an upload holds, as the commands would read it.

use std::ops::Range;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_source::{FileError, Found, TooLarge, read_in_memory};

use super::Upload;
use crate::pages::GameSummary;

pub(crate) const GAMES_PER_PAGE: usize = 500;
/// A small archive can unpack to any size.
const MOST_UNPACKED_BYTES: usize = 16 << 20;
const MOST_FAULTS: usize = 20;

/// Which of a file's sound games to keep, by their places from 1.
pub(crate) struct Wanted {
    pub(crate) whole: usize,
    pub(crate) listed: Range<usize>,
}

pub(crate) struct ListedGame {
    /// Its place among the sound games, from 1.
    pub(crate) place: usize,
    /// The number that the commands give it.
    pub(crate) id: GameId,
    pub(crate) summary: GameSummary,
}

#[derive(Default)]
pub(crate) struct Contents {
    /// How many sound games there are.
    pub(crate) games: usize,
    pub(crate) whole: Option<Record>,
    pub(crate) listed: Vec<ListedGame>,
    /// How many games or files cannot be used.
    pub(crate) faulty: usize,
    /// What is wrong with the first of those.
    pub(crate) faults: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl Contents {
    pub(crate) fn read(upload: &Upload, wanted: &Wanted) -> Result<Self, TooLarge> {
        let name = upload.file_name.as_deref().unwrap_or("text");
        let mut contents = Self::default();
        let add = |read: Result<Found, FileError>| match read {
            Err(cause) => contents.add_fault(cause.to_string()),
            Ok(found) => match found.known_fault() {
                Some(cause) => contents.add_fault(format!("{}: {cause}", found.label())),
                None => contents.add_game(found, wanted),
            },
        };
        let notes = read_in_memory(
            name,
            &upload.bytes,
            upload.encoding,
            MOST_UNPACKED_BYTES,
            add,
        )?;
        Ok(Self { notes, ..contents })
    }

    fn add_game(&mut self, Found { id, record, .. }: Found, wanted: &Wanted) {
        self.games += 1;
        if wanted.listed.contains(&self.games) {
            self.listed.push(ListedGame {
                place: self.games,
                id,
                summary: GameSummary::of(&record),
            });
        }
        if self.games == wanted.whole {
            self.whole = Some(record);
        }
    }

    fn add_fault(&mut self, fault: String) {
        self.faulty += 1;
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(fault);
        }
    }
}
