use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use banqi_rules::{BySeat, GameResult, TimeControl};

use super::{COUNTS, FACE_DOWN_RANK, VERSUS, VERSUS_IN_A_NAME, ending, is_counts, times};
use crate::error::ReadError;
use crate::lenient;
use crate::lines::Line;
use crate::reader::Parsed;
use crate::record::Record;
use crate::verify::VerifyError;

/// A longer time is in milliseconds, as an old client wrote it.
const MOST_SECONDS: u64 = 60_000;

#[derive(Default)]
pub(crate) struct Parser {
    path: Option<PathBuf>,
    /// The last two starred lines outside a game: the next one's date and names.
    heading: VecDeque<String>,
    draft: Option<Draft>,
    /// From a line that starts with `#`, the file holds an engine's output.
    pub(crate) is_done: bool,
}

#[derive(Default)]
struct Draft {
    line: usize,
    record: Record,
    names: BySeat<String>,
    stamps: Vec<i64>,
    is_closed: bool,
    fault: Option<ReadError>,
}

impl Parser {
    pub(crate) fn new(path: Option<&Path>) -> Self {
        Self {
            path: path.map(Into::into),
            ..Self::default()
        }
    }

    pub(crate) fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        self.is_done |= line.text.starts_with('#') && self.draft.is_some();
        let starred = line
            .text
            .strip_prefix('*')
            .map(|text| text.trim_start_matches([' ', '\t']));
        match (starred, &mut self.draft) {
            _ if self.is_done => {}
            (Some(counts), _) if is_counts(counts) => {
                self.finish(parsed);
                self.begin(line.number, counts);
            }
            (None, Some(draft)) if draft.stamps.len() <= draft.record.plies.len() => {
                draft.stamps.extend(
                    line.text
                        .split_once(". ")
                        .and_then(|(_, stamp)| stamp.trim().parse::<i64>().ok()),
                );
            }
            (None, _) => {}
            (Some(text), Some(draft)) if !draft.is_closed => {
                if let Err(cause) = draft.take(text) {
                    draft
                        .fault
                        .get_or_insert_with(|| ReadError::damaged(line.number, cause));
                }
            }
            (Some(text), _) => {
                self.heading.push_back(text.into());
                self.heading.drain(..self.heading.len().saturating_sub(2));
            }
        }
    }

    fn begin(&mut self, line: usize, counts: &str) {
        let names = self.heading.pop_back().unwrap_or_default();
        let (first, second) = names.split_once(VERSUS).unwrap_or_default();
        let wrapped =
            |name: &'_ str, start| Some(name.strip_prefix(start)?.strip_suffix(')')?.to_owned());
        let (first, second) = wrapped(first, "Player1(")
            .zip(wrapped(second, "Player2("))
            .unwrap_or((first.into(), second.into()));
        let mut draft = Draft {
            line,
            names: BySeat::new(first, second),
            ..Draft::default()
        };
        let player = |name: &String| {
            let name = name.replace(VERSUS_IN_A_NAME, "vs");
            Some(name.trim().to_owned()).filter(|name| !["", "?"].contains(&name.as_str()))
        };
        draft.record.players = draft.names.as_ref().map(player);
        draft.record.started = self.heading.pop_back().as_deref().and_then(times::date);
        if !counts.split_whitespace().eq(COUNTS.split(' ')) {
            draft.fault = Some(ReadError::damaged(line, OTHER_START));
        }
        self.draft = Some(draft);
    }

    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        let Some(Draft {
            line,
            mut record,
            stamps,
            fault,
            ..
        }) = self.draft.take()
        else {
            return;
        };
        times::apply(&stamps, &mut record);
        if let Some(path) = &self.path {
            let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
            record.source = Some(path.display().to_string());
            record.tournament = std::path::absolute(path)
                .ok()
                .and_then(|path| name(path.parent()?));
            let in_name = name(path).and_then(|name| ending::reason_in_file_name(&name));
            record.reason = record
                .reason
                .or(in_name.filter(|_| record.result != GameResult::Unfinished));
        }
        // The platform's rules changed over the years. Where ours do not give its reason, the
        // result still stands.
        if record.reason.is_some()
            && matches!(
                record.verify(),
                Err(VerifyError::Unfounded { .. } | VerifyError::WrongEnding { .. })
            )
        {
            record.note = record
                .reason
                .take()
                .map(|reason| format!("the platform gave the reason {reason}"));
        }
        parsed.push_back(fault.map_or(Ok((line, record)), Err));
    }
}

const OTHER_START: &str =
    "the game starts from another position than 32 face-down pieces, which cannot be read";

impl Draft {
    fn take(&mut self, text: &str) -> Result<(), String> {
        let words = || text.split_whitespace();
        let is_rank = words().count() == 4 && words().all(|word| word.len() == 1);
        if let Some(ended) = ending::apply(text, &self.names, &mut self.record) {
            return ended;
        }
        match words().collect::<Vec<_>>()[..] {
            _ if is_rank && !words().eq(FACE_DOWN_RANK.split(' ')) => {
                return Err(OTHER_START.into());
            }
            ["Comment", ..] => self.is_closed = true,
            ["time", count] => {
                let base = |count| {
                    if count > MOST_SECONDS {
                        Duration::from_millis(count)
                    } else {
                        Duration::from_secs(count)
                    }
                };
                let base = count.parse().ok().filter(|&count| count > 0).map(base);
                self.record.time_control = base.map(|base| TimeControl::new(base, Duration::ZERO));
            }
            [number, ..] if lenient::without_number(number) != number => {
                let mut plies = words()
                    .map(lenient::without_number)
                    .filter(|word| !word.is_empty());
                plies.try_for_each(|word| self.record.push_word(word))?;
            }
            [] | ["first", _] | ["X", "X", "X", "X"] => {}
            _ => return Err("this line is neither plies nor a result".into()),
        }
        Ok(())
    }
}
