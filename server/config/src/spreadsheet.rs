//! The rows of a table that a spreadsheet has saved, or that somebody has typed.

use csv::{ReaderBuilder, StringRecord};

use crate::error::FileError;
use crate::text_file::TextFile;

const DELIMITERS: [u8; 3] = *b"\t,;";
/// A school's list often has a title, a term and a teacher above its headings.
const MOST_TITLE_ROWS: usize = 10;
/// A last row of our own. It does not come out as one if a quote before it is never closed.
const END: &str = "\0";

pub(crate) struct Row {
    pub(crate) line: usize,
    pub(crate) cells: Vec<String>,
}

/// The heading as a key would be written: `Move time` is `move_time`.
pub(crate) fn as_key(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '-'], "_")
}

/// The rows that are not empty, from that of the headings on. One of those is `required`.
pub(crate) fn rows(file: &TextFile, required: &str) -> Result<Vec<Row>, FileError> {
    for delimiter in DELIMITERS {
        let mut rows = split(&file.text, delimiter);
        let is_required = |heading: &String| as_key(heading) == required;
        let mut top = rows.iter().take(MOST_TITLE_ROWS + 1);
        let Some(titles) = top.position(|row| row.cells.iter().any(is_required)) else {
            continue;
        };
        rows.drain(..titles);

        return match rows.pop() {
            Some(last) if last.cells != [END] => {
                Err(file.error(last.line, "a quote in this row is never closed"))
            }
            _ => Ok(rows),
        };
    }
    Err(file.error(
        1,
        format!("no row at the top has the heading `{required}`; add a row of headings"),
    ))
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let text = format!("{text}\n{END}");
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    let row = |record: StringRecord| {
        // The reader's position is that of any blank lines before the row.
        let position = record.position()?;
        let rest = text.get(position.byte().try_into().ok()?..)?;
        let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
        Some(Row {
            line: usize::try_from(position.line()).ok()? + blank_lines,
            cells: record.iter().map(plain_cell).collect(),
        })
    };
    let rows = reader.into_records().flatten().filter_map(row);
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}

/// The reader leaves the quotes on a cell that follows a space, and on `="007"`, which is how people
/// keep a spreadsheet from changing a cell.
fn plain_cell(cell: &str) -> String {
    let after_space = cell.starts_with(' ').then(|| cell.trim());
    let quoted = cell.trim().strip_prefix('=').or(after_space);
    let inner = quoted.and_then(|text| text.strip_prefix('"')?.strip_suffix('"'));
    inner.unwrap_or(cell.trim()).into()
}
