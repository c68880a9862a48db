//! Text to lines: any line ends, bounded length.

use std::io::{BufRead, Read};

use crate::decoder::Decoder;
use crate::encoding::Encoding;
use crate::error::{ReadError, ReadErrorKind};
use crate::limits::MOST_BYTES;

pub(crate) const GARBLED: &str = "the text is not UTF-8 throughout, nor in one other encoding; name \
                                  its encoding, or save the file as UTF-8";

pub(crate) struct Line {
    /// The line's number, from 1.
    pub(crate) number: usize,
    /// The line without surrounding white space.
    pub(crate) text: String,
    /// The tabs before the text, each of which ends an empty cell of a table.
    pub(crate) tabs: usize,
    /// Whether bytes that do not fit the encoding were replaced with U+FFFD.
    pub(crate) garbled: bool,
}

impl Line {
    pub(crate) fn check_encoding(&self) -> Result<(), String> {
        if self.garbled {
            return Err(GARBLED.into());
        }
        Ok(())
    }

    /// Whether this is what stands around a text that was copied from Markdown.
    pub(crate) fn is_code_fence(&self) -> bool {
        let language = self.text.strip_prefix("```");
        language.is_some_and(|name| name.chars().all(char::is_alphanumeric))
    }
}

pub(crate) struct Lines<R> {
    input: Decoder<R>,
    line_number: usize,
    after_carriage_return: bool,
    /// The bytes that have been read since the last game ended.
    game_bytes: usize,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(input: R, named: Option<Encoding>) -> Self {
        Self {
            input: Decoder::new(input, named),
            line_number: 0,
            after_carriage_return: false,
            game_bytes: 0,
        }
    }

    pub(crate) const fn encoding_taken(&self) -> Option<Encoding> {
        self.input.taken()
    }

    /// Starts the count towards [`MOST_BYTES`] anew.
    pub(crate) const fn end_game(&mut self) {
        self.game_bytes = 0;
    }

    /// The next line that is not blank.
    pub(crate) fn next(&mut self) -> Result<Option<Line>, ReadError> {
        loop {
            let bytes = self.read_bytes().map_err(|kind| ReadError {
                line: self.line_number,
                kind,
            })?;
            let Some(bytes) = bytes else {
                return Ok(None);
            };
            let (decoded, garbled) = match String::from_utf8(bytes) {
                Ok(text) => (text, false),
                Err(text) => (String::from_utf8_lossy(text.as_bytes()).into_owned(), true),
            };

            // Files joined end to end have marks in the middle, and DOS ends one with Ctrl-Z.
            let text =
                decoded.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c));
            if text.is_empty() {
                continue;
            }

            let tabs = decoded.len() - decoded.trim_start_matches('\t').len();
            // Most lines need no trimming, and so no copy.
            let text = if text.len() == decoded.len() {
                decoded
            } else {
                text.to_owned()
            };
            return Ok(Some(Line {
                number: self.line_number,
                text,
                tabs,
                garbled,
            }));
        }
    }

    /// Skips lines that may be any bytes, and so have no say in the encoding, up to the first that
    /// `is_wanted`. Returns its number, if it comes within [`MOST_BYTES`].
    pub(crate) fn skip_to(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        self.input.declare(Some(Encoding(encoding_rs::UTF_8)));
        while let Ok(Some(line)) = self.read_bytes() {
            if str::from_utf8(&line).is_ok_and(&is_wanted) {
                return Some(self.line_number);
            }
        }
        None
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, ReadErrorKind> {
        self.line_number += 1;
        let mut line = Vec::new();
        loop {
            let buffered = self.input.fill_buf()?;
            if buffered.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            // The old platform ended its lines with CR CR LF.
            if std::mem::take(&mut self.after_carriage_return)
                && let [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] = buffered
            {
                let length = buffered.len() - rest.len();
                self.input.consume(length);
                continue;
            }

            let end = memchr::memchr2(b'\r', b'\n', buffered);
            let taken = end.unwrap_or(buffered.len());
            if line.len() + taken > MOST_BYTES {
                return Err(ReadErrorKind::LineTooLong(MOST_BYTES));
            }
            line.extend_from_slice(&buffered[..taken]);
            self.after_carriage_return = buffered.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));

            if end.is_some() {
                if self.game_bytes + line.len() > MOST_BYTES {
                    return Err(ReadErrorKind::GameTooLong(MOST_BYTES));
                }
                self.game_bytes += line.len() + 1;
                return Ok(Some(line));
            }
        }
    }
}
