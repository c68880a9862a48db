use crate::lines::Lines;
use crate::record::Record;
use crate::{cdc, jsonl, platform, reader, table};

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
    pub fn header(self) -> String {
        if self == Self::Csv {
            table::header()
        } else {
            String::new()
        }
    }

    /// One record as text. A file is its header and such texts, end to end.
    pub fn write(self, record: &Record) -> String {
        match self {
            Self::Cdc => cdc::write(record),
            Self::JsonLines => jsonl::write(record),
            Self::Platform => platform::write(record),
            Self::Csv => table::write(record),
        }
    }

    /// The format that a [`Reader`](crate::Reader) would find in a file that begins with `head`.
    pub fn detect(head: &[u8]) -> Option<Self> {
        reader::sniff(&mut Lines::new(head, None).ok()?).ok()?.0
    }

    pub(crate) fn shown_by(line: &str) -> Option<Self> {
        type Sign = fn(&str) -> bool;
        let signs: [(Self, Sign); 4] = [
            (Self::JsonLines, jsonl::recognizes),
            (Self::Platform, platform::recognizes),
            (Self::Csv, table::recognizes),
            (Self::Cdc, cdc::recognizes),
        ];
        signs
            .into_iter()
            .find(|(_, shows)| shows(line))
            .map(|(format, _)| format)
    }
}
