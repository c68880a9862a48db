//! What the parsers hand to the reader.

use std::borrow::Cow;

use crate::error::{ReadError, shortened};
use crate::limits;
use crate::name::normal_name;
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
        let damaged = |cause| ReadError::damaged(self.line, cause);
        limits::check(record).map_err(damaged)?;

        let names = [
            record.tournament.as_mut(),
            record.players.first.as_mut(),
            record.players.second.as_mut(),
            record.tags.get_mut("Bye"),
        ];
        for name in names.into_iter().flatten() {
            if let Cow::Owned(normal) = normal_name(name) {
                *name = normal;
            }
        }

        // A few characters are longer once composed.
        limits::check(record).map_err(damaged)?;

        self.warnings = self.warnings.into_iter().map(shortened).collect();
        Ok(self)
    }
}
