//! Go games in SGF. The main line is all before a game's first `)`, so no tree is built.

mod draft;
mod result;

use std::io::{self, BufRead, Read};

use banqi_formats::{Decoder, Encoding};
use memchr::memmem;

use self::draft::Draft;
use super::game::{Damage, OnGame};
use super::limits;
use super::lines::is_space;

/// The rest of a longer name or value is a comment's, and is not kept.
const LONGEST_VALUE: usize = 1024;
/// How far ahead in a game's first node its `CA` is looked for.
const CHARSET_DISTANCE: usize = 1024;
/// What the decoder gives for bytes that do not fit the encoding.
const GARBLED: u8 = 0xff;

/// Whether the first bracket of `head` is that of a game's first property, on a line that opens
/// the game. Text such as the header of a mail may stand before it.
pub(super) fn recognizes(head: &str) -> bool {
    let before_value = head.split_once('[').map_or(head, |(before, _)| before);
    let Some((preface, root)) = before_value
        .split_once("(;")
        .or(before_value.rsplit_once('('))
    else {
        return false;
    };
    let line_start = preface.rsplit(['\r', '\n']).next().unwrap_or_default();
    if !line_start.chars().all(is_space) {
        return false;
    }

    let name = root.trim_matches(|c| is_space(c) || "(;".contains(c));
    let is_name =
        name.contains(char::is_uppercase) && name.chars().all(|c| c.is_ascii_alphabetic());
    let has_value = before_value.len() < head.len();
    (is_name && has_value) || head.trim_start_matches(is_space).starts_with("(;")
}

pub(super) fn read(input: &mut Decoder<impl Read>, each: OnGame) -> io::Result<()> {
    let mut parser = Parser {
        line: 1,
        ..Parser::default()
    };
    while let bytes @ [_, ..] = input.fill_buf()? {
        for &byte in bytes {
            parser.feed(byte, each);
            limits::check(parser.line, parser.game_bytes, parser.nesting)?;
        }
        let length = bytes.len();
        input.consume(length);

        // A name may come before the `CA` that tells how to read it.
        if parser.is_in_root() && parser.draft.charset.is_none() {
            parser.draft.charset = charset_ahead(input.undecoded());
        }
        input.declare(parser.draft.charset);
    }

    if parser.has_begun {
        each(Err(Damage {
            line: parser.draft.game.line,
            cause: "the file ends in the middle of this game".into(),
        }));
    }
    Ok(())
}

/// The `CA` in the rest of this node.
fn charset_ahead(bytes: &[u8]) -> Option<Encoding> {
    let near = &bytes[..bytes.len().min(CHARSET_DISTANCE)];
    let node = near.split(|&byte| byte == b';').next()?;
    let after_name = &node[memmem::find(node, b"CA[")? + 3..];
    let label = after_name.split(|&byte| byte == b']').next()?;
    str::from_utf8(label).ok()?.parse().ok()
}

#[derive(Default)]
struct Parser {
    draft: Draft,
    line: usize,
    previous_byte: u8,
    /// The bytes that have been read since the last game ended.
    game_bytes: usize,
    nesting: usize,
    /// Whether a node or a property has shown that the open parenthesis is a game's.
    has_begun: bool,
    nodes: usize,
    is_past_main_line: bool,
    /// The last node outside the main line that named players or a result.
    merged_game_node: usize,
    name: Vec<u8>,
    /// Whether the next letter starts a new name.
    has_value: bool,
    value: Option<Value>,
}

/// A property's value whose closing bracket is still to come.
#[derive(Default)]
struct Value {
    text: Vec<u8>,
    is_escaped: bool,
}

impl Parser {
    const fn is_in_root(&self) -> bool {
        self.has_begun && self.nodes <= 1
    }

    fn feed(&mut self, byte: u8, each: OnGame) {
        let previous = std::mem::replace(&mut self.previous_byte, byte);
        self.game_bytes += 1;
        if byte == b'\r' || (byte == b'\n' && previous != b'\r') {
            self.line += 1;
        }

        if self.value.is_some() {
            self.read_value(previous, byte);
        } else if self.has_begun || self.begins_game(byte) {
            self.read_structure(byte, each);
        }
    }

    /// Reads a byte between games, where a remark may have parentheses too.
    fn begins_game(&mut self, byte: u8) -> bool {
        match byte {
            b'(' => {
                self.nesting = 1;
                self.name.clear();
                self.draft.game.line = self.line;
            }
            _ if self.nesting == 0 => {}
            b';' => self.has_begun = true,
            b'[' if !self.name.is_empty() => self.has_begun = true,
            b'A'..=b'Z' => self.push_letter(byte),
            b'a'..=b'z' | b'\t'..=b'\r' | b' ' => {}
            _ => self.nesting = 0,
        }
        self.has_begun
    }

    fn read_structure(&mut self, byte: u8, each: OnGame) {
        match byte {
            b'(' => self.nesting += 1,
            b')' if self.nesting == 1 => {
                let Self { draft, line, .. } = std::mem::take(self);
                self.line = line;
                each(draft.fault.map_or(Ok(&draft.game), Err));
            }
            b')' => {
                self.nesting -= 1;
                self.is_past_main_line = true;
            }
            b';' => {
                self.nodes += 1;
                self.name.clear();
            }
            b'[' => self.value = Some(Value::default()),
            // Before version 4, names had lower-case letters too, which mean nothing.
            b'A'..=b'Z' => self.push_letter(byte),
            _ => {}
        }
    }

    fn push_letter(&mut self, letter: u8) {
        if std::mem::take(&mut self.has_value) {
            self.name.clear();
        }
        if self.name.len() < LONGEST_VALUE {
            self.name.push(letter);
        }
    }

    fn read_value(&mut self, previous: u8, byte: u8) {
        let Some(value) = &mut self.value else { return };
        let is_escaped = std::mem::take(&mut value.is_escaped);
        match (previous, byte) {
            // In Big5, GBK and Shift JIS a character's second byte may be that of a backslash. Read
            // as an escape, it would hide the bracket and so the next property.
            (GARBLED, b'\\') => {
                let cause =
                    "the text does not fit its encoding; name the right one with --encoding";
                self.draft.fail(self.line, cause.into());
            }
            (_, b'\\') if !is_escaped => value.is_escaped = true,
            (_, b']') if !is_escaped => self.end_value(),
            _ if value.text.len() >= LONGEST_VALUE => {}
            // An escaped line break is removed, and any other white space becomes a space.
            (_, b'\r' | b'\n') if is_escaped => {}
            (b'\r', b'\n') | (b'\n', b'\r') => {}
            (_, b'\t'..=b'\r') => value.text.push(b' '),
            _ => value.text.push(byte),
        }
    }

    fn end_value(&mut self) {
        let value = self.value.take().unwrap_or_default();
        self.has_value = true;

        if !self.is_past_main_line {
            let text = String::from_utf8_lossy(value.text.trim_ascii());
            self.draft.apply(self.line, &self.name, &text);
        } else if matches!(&self.name[..], b"PB" | b"PW" | b"RE")
            && std::mem::replace(&mut self.merged_game_node, self.nodes) != self.nodes
        {
            self.draft.game.merged_games += 1;
        }
    }
}
