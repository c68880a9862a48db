use banqi_tournament::{Row, Tiebreak};

use super::{columns, printable};

/// A wider cross-table would not fit a terminal.
const MOST_CROSSED: usize = 20;

/// The ranking, what each player took from each other, and the working of any tie-break.
pub(crate) fn draw(rows: &[Row]) -> String {
    let crossed = if rows.len() <= MOST_CROSSED { rows } else { &[] };
    let headings = ["Rank", "Player", "Points", "W-D-L"].map(String::from).into_iter();
    let headings = headings.chain(crossed.iter().map(|row| column_name(row, rows)));
    let cells = |row: &Row| {
        let against = crossed.iter().map(|opponent| match row.against.get(&opponent.name) {
            _ if opponent.name == row.name => "x".to_owned(),
            Some(points) => points.to_string(),
            None => "-".to_owned(),
        });
        let tally = format!("{}-{}-{}", row.wins, row.draws, row.losses);
        [row.rank.to_string(), printable(&row.name), row.points.to_string(), tally]
            .into_iter()
            .chain(against)
            .collect()
    };
    let table = columns(headings, rows.iter().map(cells), &[1]);
    let ties = rows.chunk_by(|a, b| a.points == b.points).filter_map(tie);
    [table].into_iter().chain(ties).collect::<Vec<_>>().join("\n")
}

/// As much of the name as lets all columns fit beside each other. They follow the rows' order.
fn column_name(row: &Row, rows: &[Row]) -> String {
    let width = (60 / rows.len()).saturating_sub(2).max(3);
    console::truncate_str(&printable(&row.name), width, "").into_owned()
}

fn tie(tied: &[Row]) -> Option<String> {
    let has_played = |row: &Row| !row.against.is_empty();
    if tied[0].tiebreaks.is_empty() || !tied.iter().any(has_played) {
        return None;
    }
    let working = |row: &Row| {
        let values =
            row.tiebreaks.iter().map(|(tiebreak, value)| format!("{} {value}", label(*tiebreak)));
        format!("{} ({})", printable(&row.name), values.collect::<Vec<_>>().join(", "))
    };
    Some(format!(
        "Tied on {}: {}",
        tied[0].points,
        tied.iter().map(working).collect::<Vec<_>>().join(", ")
    ))
}

const fn label(tiebreak: Tiebreak) -> &'static str {
    match tiebreak {
        Tiebreak::HeadToHead => "head to head",
        Tiebreak::SonnebornBerger => "Sonneborn-Berger",
        Tiebreak::Wins => "wins",
    }
}
