use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::encoding::Encoding;
use crate::error::{ReadError, ReadErrorKind};
use crate::format::{Format, Sniffed, sniff};
use crate::lines::{Line, Lines};
use crate::parsed::Parsed;
use crate::record::Record;
use crate::{cdc, jsonl, platform, table};

/// Reads records one by one.
///
/// The encoding is that of a byte-order mark, or else UTF-8, or else a guess that favours Big5 and
/// GBK. A damaged game is an `Err`, and the games after it are still read.
pub struct Reader<R> {
    /// The input, until the first record is asked for.
    input: Option<R>,
    /// The input and its parser, from then until reading ends.
    open: Option<(Lines<R>, Parser)>,
    format: Option<Format>,
    encoding: Option<Encoding>,
    path: Option<PathBuf>,
    parsed: VecDeque<Parsed>,
    line: usize,
}

enum Parser {
    Cdc(Box<cdc::Parser>),
    JsonLines,
    Platform(Box<platform::Parser>),
    Table(table::Parser),
}

impl<R: Read> Reader<R> {
    /// A reader that tells the format from the content.
    ///
    /// ```
    /// let text = "1. d1(g) d3(k) 1-0\n\n1. d9(g) 0-1\n\n1. a1(K) *\n";
    /// let games: Vec<_> = banqi_formats::Reader::new(text.as_bytes()).collect();
    /// assert!(matches!(&games[..], [Ok(_), Err(damage), Ok(_)] if damage.line == 3));
    /// ```
    pub fn new(input: R) -> Self {
        Self {
            input: Some(input),
            open: None,
            format: None,
            encoding: None,
            path: None,
            parsed: VecDeque::new(),
            line: 0,
        }
    }

    /// A reader for a known format.
    ///
    /// ```
    /// use banqi_formats::{Format, Reader};
    ///
    /// let text = "first,plies\nPoyo,d1(g) d3(k)\n";
    /// let record = Reader::with_format(text.as_bytes(), Format::Csv).next().unwrap()?;
    /// assert_eq!(record.players.first.as_deref(), Some("Poyo"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_format(input: R, format: Format) -> Self {
        Self {
            format: Some(format),
            ..Self::new(input)
        }
    }

    /// Reads text that has no byte-order mark in this encoding, instead of guessing.
    ///
    /// ```
    /// use banqi_formats::{Encoding, Reader};
    ///
    /// let gbk: Encoding = "gbk".parse()?;
    /// let record = Reader::new(&b"[First \"\xb0\xb5\"]"[..]).encoding(gbk).next().unwrap()?;
    /// assert_eq!(record.players.first.as_deref(), Some("暗"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self {
            encoding: encoding.into(),
            ..self
        }
    }

    /// Says where the input is from. A game of the platform's takes its source, its tournament and
    /// perhaps its reason from the path.
    #[must_use]
    pub fn path(self, path: impl Into<PathBuf>) -> Self {
        Self {
            path: Some(path.into()),
            ..self
        }
    }

    /// The line on which the last record read starts.
    pub const fn line(&self) -> usize {
        self.line
    }

    fn start(&mut self, input: R) -> Result<(), ReadError> {
        let mut lines = Lines::new(input, self.encoding).map_err(|cause| ReadError {
            line: 1,
            kind: cause.into(),
        })?;

        let sniffed = match self.format {
            Some(format) => Sniffed {
                format: Some(format),
                lines: Vec::new(),
            },
            None => sniff(&mut lines)?,
        };
        let Some(format) = sniffed.format else {
            return match sniffed.lines.first() {
                Some(first) => Err(ReadError {
                    line: first.number,
                    kind: ReadErrorKind::UnknownFormat,
                }),
                None => Ok(()),
            };
        };

        // What stands above the first game of JSON Lines is a title.
        let is_title = |line: &&Line| format == Format::JsonLines && !line.text.contains('{');
        let mut parser = Parser::new(format, self.path.as_deref());
        for line in sniffed.lines.iter().skip_while(is_title) {
            parser.feed(line, &mut self.parsed);
        }

        self.open = Some((lines, parser));
        Ok(())
    }

    /// Reads one more line, which may complete any number of games.
    fn advance(&mut self) -> Result<(), ReadError> {
        if let Some(input) = self.input.take() {
            return self.start(input);
        }

        let Some((lines, parser)) = &mut self.open else {
            return Ok(());
        };
        let is_done = matches!(parser, Parser::Platform(platform) if platform.is_done);
        let line = if is_done { None } else { lines.next()? };
        if let Some(line) = line {
            parser.feed(&line, &mut self.parsed);
        } else {
            parser.finish(&mut self.parsed);
            self.open = None;
        }
        Ok(())
    }
}

impl Parser {
    fn new(format: Format, path: Option<&Path>) -> Self {
        match format {
            Format::Cdc => Self::Cdc(Box::default()),
            Format::JsonLines => Self::JsonLines,
            Format::Platform => Self::Platform(Box::new(platform::Parser::new(path))),
            Format::Csv => Self::Table(table::Parser::default()),
        }
    }
    fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        match self {
            Self::Cdc(parser) => parser.feed(line, parsed),
            Self::JsonLines => parsed.push_back(jsonl::read(line)),
            Self::Platform(parser) => parser.feed(line, parsed),
            Self::Table(parser) => parser.feed(line, parsed),
        }
    }

    fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        match self {
            Self::Cdc(parser) => parser.finish(parsed),
            Self::JsonLines => {}
            Self::Platform(parser) => parser.finish(parsed),
            Self::Table(parser) => parser.finish(parsed),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parsed.is_empty() && (self.input.is_some() || self.open.is_some()) {
            if let Err(fatal) = self.advance() {
                self.open = None;
                return Some(Err(fatal));
            }
        }

        let parsed = self.parsed.pop_front()?;
        Some(parsed.map(|game| {
            self.line = game.line;
            game.record
        }))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}
