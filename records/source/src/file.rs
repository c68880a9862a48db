//! Reads the games of one file.

use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use banqi_formats::{Encoding, Format, Reader, Record};
use banqi_rules::GameId;

use crate::allowance::Allowance;
use crate::error::{FirstGameError, OpenError};
use crate::found::Found;
use crate::paths::InputFile;
use crate::producer::shows_no_records;
use crate::unpack::{Content, Unpacker, Visitor};

/// How to take the files. By default everything is told from their content.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    /// The encoding of text that has no byte-order mark.
    pub encoding: Option<Encoding>,
    /// Tells from the start of a file's text whether it holds another game than dark chess. Such a file is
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
    let allowance = &Allowance::new(most_bytes as u64);
    let mut first = FirstGame(Err(FirstGameError::Empty));
    let mut unpacker = Unpacker {
        visitor: &mut first,
        encoding: None,
        allowance,
    };
    let _ = unpacker.read(&InputFile::stdin(), &mut Cursor::new(file));
    if allowance.is_exceeded() {
        return Err(FirstGameError::TooLarge(most_bytes));
    }
    let record = first.0?;

    let mut found = Found::new(GameId(1), None, record);
    found.verify()?;
    Ok(found.record)
}

/// Looks for the first game, past the files of an archive that hold none.
struct FirstGame(Result<Record, FirstGameError>);

impl Visitor for FirstGame {
    fn plain_file(&mut self, file: &InputFile, content: Content) -> ControlFlow<()> {
        match Reader::new(content.bytes).next() {
            None => ControlFlow::Continue(()),
            Some(Err(error)) if !file.was_named && shows_no_records(&error, false) => {
                ControlFlow::Continue(())
            }
            Some(read) => {
                self.0 = read.map_err(Into::into);
                ControlFlow::Break(())
            }
        }
    }

    fn unread(&mut self, _: &InputFile, cause: OpenError) -> ControlFlow<()> {
        let goes_on = matches!(cause, OpenError::Skipped(_));
        self.0 = Err(cause.into());
        if goes_on {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn names_decoded(&mut self, _: &InputFile, _: Encoding) {}
}
