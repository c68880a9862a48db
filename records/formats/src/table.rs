//! A table with a game a row: CSV, or the same with tabs or semicolons.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::time::Duration;

use crate::cdc::tags;
use crate::error::ReadError;
use crate::lenient;
use crate::lines::Line;
use crate::reader::Parsed;
use crate::record::Record;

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
const DELIMITERS: [char; 3] = ['\t', ',', ';'];
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const LONGEST_ROW: usize = 64 << 20;

/// `text` as a cell that a spreadsheet will not take for a formula: if need be, after a `'`.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// With any quotes before it too, so that reading can always take one away.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS) && text.parse::<f64>().is_err()
}

pub(crate) fn header() -> String {
    COLUMNS
        .iter()
        .flat_map(|(column, _)| [column, ","])
        .chain(["plies,clocks_ms\n"])
        .collect()
}

pub(crate) fn write(record: &Record) -> String {
    let known = tags::of(record);
    let cell = |(_, tag): &(_, &str)| {
        let text = spreadsheet_text(
            known
                .iter()
                .find(|(name, _)| name == tag)
                .map_or("", |(_, value)| value),
        );
        let is_plain = !text.contains([',', '"', '\n', '\r']) && text.trim() == text;
        if is_plain {
            text.into()
        } else {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
    };
    let plies: Vec<_> = record.bare_plies().map(|ply| ply.to_string()).collect();
    let clocks: Option<Vec<_>> = record
        .plies
        .iter()
        .map(|ply| Some(ply.clock?.as_millis().to_string()))
        .collect();
    let cells: Vec<_> = COLUMNS
        .iter()
        .map(cell)
        .chain([plies.join(" "), clocks.unwrap_or_default().join(" ")])
        .collect();
    cells.join(",") + "\n"
}

pub(crate) fn recognizes(line: &str) -> bool {
    headings(line).is_some()
}

fn headings(line: &str) -> Option<(char, Vec<String>)> {
    let with = |delimiter| {
        let cells: Vec<_> = split(line, delimiter)
            .iter()
            .map(|cell| cell.trim().to_lowercase())
            .collect();
        cells
            .iter()
            .any(|cell| cell == "plies")
            .then_some((delimiter, cells))
    };
    DELIMITERS
        .into_iter()
        .find_map(with)
        .filter(|_| !line.starts_with(['{', '[']))
}

/// Spaces around a cell count only inside quotes.
fn split(row: &str, delimiter: char) -> Vec<String> {
    let (mut cells, mut cell, mut is_quoted) = (Vec::new(), String::new(), false);
    let (mut characters, mut spaces) = (row.chars().peekable(), 0);
    while let Some(character) = characters.next() {
        if character == ' ' && !is_quoted {
            spaces += usize::from(!cell.is_empty());
            continue;
        }
        let spaces = std::mem::take(&mut spaces);
        match character {
            '"' if is_quoted && characters.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.is_empty() => is_quoted = !is_quoted,
            _ if character == delimiter && !is_quoted => cells.push(std::mem::take(&mut cell)),
            _ => cell.extend(std::iter::repeat_n(' ', spaces).chain([character])),
        }
    }
    // An open quote is told by a last cell of its own.
    cells.extend(
        [cell]
            .into_iter()
            .chain(is_quoted.then(|| OPEN_QUOTE.into())),
    );
    cells
}

const OPEN_QUOTE: &str = "\0open";

#[derive(Default)]
pub(crate) struct Parser {
    headings: Option<(char, Vec<String>)>,
    /// A row whose quoted cell goes on in the next line, and the line on which it starts.
    unfinished: Option<(usize, String)>,
}

impl Parser {
    pub(crate) fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        let text = "\t".repeat(line.tabs) + &line.text;
        // Files joined end to end repeat the heading.
        if self.unfinished.is_none() && !text.contains('(') && recognizes(&text) {
            self.headings = headings(&text);
            return;
        }
        let Some((delimiter, headings)) = &self.headings else {
            return;
        };
        if let Some((_, row)) = self
            .unfinished
            .as_mut()
            .filter(|(_, row)| !text.contains('"') && row.len() < LONGEST_ROW)
        {
            return row.extend(["\n", &text]);
        }
        let (number, row) = self
            .unfinished
            .take()
            .map_or((line.number, text.clone()), |(number, row)| {
                (number, row + "\n" + &text)
            });
        let cells = split(&row, *delimiter);
        if cells.last().is_some_and(|last| last == OPEN_QUOTE) && row.lines().count() < 100 {
            self.unfinished = Some((number, row));
        } else if cells.iter().any(|cell| !cell.is_empty()) {
            let record = line
                .check_encoding()
                .and_then(|()| record(headings, &cells));
            parsed.push_back(
                record
                    .map(|record| (number, record))
                    .map_err(|cause| ReadError::damaged(number, cause)),
            );
        }
    }

    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        if let Some((line, _)) = self.unfinished.take() {
            parsed.push_back(Err(ReadError::damaged(
                line,
                "a quote in this row is never closed",
            )));
        } else if self.headings.is_none() {
            parsed.push_back(Err(ReadError::damaged(1, "no line names a column `plies`")));
        }
    }
}

fn record(headings: &[String], cells: &[String]) -> Result<Record, String> {
    if cells
        .iter()
        .skip(headings.len())
        .any(|cell| !cell.is_empty())
    {
        return Err(format!(
            "the row has {} cells for {} columns",
            cells.len(),
            headings.len()
        ));
    }
    let cell = |column: &str| {
        let text = cells.get(headings.iter().position(|heading| heading == column)?)?;
        Some(
            text.strip_prefix('\'')
                .filter(|rest| is_formula(rest))
                .unwrap_or(text),
        )
        .filter(|text| !text.is_empty())
    };
    let mut record = Record::default();
    for (column, tag) in COLUMNS {
        if let Some(text) = cell(column).filter(|text| (column, *text) != ("reason", "-")) {
            tags::apply(&mut record, tag, text.into())
                .map_err(|cause| format!("column {column}: {cause}"))?;
        }
    }
    record.started = tags::take_start(&mut record.tags);
    let words = cell("plies")
        .unwrap_or_default()
        .split_whitespace()
        .map(lenient::without_number);
    for word in words.filter(|word| !word.is_empty()) {
        record.push_word(word)?;
    }
    for (ply, ms) in record
        .plies
        .iter_mut()
        .zip(cell("clocks_ms").unwrap_or_default().split_whitespace())
    {
        ply.clock =
            Some(Duration::from_millis(ms.parse().map_err(|_| {
                format!("column clocks_ms: `{ms}` is no number")
            })?));
    }
    if let Some(secret) = record.secret.take() {
        // A game that has begun has nonces, though both may be empty.
        if !record.plies.is_empty() {
            record.nonces.get_or_insert_default();
        }
        record.reveal(secret);
    }
    Ok(record)
}
