//! Numbers, names and tables as text.

use banqi_analysis::{Interval, Tally};
use banqi_formats::Record;
use banqi_rules::{GameResult, Seat};
use comfy_table::{CellAlignment, ColumnConstraint, Table, Width, presets};

const GAP: u16 = 2;

/// Makes text from a file or from the network safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub(crate) fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// Writes an interval of shares in percent.
pub(crate) fn interval(ends: Option<Interval>) -> String {
    ends.map_or("-".into(), |[low, high]| {
        format!("{:.1} to {:.1}", 100.0 * low, 100.0 * high)
    })
}

pub(crate) fn win_draw_loss(tally: Tally) -> String {
    format!("{}-{}-{}", tally.wins, tally.draws, tally.losses)
}

/// Writes a count with its noun, as in `1 game`, `2 games` and `3 plies`.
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

/// Says why the game ended, or that it has not.
pub(crate) fn reason(record: &Record) -> &'static str {
    match (record.reason, record.result) {
        (Some(reason), _) => reason.as_str(),
        (None, GameResult::Unfinished) => "unfinished",
        (None, _) => "reason unknown",
    }
}

/// Lays rows out under a line of headings. The columns whose indexes are in `left_aligned` keep to
/// the left, and the others to the right.
pub(crate) fn columns(
    headings: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = Vec<String>>,
    left_aligned: &[usize],
) -> String {
    LongTable::new(headings, left_aligned).lay_out(rows)
}

/// Works like [`columns`], for rows that come a few at a time.
pub(crate) struct LongTable<'a> {
    /// They are taken by the first rows.
    headings: Option<Vec<String>>,
    left_aligned: &'a [usize],
    widths: Vec<u16>,
}

impl<'a> LongTable<'a> {
    pub(crate) fn new(
        headings: impl IntoIterator<Item = impl ToString>,
        left_aligned: &'a [usize],
    ) -> Self {
        let headings: Vec<_> = headings.into_iter().map(|own| own.to_string()).collect();
        Self {
            widths: vec![0; headings.len()],
            headings: Some(headings),
            left_aligned,
        }
    }

    /// No column is ever narrower than it was for the earlier rows.
    pub(crate) fn lay_out(&mut self, rows: impl IntoIterator<Item = Vec<String>>) -> String {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.add_rows(self.headings.take()).add_rows(rows);

        for (width, needed) in self
            .widths
            .iter_mut()
            .zip(table.column_max_content_widths())
        {
            *width = needed.max(*width);
        }
        for (index, (column, width)) in table.column_iter_mut().zip(&self.widths).enumerate() {
            column.set_padding((0, GAP));
            let least = Width::Fixed(width.saturating_add(GAP));
            column.set_constraint(ColumnConstraint::LowerBoundary(least));
            if !self.left_aligned.contains(&index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }
}
