//! Chess games in PGN. They are played on a board, since files spell one move in several ways.

use std::io::{self, BufRead};

use cozy_chess::Board;
use cozy_chess::util::{display_san_move, parse_san_move};

use super::game::{Damage, OnGame, OtherGame, parse_result};
use super::lines::{for_each_line, without_bom};

pub(super) fn recognizes(head: &[u8]) -> bool {
    let mut lines = without_bom(head)
        .split(|byte| b"\r\n".contains(byte))
        .map(<[u8]>::trim_ascii)
        .take(200);
    let is_first_move = |line: &[u8]| {
        let word = line
            .strip_prefix(b"1.")
            .and_then(|rest| rest.trim_ascii().split(u8::is_ascii_whitespace).next());
        word.is_some_and(is_move)
    };

    lines.any(|line| {
        tag(line).is_some_and(|(name, _)| [&b"White"[..], b"Black"].contains(&name))
            || is_first_move(line)
    })
}

fn is_tag_name(name: &[u8]) -> bool {
    name.iter()
        .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Turns `12...Nf3+!` into `Nf3`.
fn bare_move(word: &[u8]) -> &[u8] {
    let start = word
        .iter()
        .rposition(|&byte| byte == b'.')
        .map_or(0, |stop| stop + 1);
    let word = &word[start..];
    let end = word
        .iter()
        .rposition(|byte| !b"+#!?".contains(byte))
        .map_or(0, |last| last + 1);
    &word[..end]
}

/// The name and the value of a line such as `[White "A"]`.
fn tag(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let inside = line
        .strip_prefix(b"[")?
        .strip_suffix(b"]")?
        .trim_ascii()
        .strip_suffix(b"\"")?;
    let quote = inside.iter().position(|&byte| byte == b'"')?;
    Some((inside[..quote].trim_ascii(), &inside[quote + 1..]))
}

fn is_move(word: &[u8]) -> bool {
    let is_castling = [&b"O-O"[..], b"O-O-O", b"--"].contains(&word);
    let has_square = word
        .windows(2)
        .any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    is_castling
        || (has_square
            && word.len() <= 8
            && word
                .iter()
                .all(|byte| b"KQRBNPabcdefgh12345678x=-".contains(byte)))
}

#[derive(Default)]
struct Parser {
    game: Option<OtherGame>,
    board: Board,
    fault: Option<Damage>,
    is_in_comment: bool,
    variations: usize,
}

pub(super) fn read(input: &mut dyn BufRead, each: OnGame) -> io::Result<()> {
    let mut parser = Parser::default();
    for_each_line(input, |number, line| parser.feed(number, line, each))?;
    parser.finish(each);
    Ok(())
}

impl Parser {
    fn feed(&mut self, number: usize, mut line: &[u8], each: OnGame) {
        if let Some((name, value)) = tag(line)
            && is_tag_name(name)
        {
            let has_moves = self.game.as_ref().is_some_and(|game| game.count > 0);
            if self.is_in_comment || self.fault.is_some() || has_moves {
                self.finish(each);
            }
            let value = String::from_utf8_lossy(value).replace("\\\"", "\"");
            self.apply_tag(number, name, &value);
            return;
        }

        let is_prose = self.game.is_none()
            && !self.is_in_comment
            && !line.starts_with(b"1.")
            && !line.starts_with(b"{");
        if is_prose || line.starts_with(b"%") {
            return;
        }

        while let Some((&first, rest)) = line.split_first() {
            match first {
                _ if self.is_in_comment => self.is_in_comment = first != b'}',
                b'{' => self.is_in_comment = true,
                b';' => return,
                b'(' => self.variations += 1,
                b')' => self.variations = self.variations.saturating_sub(1),
                _ if first.is_ascii_whitespace() || self.variations > 0 => {}
                _ => {
                    let end = line
                        .iter()
                        .position(|byte| byte.is_ascii_whitespace() || b"{;()".contains(byte));
                    let (word, after) = line.split_at(end.unwrap_or(line.len()));
                    self.word(number, word, each);
                    line = after;
                    continue;
                }
            }
            line = rest;
        }
    }

    fn game(&mut self, line: usize) -> &mut OtherGame {
        self.game.get_or_insert_with(|| OtherGame {
            line,
            ..OtherGame::default()
        })
    }

    fn apply_tag(&mut self, line: usize, name: &[u8], value: &str) {
        let game = self.game(line);
        match name {
            b"White" => game.heading.players.first = Some(value.into()),
            b"Black" => game.heading.players.second = Some(value.into()),
            b"Event" => game.heading.tournament = Some(value.into()),
            b"Result" => game.heading.result = value.parse().unwrap_or_default(),
            b"Date" | b"UTCDate" => game.set_date(value),
            b"FEN" => {
                game.has_setup = !value.starts_with("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w")
            }
            _ => {}
        }
    }

    fn word(&mut self, line: usize, word: &[u8], each: OnGame) {
        // In chess, `0-0` is castling.
        if let Some(result) = parse_result(word)
            && word != b"0-0"
        {
            self.game(line).heading.result = result;
            self.finish(each);
            return;
        }

        let word: &[u8] = match bare_move(word) {
            [] | [b'$', ..] => return,
            b"0-0" => b"O-O",
            b"0-0-0" => b"O-O-O",
            word => word,
        };
        if let Err(cause) = self.play(line, word) {
            self.fault.get_or_insert(Damage { line, cause });
        }
    }

    fn play(&mut self, line: usize, word: &[u8]) -> Result<(), String> {
        let game = self.game(line);
        if game.has_setup {
            return game.push(word);
        }

        let ply = game.count + 1;
        let shown = word[..word.len().min(20)].escape_ascii();
        let played = str::from_utf8(word)
            .ok()
            .and_then(|text| parse_san_move(&self.board, text).ok());
        let played = played.filter(|&played| self.board.is_legal(played));
        let played = played.ok_or_else(|| format!("ply {ply}: `{shown}` is not a legal move"))?;
        let shortest = display_san_move(&self.board, played).to_string();
        self.board.play_unchecked(played);
        self.game(line)
            .push(shortest.trim_end_matches(['+', '#']).as_bytes())
    }

    fn finish(&mut self, each: OnGame) {
        let Self {
            game,
            fault,
            is_in_comment,
            variations,
            ..
        } = std::mem::take(self);

        match (game, fault) {
            (_, Some(fault)) => each(Err(fault)),
            (Some(game), _) if is_in_comment || variations > 0 => {
                each(Err(Damage {
                    line: game.line,
                    cause: "a comment or a variation is never closed".into(),
                }));
            }
            (Some(game), _) => each(Ok(&game)),
            (None, _) => {}
        }
    }
}
