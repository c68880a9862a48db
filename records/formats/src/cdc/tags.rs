//! Tag pairs, such as `[First "Poyo"]`, to and from a record's fields.

use std::fmt::Display;
use std::str::FromStr;

use banqi_rules::{Deal, GameId, Position, Seat, Secret};
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

use super::time;
use crate::record::Record;

/// The tag `[Game "banqi"]` marks a record as dark chess when nothing else does.
pub(super) const GAME_TAG: &str = "Game";
pub(super) const GAME_NAME: &str = "banqi";

pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    pub(super) value: String,
}

pub(super) fn is_game_tag(name: &str, value: &str) -> bool {
    name == GAME_TAG && value == GAME_NAME
}

pub(crate) fn is_tag_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The tag at the start of `text`, and the text after it.
pub(super) fn split(text: &str) -> Result<(Tag<'_>, &str), String> {
    let malformed = || "a tag is written [Name \"value\"], with straight quotes".to_owned();
    let (name, quoted) = text
        .strip_prefix('[')
        .and_then(|rest| rest.split_once('"'))
        .ok_or_else(malformed)?;
    let name = name.trim();
    if !is_tag_name(name) {
        return Err(malformed());
    }

    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next().ok_or_else(malformed)? {
            '"' => break,
            '\\' => match chars.next().ok_or_else(malformed)? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                escaped @ ('"' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }

    let rest = chars
        .as_str()
        .trim_start()
        .strip_prefix(']')
        .ok_or_else(malformed)?;
    Ok((Tag { name, value }, rest))
}

pub(super) fn write(name: &str, value: &str) -> String {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!(
        "[{name} \"{}\"]\n",
        escaped.replace('\n', "\\n").replace('\r', "\\r")
    )
}

fn text(value: Option<impl Display>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// The tags of `record`, in the order in which they are written.
pub(crate) fn of(record: &Record) -> Vec<(&str, String)> {
    let started = record
        .started
        .map(|started| Offset::UTC.to_datetime(started));
    let time_of_day = started
        .map(DateTime::time)
        .filter(|&time| time != Time::midnight());
    let nonce = |seat| text(record.nonces.as_ref().map(|nonces| &nonces[seat]));
    let odds = record.time_odds.map(|own| own.map(time::write_control));
    let move_times = record.move_times.map(|own| own.map(time::write_seconds));
    let opening_plies = Some(record.opening_plies).filter(|&plies| plies > 0);
    let fields = [
        ("Event", record.tournament.clone()),
        ("Round", text(record.round)),
        ("First", record.players.first.clone()),
        ("Second", record.players.second.clone()),
        ("Result", text(Some(record.result))),
        ("Reason", text(record.reason)),
        ("Note", record.note.clone()),
        ("TimeControl", record.time_control.map(time::write_control)),
        ("FirstTimeControl", odds.first),
        ("SecondTimeControl", odds.second),
        ("FirstMoveTime", move_times.first),
        ("SecondMoveTime", move_times.second),
        ("Start", text(record.start)),
        ("OpeningPlies", text(opening_plies)),
        ("NoProgress", text(record.no_progress)),
        ("Repetition", text(record.repetition)),
        ("Date", text(started.map(|at| at.strftime("%Y.%m.%d")))),
        ("UTCTime", text(time_of_day)),
        ("GameId", text(record.id)),
        ("SupersededBy", text(record.superseded_by)),
        ("Source", record.source.clone()),
        ("FirstColor", text(record.color_of(Seat::First))),
        ("SecondColor", text(record.color_of(Seat::Second))),
        ("Commitment", text(record.commitment)),
        ("Secret", record.secret.as_ref().map(Secret::reveal)),
        ("FirstNonce", nonce(Seat::First)),
        ("SecondNonce", nonce(Seat::Second)),
        ("Deal", record.deal.as_ref().map(Deal::reveal)),
    ];

    let mut tags: Vec<_> = fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect();
    for (name, value) in &record.tags {
        if tags.iter().all(|(taken, _)| taken != name) {
            tags.push((name, value.clone()));
        }
    }
    tags
}

fn parsed<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value
        .trim()
        .parse()
        .map_err(|cause: T::Err| cause.to_string())
}

fn number<T: FromStr>(value: &str) -> Result<T, String> {
    value
        .trim()
        .parse()
        .map_err(|_| format!("{value:?} is not a whole number"))
}

/// Other programs' files use the name `Start` for a date or a time, which has at most two slashes.
pub(crate) fn is_meant_as_position(value: &str) -> bool {
    value.matches('/').count() > 2
}

/// A record does not name the usual start.
pub(crate) fn other_start(start: Position) -> Option<Position> {
    (start != Position::START).then_some(start)
}

/// Puts one tag into `record`. A value that bears on the game must parse; other odd values,
/// such as PGN's `?` for a round, are kept as they are.
pub(crate) fn apply(record: &mut Record, name: &str, value: String) -> Result<(), String> {
    match name {
        "Event" => record.tournament = Some(value),
        "First" => record.players.first = Some(value),
        "Second" => record.players.second = Some(value),
        "Note" => record.note = Some(value),
        "Source" => record.source = Some(value),
        "Result" => {
            record.result = crate::lenient::result(&value).map_or_else(|| parsed(&value), Ok)?
        }
        "Reason" => record.reason = Some(parsed(&value)?),
        "NoProgress" => record.no_progress = Some(number(&value)?),
        "Repetition" => record.repetition = Some(parsed(&value)?),
        "SupersededBy" => record.superseded_by = Some(GameId(number(&value)?)),
        "Commitment" => record.commitment = Some(parsed(&value)?),
        "Secret" => record.secret = Some(parsed(&value)?),
        "FirstNonce" => record.nonces.get_or_insert_default().first = parsed(&value)?,
        "SecondNonce" => record.nonces.get_or_insert_default().second = parsed(&value)?,
        "Deal" => record.deal = Some(parsed(&value)?),
        "Start" if is_meant_as_position(&value) => record.start = other_start(parsed(&value)?),
        "OpeningPlies" => record.opening_plies = number(&value)?,
        // The start or the first flip says the same.
        "FirstColor" | "SecondColor" => {}
        _ if is_game_tag(name, &value) => {}
        "Round" if let Ok(round) = number(&value) => record.round = Some(round),
        "GameId" if let Ok(id) = number(&value) => record.id = Some(GameId(id)),
        "TimeControl" if let Some(control) = time::parse_control(&value) => {
            record.time_control = Some(control);
        }
        "FirstTimeControl" if let Some(control) = time::parse_control(&value) => {
            record.time_odds.first = Some(control);
        }
        "SecondTimeControl" if let Some(control) = time::parse_control(&value) => {
            record.time_odds.second = Some(control);
        }
        "FirstMoveTime" if let Some(limit) = time::parse_seconds(&value) => {
            record.move_times.first = Some(limit);
        }
        "SecondMoveTime" if let Some(limit) = time::parse_seconds(&value) => {
            record.move_times.second = Some(limit);
        }
        _ => {
            record.tags.insert(name.to_owned(), value);
        }
    }
    Ok(())
}
