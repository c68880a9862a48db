//! Go games in SGF. The main line is all before a game's first `)`, so no tree is built.

use std::io::{self, BufRead};

use banqi_rules::GameResult;

use super::game::{Damage, OnGame, OtherGame};
use super::lines::without_bom;

const DEEPEST: usize = 10_000;
/// The rest of a longer value is a comment's, and is not kept.
const LONGEST_VALUE: usize = 256;

pub(super) fn recognizes(head: &[u8]) -> bool {
    without_bom(head)
        .trim_ascii_start()
        .strip_prefix(b"(")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b";"))
}

#[derive(Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each may hold with any other"
)]
struct Parser {
    game: OtherGame,
    fault: Option<Damage>,
    line: usize,
    nesting: usize,
    is_past_main_line: bool,
    name: Vec<u8>,
    /// Whether the next letter starts a new name.
    has_value: bool,
    value: Option<Vec<u8>>,
    is_escaped: bool,
    /// Whether the encoding has characters whose second byte may be `\` or `]`.
    has_wide_characters: bool,
    /// Whether the next byte is the second of a character.
    is_second_byte: bool,
}

pub(super) fn read(input: &mut dyn BufRead, each: OnGame) -> io::Result<()> {
    let mut parser = Parser {
        line: 1,
        ..Parser::default()
    };
    while let bytes @ [_, ..] = input.fill_buf()? {
        for &byte in bytes {
            parser.feed(byte, each);
            if parser.nesting > DEEPEST {
                return Err(io::Error::other(format!(
                    "line {}: variations are nested over {DEEPEST} deep",
                    parser.line
                )));
            }
        }
        let length = bytes.len();
        input.consume(length);
    }

    if parser.nesting > 0 {
        each(Err(Damage {
            line: parser.game.line,
            cause: "the file ends in the middle of this game".into(),
        }));
    }
    Ok(())
}

impl Parser {
    fn feed(&mut self, byte: u8, each: OnGame) {
        self.line += usize::from(byte == b'\n');
        if let Some(value) = &mut self.value {
            let is_second_byte = std::mem::take(&mut self.is_second_byte);
            let is_literal = std::mem::take(&mut self.is_escaped) || is_second_byte;
            self.is_second_byte = self.has_wide_characters && byte > 0x80 && !is_second_byte;
            match byte {
                b'\\' if !is_literal => self.is_escaped = true,
                b']' if !is_literal => self.end_value(),
                _ if value.len() < LONGEST_VALUE => value.push(byte),
                _ => {}
            }
            return;
        }

        match byte {
            b'(' => {
                if self.nesting == 0 {
                    self.game.line = self.line;
                }
                self.nesting += 1;
            }
            _ if self.nesting == 0 => {}
            b')' if self.nesting == 1 => {
                let finished = std::mem::take(self);
                self.line = finished.line;
                each(finished.fault.map_or(Ok(&finished.game), Err));
            }
            b')' => {
                self.nesting -= 1;
                self.is_past_main_line = true;
            }
            b'[' => self.value = Some(Vec::new()),
            b'A'..=b'Z' if std::mem::take(&mut self.has_value) => self.name = vec![byte],
            b'A'..=b'Z' if self.name.len() < LONGEST_VALUE => self.name.push(byte),
            _ => {}
        }
    }

    fn end_value(&mut self) {
        let value = self.value.take().unwrap_or_default();
        let game = &mut self.game;
        let value = value.trim_ascii();
        let text = || String::from_utf8_lossy(value).into_owned();
        self.has_value = true;

        match &self.name[..] {
            _ if self.is_past_main_line => {}
            b"B" | b"W" => {
                let pushed = match value {
                    [] => game.push(b"tt"),
                    [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
                        game.push(value)
                    }
                    _ => Err(format!(
                        "move {}: `{}` is not a point",
                        game.count + 1,
                        value.escape_ascii()
                    )),
                };
                if let Err(cause) = pushed {
                    self.fault.get_or_insert(Damage {
                        line: self.line,
                        cause,
                    });
                }
            }
            b"AB" | b"AW" => game.has_setup = true,
            b"HA" => game.has_setup |= text().parse::<u32>().is_ok_and(|stones| stones > 1),
            b"SZ" => game.board_size = Some(text()),
            b"PB" => game.heading.players.first = Some(text()),
            b"PW" => game.heading.players.second = Some(text()),
            b"EV" => game.heading.tournament = Some(text()),
            b"DT" => game.set_date(&text()),
            b"CA" => {
                self.has_wide_characters = ["shift", "sjis", "big5", "gb"]
                    .iter()
                    .any(|name| text().to_lowercase().starts_with(name))
            }
            b"RE" => {
                game.heading.result = match value {
                    [b'B', b'+', ..] => GameResult::FirstWins,
                    [b'W', b'+', ..] => GameResult::SecondWins,
                    b"0" | b"Draw" | b"Jigo" => GameResult::Draw,
                    _ => GameResult::Unfinished,
                }
            }
            _ => {}
        }
    }
}
