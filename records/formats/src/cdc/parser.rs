//! Lines to records. After a fault the parser reads on to the next game.

use std::collections::{HashSet, VecDeque};

use banqi_rules::GameResult;

use super::{comment, heading, tags};
use crate::error::ReadError;
use crate::lenient::{self, without_number};
use crate::lines::Line;
use crate::reader::Parsed;
use crate::record::Record;

const LONGEST_COMMENT: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Parser {
    draft: Option<Draft>,
    /// A comment whose closing brace is still to come, and the line on which it opened.
    comment: Option<(usize, String)>,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    line: usize,
    record: Record,
    tag_names: HashSet<String>,
    has_move_text: bool,
    /// Only the first fault is told, since the rest may follow from it.
    fault: Option<ReadError>,
}

impl Parser {
    pub(crate) fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        let (number, mut rest) = (line.number, line.text.as_str());
        if self.comment.is_some() && tags::split(rest).is_ok() {
            self.finish(parsed);
        }
        if self.comment.is_none() && heading::parse(rest).is_none() && self.is_prose(rest) {
            return;
        }
        while !rest.is_empty() {
            rest = self.step(number, rest, parsed).trim_start();
        }
        if let (Some(draft), Err(cause)) = (&mut self.draft, line.check_encoding()) {
            draft.fail(number, cause);
        }
    }

    /// Ends the game being read, if there is one.
    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        if let Some((line, _)) = self.comment.take() {
            self.draft(line)
                .fail(line, "this comment is never closed with `}`".into());
        }
        parsed.extend(self.draft.take().map(|mut draft| {
            draft.record.started = tags::take_start(&mut draft.record.tags);
            draft.fault.map_or(Ok((draft.line, draft.record)), Err)
        }));
    }

    /// Whether `text` is a title or a remark between games.
    fn is_prose(&self, text: &str) -> bool {
        self.draft.is_none() && !text.starts_with(['[', '{']) && !super::recognizes(text) && {
            let first_word = text.split_whitespace().next().map_or("", without_number);
            !first_word.is_empty() && lenient::ply(first_word).is_err()
        }
    }

    fn draft(&mut self, line: usize) -> &mut Draft {
        self.draft.get_or_insert_with(|| Draft {
            line,
            ..Draft::default()
        })
    }

    /// Reads one tag, comment or word from the start of `text`, and returns the rest.
    fn step<'a>(&mut self, line: usize, text: &'a str, parsed: &mut VecDeque<Parsed>) -> &'a str {
        if let Some((opened, mut comment)) = self.comment.take() {
            let (inside, rest) = text
                .split_once('}')
                .map_or((text, None), |(a, b)| (a, Some(b)));
            if comment.len() < LONGEST_COMMENT {
                comment.extend([inside, " "]);
            }
            let last_ply = self
                .draft
                .as_mut()
                .and_then(|draft| draft.record.plies.last_mut());
            match (rest, last_ply) {
                (None, _) => self.comment = Some((opened, comment)),
                (Some(_), Some(ply)) => comment::apply(ply, &comment),
                (Some(_), None) => {}
            }
            rest.unwrap_or("")
        } else if let Some(rest) = text.strip_prefix('{') {
            self.comment = Some((line, String::new()));
            rest
        } else if let Some((heading, moves)) = heading::parse(text) {
            self.finish(parsed);
            let record = &mut self.draft(line).record;
            record.players = heading.players.map(Some);
            record.result = heading.result.unwrap_or_default();
            moves
        } else if text.starts_with(';') {
            ""
        } else if text.starts_with('[') {
            self.tag(line, text, parsed)
        } else {
            let end = text
                .find(|c: char| c.is_whitespace() || c == '{')
                .unwrap_or(text.len());
            self.word(line, &text[..end], parsed);
            &text[end..]
        }
    }

    fn tag<'a>(&mut self, line: usize, text: &'a str, parsed: &mut VecDeque<Parsed>) -> &'a str {
        let (name, value, rest) = match tags::split(text) {
            Ok(tag) => tag,
            Err(cause) => {
                self.draft(line).fail(line, cause);
                return "";
            }
        };
        if self
            .draft
            .as_ref()
            .is_some_and(|old| old.has_move_text || old.tag_names.contains(name))
        {
            self.finish(parsed);
        }
        let draft = self.draft(line);
        draft.tag_names.insert(name.to_owned());
        if let Err(cause) = tags::apply(&mut draft.record, name, value) {
            draft.fail(line, format!("tag {name}: {cause}"));
        }
        rest
    }

    fn word(&mut self, line: usize, word: &str, parsed: &mut VecDeque<Parsed>) {
        if word.starts_with("1.")
            && !word.starts_with("1..")
            && self
                .draft
                .as_ref()
                .is_some_and(|old| !old.record.plies.is_empty())
        {
            self.finish(parsed);
        }
        let draft = self.draft(line);
        draft.has_move_text = true;
        if let Some(result) = lenient::result(word) {
            draft.end_with(line, result);
            self.finish(parsed);
        } else if !without_number(word).is_empty() {
            draft.push(line, without_number(word));
        }
    }
}

impl Draft {
    fn fail(&mut self, line: usize, cause: String) {
        self.fault
            .get_or_insert_with(|| ReadError::damaged(line, cause));
    }

    fn push(&mut self, line: usize, word: &str) {
        if let Err(cause) = self.record.push_word(word) {
            self.fail(line, cause);
        }
    }

    fn end_with(&mut self, line: usize, result: GameResult) {
        match (self.record.result, result) {
            (GameResult::Unfinished, _) => self.record.result = result,
            (_, GameResult::Unfinished) => {}
            (stated, _) if stated == result => {}
            (stated, _) => {
                self.fail(
                    line,
                    format!("the moves end in {result}, but the heading says {stated}"),
                );
            }
        }
    }
}
