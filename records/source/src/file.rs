//! Reads the games of one file.

use std::io::{Cursor, Read};

use banqi_formats::{Encoding, Format, Reader, Record};
use banqi_rules::GameId;

use crate::error::FirstGameError;
use crate::found::Found;
use crate::unpack::unpack;

/// How to take the files. By default everything is told from their content.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    /// The encoding of text that has no byte-order mark.
    pub encoding: Option<Encoding>,
    /// Tells from a file's start whether it holds another game than dark chess. Such a file is
    /// handed over unread.
    pub is_other_game: Option<fn(&[u8]) -> bool>,
}

impl ReadOptions {
    pub(crate) fn reader<R: Read>(self, text: R) -> Reader<R> {
        let reader = match self.format {
            Some(format) => Reader::with_format(text, format),
            None => Reader::new(text),
        };
        reader.encoding(self.encoding)
    }
}

/// Reads and verifies the first game of a file that is already in memory, such as an upload.
///
/// # Errors
/// Fails if the file has no sound first game, or if it takes `most_bytes` of unpacked text to tell.
pub fn first_game(file: Vec<u8>, most_bytes: usize) -> Result<Record, FirstGameError> {
    let content = unpack(Cursor::new(file))?;
    let mut text = content.bytes.take(most_bytes as u64);
    let first = ReadOptions::default().reader(&mut text).next();
    if text.limit() == 0 {
        return Err(FirstGameError::TooLarge(most_bytes));
    }
    let record = first.ok_or(FirstGameError::Empty)??;

    let mut found = Found::new(GameId(1), None, record);
    found.verify()?;
    Ok(found.record)
}
