//! Chess and Go, on which the papers' figures can be checked, and any game as lines of tokens.
//!
//! These are read as bytes, since their moves are ASCII whatever the encoding of their names.

mod go;
mod pgn;
mod sgf;
mod token_lines;

use std::io::{self, BufRead, Read};

use banqi_formats::Record;
pub use go::{GoExclusion, go_exclusion, least_image};

const LONGEST_LINE: u64 = 1 << 20;
const MOST_MOVES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherFormat {
    Sgf,
    Pgn,
    /// One game a line: its tokens, then its result.
    Lines,
}

/// A game's main line.
#[derive(Debug, Default)]
pub struct OtherGame {
    /// On which it starts, from 1.
    pub line: usize,
    /// Names, event, date and result, without plies.
    pub heading: Record,
    /// Separated by white space.
    moves: Vec<u8>,
    count: usize,
    /// Whether it starts from another position than the usual one.
    pub has_setup: bool,
    /// Of a Go board, where the file gives one.
    pub board_size: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Damage {
    pub line: usize,
    pub cause: String,
}

type Each<'a> = &'a mut dyn FnMut(Result<&OtherGame, Damage>);

impl OtherGame {
    pub fn moves(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.moves
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
    }

    fn push(&mut self, word: &[u8]) -> Result<(), String> {
        self.count += 1;
        if self.count > MOST_MOVES {
            return Err(format!("the game has over {MOST_MOVES} moves"));
        }
        self.moves.extend(word.iter().chain(b" "));
        Ok(())
    }

    fn set_date(&mut self, text: &str) {
        let date = text
            .get(..10)
            .and_then(|date| format!("{}T00:00Z", date.replace('.', "-")).parse().ok());
        self.heading.started = date.or(self.heading.started);
    }
}

impl OtherFormat {
    /// The format of a file that begins with `head`. Any of dark chess but SGF goes first.
    pub fn detect(head: &[u8]) -> Option<Self> {
        let signs = [
            (Self::Sgf, sgf::recognizes(head)),
            (Self::Pgn, pgn::recognizes(head)),
            (Self::Lines, token_lines::recognizes(head)),
        ];
        signs
            .into_iter()
            .find(|(_, shows)| *shows)
            .map(|(format, _)| format)
    }

    /// Calls `each` with every game, or with what is wrong with it.
    pub fn read(
        self,
        mut input: impl BufRead,
        mut each: impl FnMut(Result<&OtherGame, Damage>),
    ) -> io::Result<()> {
        match self {
            Self::Sgf => sgf::read(&mut input, &mut each),
            Self::Pgn => pgn::read(&mut input, &mut each),
            Self::Lines => token_lines::read(&mut input, &mut each),
        }
    }
}

/// Calls `each` with every line and its number, whatever ends it.
fn for_each_line(input: &mut dyn BufRead, mut each: impl FnMut(usize, &[u8])) -> io::Result<()> {
    let (mut buffer, mut number) = (Vec::new(), 0);
    while (&mut *input)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut buffer)?
        > 0
    {
        // A full buffer must be cut at a lone CR, or else it is one endless line.
        let is_full = !buffer.ends_with(b"\n") && buffer.len() as u64 >= LONGEST_LINE;
        let whole = if is_full {
            memchr::memrchr(b'\r', &buffer)
        } else {
            Some(buffer.len())
        };
        let too_long = || {
            io::Error::other(format!(
                "line {} is longer than {LONGEST_LINE} bytes",
                number + 1
            ))
        };
        let whole = whole.ok_or_else(too_long)?;
        let mut rest = buffer[..whole].trim_ascii_end();
        loop {
            let end = memchr::memchr(b'\r', rest);
            let line = &rest[..end.unwrap_or(rest.len())];
            number += 1;
            each(
                number,
                line.strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(line)
                    .trim_ascii(),
            );
            let Some(end) = end else { break };
            rest = &rest[end + 1..];
        }
        buffer.drain(..buffer.len().min(whole + 1));
    }
    if !buffer.is_empty() {
        buffer
            .split(|&byte| byte == b'\r')
            .zip(number + 1..)
            .for_each(|(line, number)| each(number, line.trim_ascii()));
    }
    Ok(())
}

fn result(word: &[u8]) -> Option<banqi_rules::GameResult> {
    str::from_utf8(word).ok()?.parse().ok()
}
