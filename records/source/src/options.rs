//! How a file is to be read.

use std::io::Read;

use banqi_formats::{Encoding, Format, Reader};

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
