use std::collections::VecDeque;
use std::fmt;
use std::io::Read;

use crate::error::{ReadError, ReadErrorKind};
use crate::lines::{Line, Lines};
use crate::record::Record;
use crate::{cdc, jsonl};

/// How many lines of a file may come before the one that shows its format.
const SNIFFED_LINES: usize = 100;

/// A file format for records. Each holds any number of games and loses nothing of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The native `.cdc`: PGN's shape with dark chess move text.
    Cdc,
    /// One JSON object a line.
    JsonLines,
}

impl Format {
    /// One record as text. A file is such texts, end to end.
    pub fn write(self, record: &Record) -> String {
        match self {
            Self::Cdc => cdc::write(record),
            Self::JsonLines => jsonl::write(record),
        }
    }

    fn shown_by(line: &str) -> Option<Self> {
        if jsonl::recognizes(line) {
            Some(Self::JsonLines)
        } else {
            cdc::recognizes(line).then_some(Self::Cdc)
        }
    }
}

/// A game, and the line on which it starts.
pub(crate) type Parsed = Result<(usize, Record), ReadError>;

/// Reads records one by one from UTF-8, or from UTF-16 with a byte-order mark.
///
/// A damaged game is an `Err`, and the games after it are still read.
pub struct Reader<R> {
    lines: Lines<R>,
    format: Option<Format>,
    cdc: cdc::Parser,
    parsed: VecDeque<Parsed>,
    line: usize,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader that tells the format from the content.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            format: None,
            cdc: cdc::Parser::default(),
            parsed: VecDeque::new(),
            line: 0,
            ended: false,
        }
    }

    /// A reader for a known format.
    pub fn with_format(input: R, format: Format) -> Self {
        Self { format: Some(format), ..Self::new(input) }
    }

    /// The line on which the last record read starts.
    pub const fn line(&self) -> usize {
        self.line
    }

    fn advance(&mut self) -> Result<(), ReadError> {
        let Some(format) = self.format else { return self.sniff() };
        if let Some(line) = self.lines.next()? {
            self.parse(format, &line);
        } else {
            self.ended = true;
            self.cdc.finish(&mut self.parsed);
        }
        Ok(())
    }

    fn sniff(&mut self) -> Result<(), ReadError> {
        let mut seen = Vec::new();
        while self.format.is_none() && seen.len() < SNIFFED_LINES {
            let Some(line) = self.lines.next()? else { break };
            if seen.is_empty() && jsonl::opens_array(&line.text) {
                return Err(ReadError { line: line.number, kind: ReadErrorKind::JsonArray });
            }
            self.format = Format::shown_by(&line.text);
            seen.push(line);
        }
        match (self.format, seen.first()) {
            (Some(format), _) => seen.iter().for_each(|line| self.parse(format, line)),
            (None, None) => self.ended = true,
            (None, Some(first)) => {
                return Err(ReadError { line: first.number, kind: ReadErrorKind::UnknownFormat });
            }
        }
        Ok(())
    }

    fn parse(&mut self, format: Format, line: &Line) {
        match format {
            Format::Cdc => self.cdc.feed(line, &mut self.parsed),
            Format::JsonLines => self.parsed.push_back(jsonl::read(line)),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parsed.is_empty() && !self.ended {
            if let Err(fatal) = self.advance() {
                self.ended = true;
                return Some(Err(fatal));
            }
        }
        Some(self.parsed.pop_front()?.map(|(line, record)| {
            self.line = line;
            record
        }))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("format", &self.format).finish_non_exhaustive()
    }
}
