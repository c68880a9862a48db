//! Chess games in PGN's import format. They are played on a board, since files spell one move in
//! several ways.

mod san;
mod tag;

use std::io::{self, BufRead};

use banqi_rules::GameResult;
use cozy_chess::Board;
use cozy_chess::util::display_san_move;

use self::tag::{NoTag, Tag};
use super::game::{Damage, OnGame, OtherGame, parse_result, shown};
use super::limits;
use super::lines::{for_each_line, is_space};

/// How many lines of a file may come before the one that shows it to be PGN.
const SNIFFED_LINES: usize = 200;
/// Every game has these tags once, so one that comes again begins the next game.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
/// A tag has four tokens, each of which may have a line of its own.
const MOST_LINES_IN_A_TAG: usize = 4;
/// These end a word, even without a space before them.
const DELIMITERS: [char; 9] = ['{', ';', '(', ')', '[', '<', '$', '*', '}'];

/// Whether `head` has a player's tag, or a legal move after a tag or a move number. Moves with
/// neither are lines of tokens.
pub(super) fn recognizes(head: &str) -> bool {
    let mut parser = Parser::default();
    let mut lines = head
        .split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .take(SNIFFED_LINES);
    lines.any(|line| {
        parser.feed(1, line, &mut |_| {});
        parser.has_shown_chess
    })
}

pub(super) fn read(input: &mut dyn BufRead, each: OnGame) -> io::Result<()> {
    let mut parser = Parser::default();
    for_each_line(input, |number, line| {
        parser.feed(number, line, each);
        limits::check(number, parser.game_bytes, parser.deepest)
    })?;
    parser.finish(each);
    Ok(())
}

#[derive(Default)]
struct Parser {
    draft: Option<Draft>,
    /// The start of a tag that goes on in the next line.
    open_tag: Option<String>,
    /// How many lines of that tag have been read.
    open_tag_lines: usize,
    /// The line on which the open comment starts.
    open_comment: Option<usize>,
    follows_blank_line: bool,
    variations: usize,
    deepest: usize,
    /// The bytes that have been read since the last game ended.
    game_bytes: usize,
    has_shown_chess: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    game: OtherGame,
    board: Board,
    has_tag: [bool; ROSTER.len()],
    has_move_text: bool,
    /// Whether it has a tag or a move number.
    has_pgn_syntax: bool,
    fault: Option<Damage>,
}

impl Parser {
    fn feed(&mut self, number: usize, line: &str, each: OnGame) {
        self.game_bytes += line.len() + 1;
        let line = line.trim_matches(is_space);
        let follows_blank_line = std::mem::replace(&mut self.follows_blank_line, line.is_empty());

        // A comment may quote tags, but this is how a game begins, so its brace was forgotten.
        if self.open_comment.is_some()
            && follows_blank_line
            && tag::split(line).is_ok_and(|(tag, _)| tag.name == "Event")
        {
            self.finish(each);
        }
        if line.is_empty() || (line.starts_with('%') && self.open_comment.is_none()) {
            return;
        }

        let joined = self.open_tag.take().map(|start| format!("{start} {line}"));
        let mut rest = joined.as_deref().unwrap_or(line);
        while !rest.is_empty() {
            rest = self
                .read_token(number, rest, each)
                .trim_start_matches(is_space);
        }
    }

    /// Reads one token from the start of `text`, and returns the rest.
    fn read_token<'a>(&mut self, line: usize, text: &'a str, each: OnGame) -> &'a str {
        let after = |end: char| text.split_once(end).map(|(_, rest)| rest);
        if self.open_comment.is_some() {
            self.open_comment.take_if(|_| after('}').is_some());
            return after('}').unwrap_or_default();
        }

        let mut characters = text.chars();
        let first = characters.next();
        let rest = characters.as_str();
        match first {
            Some('{') => self.open_comment = Some(line),
            Some(';') => return "",
            Some('[') => return self.read_tag(line, text, each),
            _ if self.draft.is_none() && !begins_game(text) => return "",
            Some('(') => {
                self.variations += 1;
                self.deepest = self.deepest.max(self.variations);
            }
            Some(')') => self.variations = self.variations.saturating_sub(1),
            // The standard reserves angle brackets for later use.
            Some('<') => return after('>').unwrap_or_default(),
            Some('$') => return rest.trim_start_matches(|c: char| c.is_ascii_digit()),
            _ => {
                let word = first_word(text);
                if self.variations == 0 {
                    self.read_word(line, word, each);
                }
                return &text[word.len()..];
            }
        }
        rest
    }

    fn read_tag<'a>(&mut self, line: usize, text: &'a str, each: OnGame) -> &'a str {
        let lines = std::mem::take(&mut self.open_tag_lines) + 1;
        match tag::split(text) {
            Ok((tag, rest)) => {
                self.apply_tag(line, &tag, each);
                return rest;
            }
            Err(NoTag::Unfinished) if lines < MOST_LINES_IN_A_TAG => {
                self.open_tag = Some(text.into());
                self.open_tag_lines = lines;
            }
            Err(_) => {
                if let Some(draft) = &mut self.draft {
                    draft.fail(line, "a tag is written [Name \"value\"]".into());
                }
            }
        }
        ""
    }

    fn apply_tag(&mut self, line: usize, tag: &Tag, each: OnGame) {
        let place = ROSTER.iter().position(|&name| name == tag.name);
        if let Some(draft) = &self.draft
            && (draft.has_move_text || place.is_some_and(|place| draft.has_tag[place]))
        {
            self.finish(each);
        }

        self.has_shown_chess |= ["White", "Black"].contains(&tag.name);
        let draft = self.draft(line);
        draft.has_pgn_syntax = true;
        if let Some(place) = place {
            draft.has_tag[place] = true;
        }
        tag.apply(&mut draft.game);
    }

    fn read_word(&mut self, line: usize, word: &str, each: OnGame) {
        let draft = self.draft(line);
        draft.has_move_text = true;
        if let Some(result) = parse_result(word).filter(|&result| draft.is_ended_by(result)) {
            if result != GameResult::Unfinished {
                draft.game.set_result(word, Some(result));
            }
            return self.finish(each);
        }

        let bare = san::without_number(word);
        draft.has_pgn_syntax |= bare.len() < word.len();
        if draft.fault.is_some() || san::is_annotation(bare) {
            return;
        }
        match draft.play(bare) {
            Ok(()) => self.has_shown_chess |= draft.has_pgn_syntax,
            Err(cause) => draft.fail(line, cause),
        }
    }

    fn draft(&mut self, line: usize) -> &mut Draft {
        self.draft.get_or_insert_with(|| {
            let mut draft = Draft::default();
            draft.game.line = line;
            draft
        })
    }

    fn finish(&mut self, each: OnGame) {
        self.game_bytes = 0;
        let open_comment = self.open_comment.take();
        let has_open_variation = std::mem::take(&mut self.variations) > 0;
        if open_comment.is_some() || has_open_variation {
            let draft = self.draft(open_comment.unwrap_or_default());
            let line = open_comment.unwrap_or(draft.game.line);
            draft.fail(line, "a comment or a variation is never closed".into());
        }

        if let Some(draft) = self.draft.take() {
            each(draft.fault.map_or(Ok(&draft.game), Err));
        }
    }
}

/// The first character of `text`, and what follows it up to a space or a delimiter.
fn first_word(text: &str) -> &str {
    if text.starts_with('*') {
        return "*";
    }
    let mut later = text.char_indices().skip(1);
    let end = later.find(|&(_, c)| is_space(c) || DELIMITERS.contains(&c));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// Whether `text` begins the moves of a game without tags, rather than a remark between games.
fn begins_game(text: &str) -> bool {
    let after_number = text.strip_prefix('1').unwrap_or(text);
    let moves = after_number.trim_start_matches(|c| c == '.' || is_space(c));
    text.starts_with("1.") || san::parse(&Board::default(), first_word(moves)).is_some()
}

impl Draft {
    fn fail(&mut self, line: usize, cause: String) {
        self.fault.get_or_insert(Damage { line, cause });
    }

    /// `0-0` is castling, unless the tags say that both players lost a game without moves.
    fn is_ended_by(&self, result: GameResult) -> bool {
        let is_stated = self.game.heading.result == result && self.game.count == 0;
        result != GameResult::BothLose || is_stated
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        if self.game.has_setup || self.game.is_variant {
            let bare = word.trim_end_matches(['+', '#', '!', '?']);
            return self.game.push(bare.as_bytes());
        }

        let Some(played) = san::parse(&self.board, word) else {
            let ply = self.game.count + 1;
            return Err(format!("ply {ply}: `{}` is not a legal move", shown(word)));
        };
        let shortest = display_san_move(&self.board, played).to_string();
        self.board.play_unchecked(played);
        self.game
            .push(shortest.trim_end_matches(['+', '#']).as_bytes())
    }
}
