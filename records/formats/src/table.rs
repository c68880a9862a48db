//! A table with a game a row: CSV, or the same with tabs or semicolons.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::time::Duration;

use crate::cdc::tags;
use crate::cells::{self, Splitter};
use crate::error::ReadError;
use crate::lenient;
use crate::lines::Line;
use crate::parsed::{Parsed, ParsedGame};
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
const DELIMITERS: [u8; 3] = *b"\t,;";
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const LONGEST_ROW: usize = 64 << 20;
/// A quote that is still open after this many lines is taken for a mistake.
const MOST_LINES_IN_A_ROW: usize = 100;
const UNCLOSED_QUOTE: &str = "a quote in this row is never closed";

/// Puts a `'` before `text` if a spreadsheet would otherwise take it for a formula.
///
/// ```
/// use banqi_formats::spreadsheet_text;
///
/// assert_eq!(spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(spreadsheet_text("-1.5"), "-1.5");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if is_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Text such as `'=1` counts too. It gets a second `'`, so that reading can always take one away.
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
    let tags = tags::of(record);
    let mut row = String::new();
    for (_, tag) in COLUMNS {
        let value = tags
            .iter()
            .find(|(name, _)| *name == tag)
            .map_or("", |(_, value)| value);
        cells::push(&mut row, &spreadsheet_text(value));
    }

    let plies: Vec<_> = record.bare_plies().map(|ply| ply.to_string()).collect();
    cells::push(&mut row, &plies.join(" "));

    // The clocks are written only if all are known. Digits and spaces need no quotes.
    let clocks: Option<Vec<_>> = record
        .plies
        .iter()
        .map(|ply| Some(ply.clock?.as_millis().to_string()))
        .collect();
    row + &clocks.unwrap_or_default().join(" ") + "\n"
}

pub(crate) fn recognizes(line: &str) -> bool {
    Header::parse(line).is_some()
}

/// The line that names the columns.
struct Header {
    splitter: Splitter,
    /// The names, in lower case.
    columns: Vec<String>,
}

impl Header {
    /// Finds the delimiter with which `line` names a column `plies`.
    fn parse(line: &str) -> Option<Self> {
        let line = line.to_lowercase();
        if line.starts_with(['{', '[']) || !line.contains("plies") {
            return None;
        }

        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let cells = splitter.split(&line).cells;
            let columns: Vec<_> = cells.iter().map(|cell| cell.trim().to_owned()).collect();
            let has_plies = columns.iter().any(|column| column == "plies");
            has_plies.then_some(Self { splitter, columns })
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
    text: String,
}

impl Parser {
    pub(crate) fn feed(&mut self, line: &Line, parsed: &mut VecDeque<Parsed>) {
        let text = "\t".repeat(line.tabs) + &line.text;

        // Files joined end to end repeat the header. A line with a flip is never one.
        if self.unfinished.is_none()
            && !text.contains('(')
            && let Some(header) = Header::parse(&text)
        {
            self.header = Some(header);
            return;
        }
        let Some(header) = &mut self.header else {
            return;
        };

        let row = match self.unfinished.take() {
            None => RowText {
                first_line: line.number,
                text,
            },
            Some(mut row) => {
                let stays_open = !text.contains('"') && row.text.len() < LONGEST_ROW;
                row.text.extend(["\n", &text]);
                if stays_open {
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
            parsed.push_back(Err(ReadError::damaged(row.first_line, UNCLOSED_QUOTE)));
        } else if split.cells.iter().any(|cell| !cell.is_empty()) {
            let record = line
                .check_encoding()
                .and_then(|()| read_record(&header.columns, &split.cells));
            parsed.push_back(match record {
                Ok(record) => Ok(ParsedGame {
                    line: row.first_line,
                    record,
                }),
                Err(cause) => Err(ReadError::damaged(row.first_line, cause)),
            });
        }
    }

    pub(crate) fn finish(&mut self, parsed: &mut VecDeque<Parsed>) {
        if let Some(row) = self.unfinished.take() {
            parsed.push_back(Err(ReadError::damaged(row.first_line, UNCLOSED_QUOTE)));
        } else if self.header.is_none() {
            parsed.push_back(Err(ReadError::damaged(1, "no line names a column `plies`")));
        }
    }
}

/// The text in `column`, without the `'` that [`spreadsheet_text`] adds. It is empty if the row
/// has no such cell.
fn cell_text<'a>(columns: &[String], cells: &'a [String], column: &str) -> &'a str {
    let index = columns.iter().position(|name| name == column);
    let text = index
        .and_then(|index| cells.get(index))
        .map_or("", String::as_str);
    text.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(text)
}

fn read_record(columns: &[String], cells: &[String]) -> Result<Record, String> {
    let mut extra_cells = cells.iter().skip(columns.len());
    if extra_cells.any(|cell| !cell.is_empty()) {
        return Err(format!(
            "the row has {} cells for {} columns",
            cells.len(),
            columns.len()
        ));
    }
    let cell = |column| cell_text(columns, cells, column);

    let mut record = Record::default();
    for (column, tag) in COLUMNS {
        let text = cell(column);
        let is_unknown = text.is_empty() || (column == "reason" && text == "-");
        if !is_unknown {
            tags::apply(&mut record, tag, text.into())
                .map_err(|cause| format!("column {column}: {cause}"))?;
        }
    }
    record.started = tags::take_start(&mut record.tags);

    let words = cell("plies")
        .split_whitespace()
        .map(lenient::without_number);
    for word in words.filter(|word| !word.is_empty()) {
        record.push_word(word)?;
    }

    let clocks = cell("clocks_ms").split_whitespace();
    for (ply, clock) in record.plies.iter_mut().zip(clocks) {
        let milliseconds = clock
            .parse()
            .map_err(|_| format!("column clocks_ms: `{clock}` is no number"))?;
        ply.clock = Some(Duration::from_millis(milliseconds));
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
