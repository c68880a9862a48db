//! Bytes to lines of text: any encoding, any line ends, bounded length.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::encoding::{self, Encoding};
use crate::error::{ReadError, ReadErrorKind};

const LONGEST_LINE: usize = 64 << 20;
/// How much of a file is looked at to tell its encoding.
const HEAD: u64 = 64 << 10;

pub(crate) struct Line {
    /// The line's number, from 1.
    pub(crate) number: usize,
    /// The line without surrounding white space.
    pub(crate) text: String,
    /// The tabs before the text, each of which ends an empty cell of a table.
    pub(crate) tabs: usize,
    /// Whether bytes that fit no encoding were replaced.
    pub(crate) garbled: bool,
}

impl Line {
    pub(crate) fn check_encoding(&self) -> Result<(), String> {
        if self.garbled {
            let cause = "the text is not UTF-8, and its encoding cannot be told; name it, or save \
                         the file as UTF-8";
            return Err(cause.into());
        }
        Ok(())
    }
}

type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

pub(crate) struct Lines<R> {
    input: BufReader<Decoded<R>>,
    /// The encoding of lines that are not UTF-8. It is guessed once, and then kept.
    fallback: Option<&'static encoding_rs::Encoding>,
    line_number: usize,
    after_carriage_return: bool,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(mut input: R, named: Option<Encoding>) -> io::Result<Self> {
        let mut head = Vec::new();
        (&mut input).take(HEAD).read_to_end(&mut head)?;
        let marked = encoding_rs::Encoding::for_bom(&head).map(|(marked, _)| marked);
        let known = marked
            .or(named.map(|named| named.0))
            .or_else(|| encoding::unmarked_utf16(&head));
        let fallback = known.map(|_| UTF_8).or_else(|| guess_from_head(&head));

        // UTF-8 is passed through, so that `next` can tell which of its lines are garbled.
        let transcoded = known.filter(|&known| known != UTF_8);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(transcoded)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(input));
        Ok(Self {
            input: BufReader::with_capacity(1 << 16, decoded),
            fallback,
            line_number: 0,
            after_carriage_return: false,
        })
    }

    /// The next line that is not blank.
    pub(crate) fn next(&mut self) -> Result<Option<Line>, ReadError> {
        loop {
            self.line_number += 1;
            let number = self.line_number;
            let bytes = self
                .read_bytes()
                .map_err(|kind| ReadError { line: number, kind })?;
            let Some(bytes) = bytes else {
                return Ok(None);
            };
            let (decoded, garbled) = self.decode(bytes);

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
                number,
                text,
                tabs,
                garbled,
            }));
        }
    }

    /// Returns the text of a line, and whether some of its bytes had to be replaced.
    fn decode(&mut self, bytes: Vec<u8>) -> (String, bool) {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => return (text, false),
            Err(not_utf8) => not_utf8.into_bytes(),
        };
        let fallback = self.fallback.get_or_insert_with(|| encoding::guess(&bytes));
        let (text, garbled) = fallback.decode_without_bom_handling(&bytes);
        (text.into_owned(), garbled)
    }

    fn read_bytes(&mut self) -> Result<Option<Vec<u8>>, ReadErrorKind> {
        let mut line = Vec::new();
        loop {
            let buffered = self.input.fill_buf()?;
            if buffered.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            // The old platform ended its lines with CR CR LF.
            if std::mem::take(&mut self.after_carriage_return)
                && let Some(rest) = [&b"\n"[..], b"\r\n"]
                    .iter()
                    .find(|rest| buffered.starts_with(rest))
            {
                self.input.consume(rest.len());
                continue;
            }

            let end = memchr::memchr2(b'\r', b'\n', buffered);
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

/// Guesses the encoding from the lines that are not UTF-8. It stops at the first `#`, since an
/// engine's output follows there in the platform's files, and may hold any bytes.
fn guess_from_head(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let whole_lines = head
        .split_inclusive(|byte| b"\r\n".contains(byte))
        .filter(|line| line.last().is_some_and(u8::is_ascii));
    let before_engine_output = whole_lines.take_while(|line| !line.starts_with(b"#"));
    let sample: Vec<u8> = before_engine_output
        .filter(|line| str::from_utf8(line).is_err())
        .flatten()
        .copied()
        .collect();
    (!sample.is_empty()).then(|| encoding::guess(&sample))
}
