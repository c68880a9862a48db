use std::io::Read;

use crate::error::{ReadError, ReadErrorKind};
use crate::lines::{Line, Lines};
use crate::record::Record;
use crate::{cdc, jsonl, platform, table};

/// How many lines of a file may come before the one that shows its format.
const SNIFFED_LINES: usize = 100;

/// A file format for records. Each holds any number of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The native `.cdc`: PGN's shape with dark chess move text. It loses nothing of a [`Record`].
    Cdc,
    /// One JSON object a line. It loses nothing.
    JsonLines,
    /// The Olympiad platform's. It keeps names, plies, times, and wins and draws.
    Platform,
    /// A game a row. It loses the engines' `info`, and tags that banqi does not write.
    Csv,
}

impl Format {
    /// What a file begins with, before its first record.
    ///
    /// ```
    /// use banqi_formats::Format;
    ///
    /// assert!(Format::Csv.header().starts_with("id,tournament,round,"));
    /// assert_eq!(Format::Cdc.header(), "");
    /// ```
    pub fn header(self) -> String {
        if self == Self::Csv {
            table::header()
        } else {
            String::new()
        }
    }

    /// One record as text. A file is its header and such texts, end to end.
    ///
    /// ```
    /// use banqi_formats::{Format, Record};
    /// use banqi_rules::Ply;
    ///
    /// let mut record = Record::default();
    /// record.plies.push("d1(g)".parse::<Ply>()?.into());
    /// assert!(Format::Cdc.write(&record).ends_with("1. d1(g) *\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(self, record: &Record) -> String {
        match self {
            Self::Cdc => cdc::write(record),
            Self::JsonLines => jsonl::write(record),
            Self::Platform => platform::write(record),
            Self::Csv => table::write(record),
        }
    }

    /// The format that a [`Reader`](crate::Reader) would find in a file that begins with `head`.
    ///
    /// ```
    /// use banqi_formats::Format;
    ///
    /// assert_eq!(Format::detect(b"1. d1(g) d3(k)"), Some(Format::Cdc));
    /// assert_eq!(Format::detect(b"1. e4 e5"), None);
    /// ```
    pub fn detect(head: &[u8]) -> Option<Self> {
        let mut lines = Lines::new(head, None);
        sniff(&mut lines).ok()?.format
    }

    fn shown_by(line: &str) -> Option<Self> {
        if jsonl::recognizes(line) {
            Some(Self::JsonLines)
        } else if platform::recognizes(line) {
            Some(Self::Platform)
        } else if table::recognizes(line) {
            Some(Self::Csv)
        } else if cdc::recognizes(line) {
            Some(Self::Cdc)
        } else {
            None
        }
    }
}

/// A file's format, and the lines that were read to find it.
pub(crate) struct Sniffed {
    pub(crate) format: Option<Format>,
    pub(crate) lines: Vec<Line>,
}

/// Reads up to the first line that shows a format.
pub(crate) fn sniff(input: &mut Lines<impl Read>) -> Result<Sniffed, ReadError> {
    let mut format = None;
    let mut lines = Vec::new();

    while format.is_none() && lines.len() < SNIFFED_LINES {
        let Some(line) = input.next()? else { break };
        if lines.is_empty() && jsonl::opens_array(&line.text) {
            return Err(ReadError {
                line: line.number,
                kind: ReadErrorKind::JsonArray,
            });
        }
        format = Format::shown_by(&line.text);
        lines.push(line);
    }
    Ok(Sniffed { format, lines })
}
