//! A table with a game a row: CSV, or the same with tabs or semicolons.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crate::cdc::tags;
use crate::cells::{self, MOST_COLUMNS, Splitter};
use crate::error::ReadError;
use crate::lines::{GARBLED, Line};
use crate::parsed::{Parsed, ParsedGame};
use crate::record::Record;
use crate::spreadsheet::{self, spreadsheet_text};
use crate::{lenient, start};

/// The columns that hold a tag. `plies` and `clocks_ms` follow them.
const COLUMNS: [(&str, &str); 20] = [
    ("id", "GameId"),
    ("tournament", "Event"),
    ("round", "Round"),
    ("first", "First"),
    ("second", "Second"),
    ("result", "Result"),
    ("reason", "Reason"),
    ("date", "Date"),
    ("time", "UTCTime"),
    ("time_control", "TimeControl"),
    ("no_progress", "NoProgress"),
    ("repetition", "Repetition"),
    ("superseded_by", "SupersededBy"),
    ("playoff", "Playoff"),
    ("bye", "Bye"),
    ("note", "Note"),
    ("source", "Source"),
    ("secret", "Secret"),
    ("first_nonce", "FirstNonce"),
    ("second_nonce", "SecondNonce"),
];
/// The columns that follow `clocks_ms`, so that the earlier ones stay where programs expect them.
const LATER_COLUMNS: [(&str, &str); 16] = [
    ("game_uid", "GameUid"),
    ("tiebreaks", "Tiebreaks"),
    ("tournament_info", "TournamentInfo"),
    ("start", "Start"),
    ("opening_plies", "OpeningPlies"),
    (OPENING_DEAL, "Deal"),
    ("first_time_control", "FirstTimeControl"),
    ("second_time_control", "SecondTimeControl"),
    ("first_move_time", "FirstMoveTime"),
    ("second_move_time", "SecondMoveTime"),
    ("first_sha256", "FirstSha256"),
    ("second_sha256", "SecondSha256"),
    ("first_cpu_time", "FirstCpuTime"),
    ("second_cpu_time", "SecondCpuTime"),
    ("first_peak_memory", "FirstPeakMemory"),
    ("second_peak_memory", "SecondPeakMemory"),
];
/// The secret gives the deal, so only a game with an opening has it written out. It shows there
/// whether the opening was altered.
const OPENING_DEAL: &str = "opening_deal";
/// The columns whose values a spreadsheet may write in another way. The others are taken as they are.
const NOT_TEXT: [&str; 19] = [
    "id",
    "round",
    "result",
    "reason",
    "date",
    "time",
    "time_control",
    "no_progress",
    "repetition",
    "superseded_by",
    "playoff",
    "secret",
    "start",
    "opening_plies",
    OPENING_DEAL,
    "first_time_control",
    "second_time_control",
    "first_move_time",
    "second_move_time",
];
const DELIMITERS: [u8; 3] = *b"\t,;";
/// A quote that is still open after this many lines is taken for a mistake.
const MOST_LINES_IN_A_ROW: usize = 100;

pub(crate) fn header() -> String {
    let earlier = COLUMNS.map(|(column, _)| column).join(",");
    let later = LATER_COLUMNS.map(|(column, _)| column).join(",");
    format!("{earlier},plies,clocks_ms,{later}\n")
}

pub(crate) fn write(record: &Record) -> String {
    let tags = tags::of(record);
    let push_tags = |row: &mut String, columns: &[(&str, &str)]| {
        for &(column, tag) in columns {
            let value = tags
                .iter()
                .find(|(name, _)| *name == tag)
                .filter(|_| column != OPENING_DEAL || record.has_opening())
                .map_or("", |(_, value)| value);
            cells::push(row, &spreadsheet_text(value));
        }
    };
    let mut row = String::new();
    push_tags(&mut row, &COLUMNS);

    let plies: Vec<_> = record.bare_plies().map(|ply| ply.to_string()).collect();
    cells::push(&mut row, &plies.join(" "));

    // The clocks are written only if all are known.
    let clocks: Option<Vec<_>> = record
        .plies
        .iter()
        .map(|ply| Some(ply.clock?.as_millis().to_string()))
        .collect();
    cells::push(&mut row, &clocks.unwrap_or_default().join(" "));

    push_tags(&mut row, &LATER_COLUMNS);
    // The last cell has no comma after it.
    row.pop();
    row + "\n"
}

pub(crate) fn recognizes(line: &str) -> bool {
    Header::parse(line).is_some()
}

/// The line that names the columns.
struct Header {
    splitter: Splitter,
    width: usize,
    /// Where each of the columns that banqi knows is.
    places: HashMap<&'static str, usize>,
}

impl Header {
    /// Finds the delimiter with which `line` names a column `plies`.
    fn parse(line: &str) -> Option<Self> {
        let names_plies = line.to_ascii_lowercase().contains("plies");
        if !names_plies || line.starts_with(['{', '[']) || lenient::has_flip(line) {
            return None;
        }

        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let headings = splitter.split(line).cells;
            let place = |column| {
                let is_column = |heading: &String| spreadsheet::is_same_heading(heading, column);
                Some((column, headings.iter().position(is_column)?))
            };

            let columns = COLUMNS
                .iter()
                .chain(&LATER_COLUMNS)
                .map(|(column, _)| *column);
            let places: HashMap<_, _> = columns
                .chain(["plies", "clocks_ms"])
                .filter_map(place)
                .collect();
            places.contains_key("plies").then_some(Self {
                splitter,
                width: headings.len(),
                places,
            })
        })
    }
}

#[derive(Default)]
pub(crate) struct Parser {
    header: Option<Header>,
    /// A row whose quoted cell goes on in the next line.
    unfinished: Option<RowText>,
}

struct RowText {
    first_line: usize,
    last_line: usize,
    text: String,
    is_garbled: bool,
}

impl RowText {
    fn unclosed_quote(&self) -> ReadError {
        let cause = format!(
            "a quote in this row is never closed, so nothing is read up to line {}",
            self.last_line
        );
        ReadError::damaged(self.first_line, cause)
    }
}

impl Parser {
    pub(crate) fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        let text = "\t".repeat(line.tabs) + &line.text;

        if self.unfinished.is_none() {
            if line.is_code_fence() {
                return;
            }
            // Files joined end to end repeat the header.
            if let Some(header) = Header::parse(&text) {
                self.header = Some(header);
                return;
            }
        }
        let Some(header) = &mut self.header else {
            return;
        };

        let row = match self.unfinished.take() {
            None => RowText {
                first_line: line.number,
                last_line: line.number,
                text,
                is_garbled: line.garbled,
            },
            Some(mut row) => {
                row.last_line = line.number;
                row.text.extend(["\n", &text]);
                row.is_garbled |= line.garbled;
                if !text.contains('"') {
                    self.unfinished = Some(row);
                    return;
                }
                row
            }
        };

        let split = header.splitter.split(&row.text);
        if split.has_open_quote && row.text.lines().count() < MOST_LINES_IN_A_ROW {
            self.unfinished = Some(row);
        } else if split.has_open_quote {
            parsed.push_back(Err(row.unclosed_quote()));
        } else if row.is_garbled {
            parsed.push_back(Err(ReadError::damaged(row.first_line, GARBLED)));
        } else if split.cells.len() > MOST_COLUMNS {
            let cause = format!("the row has over {MOST_COLUMNS} cells");
            parsed.push_back(Err(ReadError::damaged(row.first_line, cause)));
        } else if split.cells.iter().any(|cell| !cell.is_empty()) {
            let mut warnings = Vec::new();
            parsed.push_back(match read_record(header, &split.cells, &mut warnings) {
                Ok(record) => Ok(ParsedGame {
                    line: row.first_line,
                    record,
                    warnings,
                }),
                Err(cause) => Err(ReadError::damaged(row.first_line, cause)),
            });
        }
    }

    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        if let Some(row) = self.unfinished.take() {
            parsed.push_back(Err(row.unclosed_quote()));
        } else if self.header.is_none() {
            parsed.push_back(Err(ReadError::damaged(1, "no line names a column `plies`")));
        }
    }
}

fn read_record(
    header: &Header,
    cells: &[String],
    warnings: &mut Vec<String>,
) -> Result<Record, String> {
    let mut extra_cells = cells.iter().skip(header.width);
    if extra_cells.any(|cell| !cell.is_empty()) {
        return Err(format!(
            "the row has {} cells for {} columns",
            cells.len(),
            header.width
        ));
    }
    let cell = |column| {
        let text = header
            .places
            .get(column)
            .and_then(|&place| cells.get(place));
        text.map_or("", |text| spreadsheet::plain_text(text))
    };
    if ["first", "second", "result", "plies"]
        .into_iter()
        .all(|column| cell(column).is_empty())
    {
        return Err("this row is no game, since it has no players, result or plies".into());
    }

    let mut record = Record::default();
    for (column, tag) in COLUMNS.into_iter().chain(LATER_COLUMNS) {
        let in_column = |cause| format!("column {column}: {cause}");
        if let Some(value) = tag_value(column, cell(column), warnings).map_err(in_column)? {
            tags::apply(&mut record, tag, value).map_err(in_column)?;
        }
    }
    record.started = start::take(&mut record.tags, warnings);

    let words = spreadsheet::value(cell("plies"))
        .unwrap_or_default()
        .split_whitespace()
        .map(lenient::without_number);
    for word in words.filter(|word| !word.is_empty()) {
        record.push_word(word)?;
    }

    if let Some(clocks) = spreadsheet::value(cell("clocks_ms")) {
        apply_clocks(clocks, &mut record, warnings)?;
    }

    if let Some(secret) = record.secret.take() {
        // A game that has begun has nonces, though both may be empty.
        let stated_deal = record.deal.take();
        if record.plies.len() > record.opening_plies || stated_deal.is_some() {
            record.nonces.get_or_insert_default();
        }
        record.reveal(secret);
        record.deal = stated_deal.or(record.deal);
    }
    Ok(record)
}

/// The text of a cell as a tag would hold it, or `None` if the cell is empty.
fn tag_value(
    column: &str,
    cell: &str,
    warnings: &mut Vec<String>,
) -> Result<Option<String>, String> {
    if !NOT_TEXT.contains(&column) {
        return Ok((!cell.is_empty()).then(|| cell.into()));
    }
    let Some(value) = spreadsheet::value(cell) else {
        return Ok(None);
    };
    let number = || spreadsheet::whole_number(value).map(|number| number.to_string());
    let is_seconds = column.ends_with("time_control") || column.ends_with("move_time");

    Ok(Some(match column {
        "result" => {
            spreadsheet::check_result(value)?;
            value.into()
        }
        "reason" | "repetition" => spreadsheet::keyword(value),
        "id" | "round" | "playoff" => number().unwrap_or_else(|| {
            // PGN's `?` stands for an unknown round.
            if value != "?" {
                warnings.push(format!("column {column}: `{value}` is not a whole number"));
            }
            value.into()
        }),
        "no_progress" | "superseded_by" | "opening_plies" => {
            number().unwrap_or_else(|| value.into())
        }
        "start" if !tags::is_meant_as_position(value) => return Ok(None),
        // Seconds may have a fraction, so a point there does not part thousands.
        _ if is_seconds && value.contains('.') && !value.contains(['e', 'E']) => value.into(),
        _ if is_seconds => number().unwrap_or_else(|| value.replace(',', ".")),
        _ => value.into(),
    }))
}

fn apply_clocks(text: &str, record: &mut Record, warnings: &mut Vec<String>) -> Result<(), String> {
    let plies = record.plies.len();
    let clocks = text.split_whitespace();
    let count = clocks.clone().count();
    if count != plies {
        warnings.push(format!(
            "column clocks_ms: there are {count} clocks for {plies} plies"
        ));
    }

    for (ply, clock) in record.plies.iter_mut().zip(clocks) {
        let milliseconds = spreadsheet::whole_number(clock)
            .ok_or_else(|| format!("column clocks_ms: `{clock}` is not a whole number"))?;
        ply.clock = Some(Duration::from_millis(milliseconds));
    }
    Ok(())
}
