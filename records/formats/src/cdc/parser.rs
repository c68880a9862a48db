//! Lines to records. After a fault the parser reads on to the next game.

use std::collections::{HashSet, VecDeque};

use banqi_rules::GameResult;

use super::recognize::recognizes;
use super::{comment, heading, tags};
use crate::error::ReadError;
use crate::lenient::{self, without_number};
use crate::lines::{GARBLED, Line};
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;
use crate::{limits, start};

#[derive(Default)]
pub(crate) struct Parser {
    draft: Option<Draft>,
    open_comment: Option<OpenComment>,
}

/// A comment whose closing brace is still to come.
struct OpenComment {
    first_line: usize,
    text: String,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    line: usize,
    record: Record,
    tag_names: HashSet<String>,
    has_move_text: bool,
    /// The record may have none all the same, since it takes no ply after a fault.
    has_plies: bool,
    /// Only the first fault is told, since the rest may follow from it.
    fault: Option<ReadError>,
}

impl Parser {
    /// Reads `line` from the byte `from` until a game ends, since one line may hold any number of
    /// them. Returns where to go on, unless the whole line has been read.
    pub(crate) fn feed(
        &mut self,
        line: &Line,
        from: usize,
        parsed: &mut VecDeque<Parsed>,
    ) -> Option<usize> {
        let mut rest = &line.text[from..];
        if from == 0 {
            // A line that starts with a tag belongs to the next game, even if a comment is open.
            if self.open_comment.is_some() && tags::split(rest).is_ok() {
                self.finish(parsed);
            }
            if self.open_comment.is_none() && heading::parse(rest).is_none() && self.is_prose(rest)
            {
                return None;
            }
        }

        while !rest.is_empty() {
            let after = self.read_token(line.number, rest, parsed).trim_start();
            let token = &rest[..rest.len() - after.len()];
            if line.garbled
                && token.contains(char::REPLACEMENT_CHARACTER)
                && let Some(draft) = &mut self.draft
            {
                draft.fail(line.number, GARBLED.into());
            }

            rest = after;
            if !parsed.is_empty() && !rest.is_empty() {
                return Some(line.text.len() - rest.len());
            }
        }
        None
    }

    /// Ends the game being read, if there is one.
    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        if let Some(comment) = self.open_comment.take() {
            let line = comment.first_line;
            self.draft(line)
                .fail(line, "this comment is never closed with `}`".into());
        }

        let Some(mut draft) = self.draft.take() else {
            return;
        };
        let mut warnings = Vec::new();
        draft.record.started = start::take(&mut draft.record.tags, &mut warnings);
        parsed.push_back(match draft.fault {
            Some(fault) => Err(fault),
            None => Ok(ParsedGame {
                line: draft.line,
                record: draft.record,
                warnings,
            }),
        });
    }

    /// Whether `text` is a title or a remark between games.
    fn is_prose(&self, text: &str) -> bool {
        if self.draft.is_some() || text.starts_with(['[', '{']) || recognizes(text) {
            return false;
        }
        let first_word = text.split_whitespace().next().map_or("", without_number);
        !first_word.is_empty() && lenient::ply(first_word).is_err()
    }

    fn draft(&mut self, line: usize) -> &mut Draft {
        self.draft.get_or_insert_with(|| Draft {
            line,
            ..Draft::default()
        })
    }

    /// Reads one tag, comment or word from the start of `text`, and returns the rest.
    fn read_token<'a>(
        &mut self,
        line: usize,
        text: &'a str,
        parsed: &mut VecDeque<Parsed>,
    ) -> &'a str {
        if let Some(comment) = self.open_comment.take() {
            self.read_comment(comment, text)
        } else if let Some(rest) = text.strip_prefix('{') {
            self.open_comment = Some(OpenComment {
                first_line: line,
                text: String::new(),
            });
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
            self.read_tag(line, text, parsed)
        } else {
            let end = text
                .find(|c: char| c.is_whitespace() || c == '{')
                .unwrap_or(text.len());
            self.read_word(line, &text[..end], parsed);
            &text[end..]
        }
    }

    /// Reads `text` up to the end of the comment, and returns the rest.
    fn read_comment<'a>(&mut self, mut comment: OpenComment, text: &'a str) -> &'a str {
        let end = text.find('}');
        let inside = &text[..end.unwrap_or(text.len())];
        comment.text.extend([inside, " "]);
        let Some(end) = end else {
            self.open_comment = Some(comment);
            return "";
        };

        if let Some(draft) = &mut self.draft
            && let Some(ply) = draft.record.plies.last_mut()
        {
            comment::apply(ply, &comment.text);
        }
        &text[end + 1..]
    }

    fn read_tag<'a>(
        &mut self,
        line: usize,
        text: &'a str,
        parsed: &mut VecDeque<Parsed>,
    ) -> &'a str {
        let (tags::Tag { name, value }, rest) = match tags::split(text) {
            Ok(split) => split,
            Err(cause) => {
                self.draft(line).fail(line, cause);
                return "";
            }
        };

        // A tag after the moves, or a tag that repeats, belongs to the next game.
        if let Some(draft) = &self.draft
            && (draft.has_move_text || draft.tag_names.contains(name))
        {
            self.finish(parsed);
        }
        let draft = self.draft(line);
        if let Err(cause) = limits::check_tags(draft.record.tags.len()) {
            draft.fail(line, cause);
            return rest;
        }
        draft.tag_names.insert(name.to_owned());
        if let Err(cause) = tags::apply(&mut draft.record, name, value) {
            draft.fail(line, format!("tag {name}: {cause}"));
        }
        rest
    }

    fn read_word(&mut self, line: usize, word: &str, parsed: &mut VecDeque<Parsed>) {
        // Games without tags or results are told apart by their first move number.
        let is_first_move = word.starts_with("1.") && !word.starts_with("1..");
        if is_first_move
            && let Some(draft) = &self.draft
            && draft.has_plies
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
        if self.fault.is_none()
            && let Err(cause) = self.record.push_word(word)
        {
            self.fail(line, cause);
        }
        self.has_plies = true;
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
