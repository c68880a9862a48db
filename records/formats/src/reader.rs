use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::path::PathBuf;

use crate::encoding::Encoding;
use crate::error::{ReadError, ReadErrorKind};
use crate::format::Format;
use crate::lines::{Line, Lines};
use crate::record::Record;
use crate::{cdc, jsonl, platform, table};

/// How many lines of a file may come before the one that shows its format.
const SNIFFED_LINES: usize = 100;

/// A game, and the line on which it starts.
pub(crate) type Parsed = Result<(usize, Record), ReadError>;

/// Reads records one by one.
///
/// The encoding is that of a byte-order mark, or else UTF-8, or else a guess that favours Big5 and
/// GBK. A damaged game is an `Err`, and the games after it are still read.
pub struct Reader<R> {
    /// Until the first record is asked for.
    input: Option<R>,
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
    pub fn with_format(input: R, format: Format) -> Self {
        Self {
            format: Some(format),
            ..Self::new(input)
        }
    }

    /// Takes text without a byte-order mark as in this encoding, instead of guessing.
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
        let (format, seen) = match self.format {
            Some(format) => (Some(format), Vec::new()),
            None => sniff(&mut lines)?,
        };
        let mut parser = match (format, seen.first()) {
            (None, None) => return Ok(()),
            (None, Some(first)) => {
                return Err(ReadError {
                    line: first.number,
                    kind: ReadErrorKind::UnknownFormat,
                });
            }
            (Some(Format::Cdc), _) => Parser::Cdc(Box::default()),
            (Some(Format::JsonLines), _) => Parser::JsonLines,
            (Some(Format::Platform), _) => {
                Parser::Platform(Box::new(platform::Parser::new(self.path.as_deref())))
            }
            (Some(Format::Csv), _) => Parser::Table(table::Parser::default()),
        };
        // What stands above the first game of JSON Lines is a title.
        let title = if format == Some(Format::JsonLines) {
            seen.iter()
                .take_while(|line| !line.text.contains('{'))
                .count()
        } else {
            0
        };
        seen[title..]
            .iter()
            .for_each(|line| parser.feed(line, &mut self.parsed));
        self.open = Some((lines, parser));
        Ok(())
    }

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

/// The format, and the lines up to the one that shows it.
pub(crate) fn sniff(
    lines: &mut Lines<impl Read>,
) -> Result<(Option<Format>, Vec<Line>), ReadError> {
    let (mut format, mut seen) = (None, Vec::new());
    while format.is_none() && seen.len() < SNIFFED_LINES {
        let Some(line) = lines.next()? else { break };
        if seen.is_empty() && jsonl::opens_array(&line.text) {
            return Err(ReadError {
                line: line.number,
                kind: ReadErrorKind::JsonArray,
            });
        }
        format = Format::shown_by(&line.text);
        seen.push(line);
    }
    Ok((format, seen))
}

impl Parser {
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
        Some(self.parsed.pop_front()?.map(|(line, record)| {
            self.line = line;
            record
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
