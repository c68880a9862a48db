use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::encoding::Encoding;
use crate::error::{ReadError, ReadErrorKind};
use crate::format::{Format, Sniffed, sniff};
use crate::lines::{Line, Lines};
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;
use crate::{cdc, jsonl, platform, table};

/// Reads records one by one.
///
/// A [`Decoder`](crate::Decoder) chooses the encoding. Names come out in Unicode's composed form,
/// NFC. A damaged game is an `Err`, and the games after it are still read.
pub struct Reader<R> {
    /// The input, until the first record is asked for.
    input: Option<R>,
    /// The input, from then on.
    lines: Option<Lines<R>>,
    /// It is there from when the format is known until reading ends.
    parser: Option<Parser>,
    /// Lines that the parser has yet to read, and how much of the first it has read.
    waiting: VecDeque<Line>,
    read_of_first: usize,
    format: Option<Format>,
    encoding: Option<Encoding>,
    path: Option<PathBuf>,
    parsed: VecDeque<Parsed>,
    line: usize,
    warnings: Vec<String>,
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
            lines: None,
            parser: None,
            waiting: VecDeque::new(),
            read_of_first: 0,
            format: None,
            encoding: None,
            path: None,
            parsed: VecDeque::new(),
            line: 0,
            warnings: Vec::new(),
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

    /// Reads text that has no byte-order mark in this encoding, instead of detecting one.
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

    /// What was not understood in the last record read, such as a date whose day and month cannot
    /// be told apart.
    ///
    /// ```
    /// let mut reader = banqi_formats::Reader::new(&b"date,plies\n3/4/2026,d1(g)"[..]);
    /// assert_eq!(reader.next().unwrap()?.started, None);
    /// assert!(reader.warnings()[0].contains("`3/4/2026` could be"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The encoding of the text so far, unless it is UTF-8 or the one that was named.
    pub fn encoding_taken(&self) -> Option<Encoding> {
        self.lines.as_ref()?.encoding_taken()
    }

    fn start(&mut self, input: R) -> Result<(), ReadError> {
        let lines = self.lines.insert(Lines::new(input, self.encoding));
        let sniffed = match self.format {
            Some(format) => Sniffed {
                format: Some(format),
                lines: Vec::new(),
            },
            None => sniff(lines)?,
        };
        let Some(format) = sniffed.format else {
            let has_nul = sniffed.lines.iter().any(|line| line.text.contains('\0'));
            let kind = if has_nul {
                ReadErrorKind::NotText
            } else {
                ReadErrorKind::UnknownFormat
            };
            return match sniffed.lines.first() {
                Some(first) => Err(ReadError {
                    line: first.number,
                    kind,
                }),
                None => Ok(()),
            };
        };

        // What stands above the first game of JSON Lines is a title.
        let is_title = |line: &Line| format == Format::JsonLines && !line.text.contains('{');
        self.waiting = sniffed.lines.into_iter().skip_while(is_title).collect();
        self.parser = Some(Parser::new(format, self.path.as_deref()));
        Ok(())
    }

    /// Reads one more line, or as much of it as completes a game.
    fn advance(&mut self) -> Result<(), ReadError> {
        if let Some(input) = self.input.take() {
            return self.start(input);
        }

        let (Some(lines), Some(parser)) = (&mut self.lines, &mut self.parser) else {
            return Ok(());
        };
        let is_done = matches!(parser, Parser::Platform(platform) if platform.is_done);
        let line = match self.waiting.pop_front() {
            _ if is_done => None,
            Some(line) => Some(line),
            None => lines.next()?,
        };

        if let Some(line) = line {
            let from = std::mem::take(&mut self.read_of_first);
            if let Some(read) = parser.feed(&line, from, &mut self.parsed) {
                self.read_of_first = read;
                self.waiting.push_front(line);
            }
        } else {
            parser.finish(&mut self.parsed);
            self.parser = None;
        }
        if is_done
            && let Some(Ok(game)) = self.parsed.back_mut()
            && let Some(line) = lines.skip_to(platform::recognizes)
        {
            game.warnings.push(format!(
                "line {line} may begin another game, but is skipped as the engine's output; give \
                 the platform's files one by one, or as a folder or an archive"
            ));
        }
        if !self.parsed.is_empty() {
            lines.end_game();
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

    /// Reads `line` from the byte `from`. Returns where to go on, unless all of it has been read.
    fn feed(&mut self, line: &Line, from: usize, parsed: &mut VecDeque<Parsed>) -> Option<usize> {
        match self {
            Self::Cdc(parser) => return parser.feed(line, from, parsed),
            Self::JsonLines if line.is_code_fence() => {}
            Self::JsonLines => parsed.push_back(jsonl::read(line)),
            Self::Platform(parser) => parser.feed(line, parsed),
            Self::Table(parser) => parser.feed(line, parsed),
        }
        None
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
        self.warnings.clear();
        while self.parsed.is_empty() && (self.input.is_some() || self.parser.is_some()) {
            if let Err(fatal) = self.advance() {
                self.parser = None;
                return Some(Err(fatal));
            }
        }

        let parsed = self.parsed.pop_front()?;
        Some(parsed.and_then(ParsedGame::completed).map(|game| {
            self.warnings = game.warnings;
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
