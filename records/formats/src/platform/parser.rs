use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use banqi_rules::{BySeat, GameResult, TimeControl};

use super::board::Board;
use super::syntax::{VERSUS, VERSUS_IN_A_NAME, is_counts};
use super::{ending, times};
use crate::error::ReadError;
use crate::lenient;
use crate::lines::Line;
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;
use crate::verify::VerifyError;

/// A larger number on the `time` line is in milliseconds, as one old client wrote it.
const MOST_SECONDS: u64 = 60_000;
/// The folder of the files at the top of an archive that comes on stdin.
const STDIN: &str = "-";
const ARCHIVE_EXTENSIONS: [&str; 9] =
    ["zip", "tar", "gz", "tgz", "xz", "txz", "zst", "bz2", "tbz2"];

#[derive(Default)]
pub(crate) struct Parser {
    path: Option<PathBuf>,
    /// The last two starred lines outside a game: the next one's date and names.
    heading: VecDeque<String>,
    draft: Option<Draft>,
    /// Whether a line that starts with `#` has been seen. The rest is an engine's output.
    pub(crate) is_done: bool,
}

#[derive(Default)]
struct Draft {
    line: usize,
    record: Record,
    names: BySeat<String>,
    board: Board,
    /// The time of the start and then of each ply, in milliseconds.
    stamps: Vec<i64>,
    /// Whether the line `* Comment` has ended the game's starred lines.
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
        if self.is_done {
            return;
        }

        let starred = line
            .text
            .strip_prefix('*')
            .map(|text| text.trim_start_matches([' ', '\t']));
        match (starred, &mut self.draft) {
            (Some(counts), _) if is_counts(counts) => {
                self.finish(parsed);
                self.begin(line.number, counts);
            }
            (None, Some(draft)) if draft.stamps.len() <= draft.record.plies.len() => {
                draft.stamps.extend(times::parse_stamp(&line.text));
            }
            (None, _) => {}
            (Some(text), Some(draft)) if !draft.is_closed => {
                if let Err(cause) = draft.read_line(text) {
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
        let date = self.heading.pop_back().unwrap_or_default();

        let mut draft = Draft {
            line,
            names: split_names(&names),
            board: Board::new(counts),
            ..Draft::default()
        };
        draft.record.players = draft.names.as_ref().map(|name| player_name(name));
        draft.record.started = times::date(&date);
        self.draft = Some(draft);
    }

    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        let Some(draft) = self.draft.take() else {
            return;
        };
        if let Some(fault) = draft.fault {
            parsed.push_back(Err(fault));
            return;
        }

        let mut record = draft.record;
        match draft.board.position() {
            Ok(start) => record.start = start,
            Err(cause) => return parsed.push_back(Err(ReadError::damaged(draft.line, cause))),
        }
        times::apply(&draft.stamps, &mut record);
        if let Some(path) = &self.path {
            apply_path(path, &mut record);
        }
        move_unfounded_reason_to_note(&mut record);
        parsed.push_back(Ok(ParsedGame {
            line: draft.line,
            record,
            warnings: Vec::new(),
        }));
    }
}

/// Splits `A vs B`, or `Player1(A) vs Player2(B)`.
fn split_names(line: &str) -> BySeat<String> {
    let (first, second) = line.split_once(VERSUS).unwrap_or_default();
    let inner_first = first
        .strip_prefix("Player1(")
        .and_then(|name| name.strip_suffix(')'));
    let inner_second = second
        .strip_prefix("Player2(")
        .and_then(|name| name.strip_suffix(')'));

    let (first, second) = inner_first.zip(inner_second).unwrap_or((first, second));
    BySeat::new(first.into(), second.into())
}

fn player_name(written: &str) -> Option<String> {
    match written.replace(VERSUS_IN_A_NAME, "vs").trim() {
        "" | "?" => None,
        name => Some(name.to_owned()),
    }
}

/// The folder names the tournament, and an old file's name gives the reason.
fn apply_path(path: &Path, record: &mut Record) {
    let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());

    record.source = Some(path.display().to_string());
    record.tournament = std::path::absolute(path)
        .ok()
        .and_then(|path| name(path.parent()?))
        .filter(|folder| folder != STDIN)
        .map(without_archive_extensions);
    if record.reason.is_none() && record.result != GameResult::Unfinished {
        record.reason = name(path).and_then(|name| ending::reason_in_file_name(&name));
    }
}

/// A file at the top of `Cup.tar.gz` belongs to the tournament `Cup`, as it would once unpacked.
fn without_archive_extensions(mut folder: String) -> String {
    while let Some((stem, extension)) = folder.rsplit_once('.')
        && ARCHIVE_EXTENSIONS.contains(&extension.to_lowercase().as_str())
    {
        folder.truncate(stem.len());
    }
    folder
}

/// The platform's rules changed over the years. Where ours do not give its reason, the result
/// still stands.
fn move_unfounded_reason_to_note(record: &mut Record) {
    if let Some(reason) = record.reason
        && let Err(VerifyError::Unfounded { .. } | VerifyError::WrongEnding { .. }) =
            record.verify()
    {
        record.reason = None;
        record.note = Some(format!("the platform gave the reason {reason}"));
    }
}

fn parse_time_control(text: &str) -> Option<TimeControl> {
    let base = match text.parse().ok()? {
        0 => return None,
        seconds @ ..=MOST_SECONDS => Duration::from_secs(seconds),
        milliseconds => Duration::from_millis(milliseconds),
    };
    Some(TimeControl::new(base, Duration::ZERO))
}

impl Draft {
    /// Reads a starred line of the game, without its star.
    fn read_line(&mut self, text: &str) -> Result<(), String> {
        if ending::apply(text, &self.names, &mut self.record)? {
            return Ok(());
        }

        let words = || text.split_whitespace();
        let is_rank = words().count() == 4 && words().all(|word| word.len() == 1);
        match words().take(5).collect::<Vec<_>>()[..] {
            _ if is_rank => self.board.add_rank(words()),
            ["first", color] => {
                self.board.set_first_color(color);
                // The result line is read with the board's help. A fault is told at the game's end.
                self.record.start = self.board.position().ok().flatten();
            }
            ["Comment", ..] => self.is_closed = true,
            ["time", time] => self.record.time_control = parse_time_control(time),
            [number, ..] if lenient::without_number(number) != number => {
                let plies = words().map(lenient::without_number);
                for word in plies.filter(|word| !word.is_empty()) {
                    self.record.push_word(word)?;
                }
            }
            [] => {}
            _ => return Err("this line is neither plies nor a result".into()),
        }
        Ok(())
    }
}
