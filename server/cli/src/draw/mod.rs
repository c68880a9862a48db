//! Values to text for a terminal. Nothing here prints.

pub(crate) mod board;
pub(crate) mod openings;

use banqi_formats::Record;
use banqi_rules::{GameResult, Seat};
use comfy_table::{CellAlignment, Table, presets};

/// Text from a file, made safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(crate) fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// In percent.
pub(crate) fn interval(ends: Option<banqi_analysis::Interval>) -> String {
    ends.map_or("-".into(), |[low, high]| {
        format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high)
    })
}

/// `1 game`, `2 games`, `3 plies`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

pub(crate) fn player(record: &Record, seat: Seat) -> String {
    printable(record.players[seat].as_deref().unwrap_or("?"))
}

/// Why the game ended, or that it has not.
pub(crate) fn reason(record: &Record) -> &'static str {
    match (record.reason, record.result) {
        (Some(reason), _) => reason.as_str(),
        (None, GameResult::Unfinished) => "unfinished",
        (None, _) => "reason unknown",
    }
}

/// Aligned columns under a line of headings. Those whose place is in `text` keep to the left.
pub(crate) fn columns(
    headings: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = Vec<String>>,
    text: &[usize],
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.into_iter().map(|heading| heading.to_string()))
        .add_rows(rows);
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !text.contains(&place) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
