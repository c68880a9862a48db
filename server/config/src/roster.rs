//! The roster: more players, one a row of a table.
//!
//! Each row is written out as a `[[player]]` table and read as one, so that both take the same keys.

use std::path::Path;

use banqi_bridge::{CommandLine, Protocol};
use banqi_tournament::PlayerKind;
use toml::{Table, Value};

use crate::error::{FileError, Place};
use crate::keys;
use crate::players::{Common, Player, WAYS_TO_PLAY, read_player};
use crate::section::Document;
use crate::spreadsheet::{self, Row, as_key};
use crate::text_file::TextFile;

/// A heading that is at least this similar to a key is probably a slip.
const LEAST_SIMILARITY: f64 = 0.92;

/// `base` is the roster's folder, as seen from the tournament file's.
pub(crate) fn read(
    file: &TextFile,
    base: &Path,
    common: &Common,
    warnings: &mut Vec<FileError>,
) -> Result<Vec<Player>, FileError> {
    let mut rows = spreadsheet::rows(file, "name")?.into_iter();
    let Some(headings) = rows.next() else {
        return Ok(Vec::new());
    };
    check_headings(file, &headings, warnings)?;

    let folder = file.path.parent().unwrap_or(Path::new("."));
    let mut players = Vec::new();
    for row in rows {
        let mut player = read_row(&headings.cells, &row.cells, folder, common)
            .map_err(|cause| file.error(row.line, cause))?;
        if let PlayerKind::Engine(engine) = &mut player.entrant.kind {
            engine.base = base.into();
        }
        player.place = Place {
            file: Some(file.path.clone()),
            line: row.line,
        };
        player.place_of_name = player.place.clone();
        players.push(player);
    }

    if players.is_empty() {
        return Err(file.error(headings.line, "the roster has no row below its headings"));
    }
    Ok(players)
}

fn check_headings(
    file: &TextFile,
    headings: &Row,
    warnings: &mut Vec<FileError>,
) -> Result<(), FileError> {
    let at_headings = |message: String| file.error(headings.line, message);
    if let Some(encoding) = file.encoding {
        warnings.push(at_headings(format!(
            "the roster was read as {encoding}; if names look wrong, save it as \"CSV UTF-8\""
        )));
    }

    let mut keys_seen = Vec::new();
    for heading in &headings.cells {
        let key = as_key(heading);
        if keys_seen.contains(&key) {
            return Err(at_headings(format!("two columns are `{key}`; rename one")));
        }
        if keys::PLAYER.has(&key) {
            keys_seen.push(key);
        } else if let Some(meant) = keys::PLAYER.closest_to(&key, LEAST_SIMILARITY) {
            warnings.push(at_headings(format!(
                "the column {heading:?} only goes to the grade sheet; did you mean `{meant}`?"
            )));
        }
    }
    Ok(())
}

fn read_row(
    headings: &[String],
    cells: &[String],
    folder: &Path,
    common: &Common,
) -> Result<Player, String> {
    if cells
        .iter()
        .any(|cell| cell.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err("this row has bytes that are not text; save the file as \"CSV UTF-8\"".into());
    }

    let mut table = Table::new();
    let mut roster_cells = Vec::new();
    for column in 0..headings.len().max(cells.len()) {
        let heading = headings.get(column).map_or("", String::as_str);
        let cell = cells.get(column).map_or("", String::as_str);
        let key = as_key(heading);
        if column >= headings.len() && !cell.is_empty() {
            return Err(
                "this row has more cells than there are headings; put a cell that has a \
                        comma in quotes"
                    .into(),
            );
        } else if keys::PLAYER.has(&key) && !cell.is_empty() {
            add_key(&mut table, &key, cell, folder).map_err(|cause| format!("{key}: {cause}"))?;
        } else if !keys::PLAYER.has(&key) && !heading.is_empty() {
            roster_cells.push((heading.to_owned(), cell.to_owned()));
        }
    }

    if !table.contains_key("name") {
        return Err("this row has no name".into());
    }
    let is_human = table.get("human") == Some(&true.into());
    if !is_human && !WAYS_TO_PLAY.iter().any(|&key| table.contains_key(key)) {
        return Err("this row has no command, bot or token; give it one, or remove it".into());
    }
    let text = table.to_string();
    let document = Document::parse(&text).map_err(|error| error.message)?;
    let player = read_player(&document.root(), common, &mut Vec::new());
    let mut player = player.map_err(|error| error.message)?;
    player.entrant.roster_cells = roster_cells;
    Ok(player)
}

fn add_key(table: &mut Table, key: &str, cell: &str, folder: &Path) -> Result<(), &'static str> {
    match key {
        "anchor" | "baseline" | "human" => add(table, key, truth(cell)?.into()),
        "rating" => add(table, key, whole_number(cell)?.into()),
        "env" | "command" => add_command_line(table, key, cell, folder),
        _ => add(table, key, cell.into()),
    }
}

fn add_command_line(
    table: &mut Table,
    key: &str,
    cell: &str,
    folder: &Path,
) -> Result<(), &'static str> {
    let mut text = cell;
    if let Some((protocol, rest)) = cell.split_once(':')
        && protocol.parse::<Protocol>().is_ok()
    {
        add(table, "protocol", protocol.into())?;
        text = rest;
    }

    let line = CommandLine::parse(text, folder)?;
    for (name, value) in line.env {
        if let Value::Table(env) = table.entry("env").or_insert(Table::new().into()) {
            env.insert(name, value.into());
        }
    }
    match key {
        "command" => add(table, key, line.words.into()),
        _ if line.words.is_empty() => Ok(()),
        _ => Err("write the variables as in a shell, such as DEPTH=3 BOOK=off"),
    }
}

fn add(table: &mut Table, key: &str, value: Value) -> Result<(), &'static str> {
    match table.insert(key.into(), value) {
        Some(earlier) if earlier != table[key] => Err("this row names two protocols; keep one"),
        _ => Ok(()),
    }
}

fn truth(cell: &str) -> Result<bool, &'static str> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" | "y" | "x" | "1" | "1.0" => Ok(true),
        "false" | "no" | "n" | "0" | "0.0" => Ok(false),
        _ => Err("write true or false, or leave the cell empty"),
    }
}

fn whole_number(cell: &str) -> Result<i64, &'static str> {
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    digits
        .parse()
        .map_err(|_| "write a whole number, or leave the cell empty")
}
