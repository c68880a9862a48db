//! What the parsers hand to the reader.

use crate::error::ReadError;
use crate::record::Record;

/// A game, and the line on which it starts.
pub(crate) struct ParsedGame {
    pub(crate) line: usize,
    pub(crate) record: Record,
}

pub(crate) type Parsed = Result<ParsedGame, ReadError>;
