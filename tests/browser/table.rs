//! Compares a page's table, cell by cell, with that of `banqi standings`.

use serde_json::{Value, json};

use crate::support::{Browser, Json, Sandbox};

const TABLE: &str = "[...document.querySelectorAll('#standings tr[data-key]')].map((row) => {
    const text = (selector) => row.querySelector(selector)?.textContent ?? '';
    const met = [...row.querySelectorAll('.crossed')].filter((cell) => cell.textContent);
    return {
        rank: text('.rank'),
        medal: row.querySelector('.rank').dataset.medal ?? null,
        name: text('.name strong'),
        withdrawn: text('.withdrawn') !== '',
        points: text('.total'),
        results: text('.results'),
        elo: text('.elo'),
        against: Object.fromEntries(met.map((cell) => [cell.dataset.key, cell.textContent])),
        byes: text('.byes'),
        tiebreaks: text('.ties').match(/[0-9.]+/g) ?? [],
    };
})";

/// Waits until the page has the table that `standings` prints with these arguments, and returns that.
#[track_caller]
pub(super) fn assert_shows_the_table(
    browser: &Browser,
    sandbox: &Sandbox,
    arguments: &str,
) -> Value {
    let table = sandbox
        .run(&format!("standings --json --ratings {arguments}"))
        .json();
    let rows = table["standings"].items();
    let has_met = |row: &Value| {
        row["against"]
            .as_object()
            .is_some_and(|met| !met.is_empty())
    };
    let shows_ties = rows
        .iter()
        .any(|row| has_met(row) && !row["tiebreaks"].is_null());

    let expected: Vec<_> = rows.iter().map(|row| cells_of(row, shows_ties)).collect();
    browser.wait_for(TABLE, expected);
    table
}

fn cells_of(row: &Value, shows_ties: bool) -> Value {
    let number = |value: &Value| value.as_f64().unwrap().to_string();
    let elo = match (row["elo"].as_f64(), row["elo_error"].as_f64()) {
        (Some(elo), Some(error)) => format!("{elo:+.0} ±{error:.0}"),
        (Some(elo), None) => format!("{elo:+.0}"),
        (None, _) => String::new(),
    };
    let against = row["against"].as_object().into_iter().flatten();
    let against: Value = against
        .map(|(name, points)| (name.clone(), number(points)))
        .collect();
    let tiebreaks = row["tiebreaks"]
        .as_array()
        .filter(|_| shows_ties)
        .into_iter()
        .flatten();

    json!({
        "rank": row["rank"].to_string(),
        "medal": row["medal"],
        "name": row["name"],
        "withdrawn": row["withdrawn"] == true,
        "points": number(&row["points"]),
        "results": format!("{}-{}-{}", row["wins"], row["draws"], row["losses"]),
        "elo": elo,
        "against": against,
        "byes": row["byes"].as_array().map(|byes| (2 * byes.len()).to_string()).unwrap_or_default(),
        "tiebreaks": tiebreaks.map(|tiebreak| number(&tiebreak["value"])).collect::<Vec<_>>(),
    })
}
