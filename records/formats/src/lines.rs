//! Bytes to lines of text: byte-order marks, any line ends, bounded length.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{ReadError, ReadErrorKind};

const LONGEST_LINE: usize = 64 << 20;

pub(crate) struct Line {
    /// From 1.
    pub(crate) number: usize,
    /// Without surrounding white space.
    pub(crate) text: String,
    /// Whether bytes that are not UTF-8 were replaced.
    pub(crate) garbled: bool,
}

impl Line {
    pub(crate) fn check_encoding(&self) -> Result<(), String> {
        if self.garbled {
            return Err("the text is not UTF-8; save the file as UTF-8".into());
        }
        Ok(())
    }
}

pub(crate) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    read: usize,
    after_carriage_return: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: BufReader::new(decoded), read: 0, after_carriage_return: false }
    }

    /// The next line that is not blank.
    pub(crate) fn next(&mut self) -> Result<Option<Line>, ReadError> {
        loop {
            self.read += 1;
            let number = self.read;
            let Some(bytes) = self.read_bytes().map_err(|kind| ReadError { line: number, kind })?
            else {
                return Ok(None);
            };
            let decoded = String::from_utf8_lossy(&bytes);
            // Files joined end to end have marks in the middle, and DOS ends one with Ctrl-Z.
            let text =
                decoded.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c));
            if !text.is_empty() {
                let garbled = matches!(decoded, Cow::Owned(_));
                return Ok(Some(Line { number, text: text.to_owned(), garbled }));
            }
        }
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, ReadErrorKind> {
        let mut line = Vec::new();
        loop {
            let buffered = self.input.fill_buf()?;
            if buffered.is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
            if std::mem::take(&mut self.after_carriage_return) && buffered[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffered.iter().position(|byte| b"\r\n".contains(byte));
            let taken = end.unwrap_or(buffered.len());
            line.extend_from_slice(&buffered[..taken]);
            self.after_carriage_return = buffered.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));
            if line.len() > LONGEST_LINE {
                return Err(ReadErrorKind::LineTooLong(LONGEST_LINE));
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}
