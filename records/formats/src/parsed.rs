//! What the parsers hand to the reader.

use unicode_normalization::UnicodeNormalization;

use crate::error::{ReadError, shortened};
use crate::limits;
use crate::record::Record;

/// A game, and the line on which it starts.
pub(crate) struct ParsedGame {
    pub(crate) line: usize,
    pub(crate) record: Record,
    /// What in the game's text was not understood, though the game could be read.
    pub(crate) warnings: Vec<String>,
}

pub(crate) type Parsed = Result<ParsedGame, ReadError>;

impl ParsedGame {
    /// Does what is the same for every format: gives each name one Unicode form, and checks the
    /// limits.
    pub(crate) fn completed(mut self) -> Parsed {
        let record = &mut self.record;
        let names = [
            record.tournament.as_mut(),
            record.players.first.as_mut(),
            record.players.second.as_mut(),
            record.tags.get_mut("Bye"),
        ];
        for name in names.into_iter().flatten() {
            if !name.is_ascii() {
                *name = name.nfc().collect();
            }
        }

        limits::check(record).map_err(|cause| ReadError::damaged(self.line, cause))?;
        self.warnings = self.warnings.into_iter().map(shortened).collect();
        Ok(self)
    }
}
