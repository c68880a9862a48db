//! JSON Lines: a game a line, null where unknown.

mod line;
mod respelled;

use std::collections::BTreeMap;
use std::time::Duration;

use banqi_rules::{
    BySeat, Commitment, Deal, GameId, GameResult, Info, Nonce, Ply, Reason, Repetition, Secret,
    TimeControl,
};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use self::line::{opens_array, read, recognizes};
use crate::cdc::tags;
use crate::record::{Record, RecordedPly};

#[derive(Serialize, Deserialize)]
struct JsonRecord {
    id: Option<GameId>,
    tournament: Option<String>,
    round: Option<u32>,
    first: Option<String>,
    second: Option<String>,
    result: Option<GameResult>,
    reason: Option<Reason>,
    note: Option<String>,
    rules: Option<DrawRules>,
    time_control: Option<JsonTimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_odds: Option<BySeat<Option<JsonTimeControl>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    move_times_ms: Option<BySeat<Option<u64>>>,
    started: Option<Timestamp>,
    /// It may be anything, since other programs' files use the name for a time.
    start: Option<serde_json::Value>,
    opening_plies: Option<usize>,
    plies: Vec<Ply>,
    clocks_ms: Option<Vec<Option<u64>>>,
    info: Option<Vec<Option<Box<Info>>>>,
    commitment: Option<Commitment>,
    secret: Option<String>,
    nonces: Option<BySeat<Nonce>>,
    deal: Option<String>,
    superseded_by: Option<GameId>,
    source: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tags: BTreeMap<String, String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct DrawRules {
    no_progress: Option<u32>,
    repetition: Option<Repetition>,
}

#[derive(Serialize, Deserialize)]
struct JsonTimeControl {
    base_ms: u64,
    #[serde(default)]
    increment_ms: u64,
}

impl From<TimeControl> for JsonTimeControl {
    fn from(control: TimeControl) -> Self {
        Self {
            base_ms: milliseconds(control.base),
            increment_ms: milliseconds(control.increment),
        }
    }
}

impl From<JsonTimeControl> for TimeControl {
    fn from(control: JsonTimeControl) -> Self {
        let base = Duration::from_millis(control.base_ms);
        Self::new(base, Duration::from_millis(control.increment_ms))
    }
}

/// Both seats' values, or `None` if neither has one.
fn if_any<T, U>(values: BySeat<Option<T>>, convert: fn(T) -> U) -> Option<BySeat<Option<U>>> {
    let has_any = values.first.is_some() || values.second.is_some();
    has_any.then(|| values.map(|value| value.map(convert)))
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

/// One value for each ply, or `None` if no ply has one.
fn column<T>(record: &Record, value: impl Fn(&RecordedPly) -> Option<T>) -> Option<Vec<Option<T>>> {
    let values: Vec<_> = record.plies.iter().map(value).collect();
    values.iter().any(Option::is_some).then_some(values)
}

/// Hands each ply its value from the column `name`, which is empty or has one for every ply.
fn apply_column<T>(
    name: &str,
    values: Option<Vec<T>>,
    plies: &mut [RecordedPly],
    set: impl Fn(&mut RecordedPly, T),
) -> Result<(), String> {
    let values = values.unwrap_or_default();
    if !values.is_empty() && values.len() != plies.len() {
        return Err(format!(
            "`{name}` has {} entries for {} plies",
            values.len(),
            plies.len()
        ));
    }
    for (ply, value) in plies.iter_mut().zip(values) {
        set(ply, value);
    }
    Ok(())
}

impl From<&Record> for JsonRecord {
    fn from(record: &Record) -> Self {
        let rules = DrawRules {
            no_progress: record.no_progress,
            repetition: record.repetition,
        };
        Self {
            id: record.id,
            tournament: record.tournament.clone(),
            round: record.round,
            first: record.players.first.clone(),
            second: record.players.second.clone(),
            result: Some(record.result),
            reason: record.reason,
            note: record.note.clone(),
            rules: Some(rules).filter(|rules| *rules != DrawRules::default()),
            time_control: record.time_control.map(Into::into),
            time_odds: if_any(record.time_odds, Into::into),
            move_times_ms: if_any(record.move_times, milliseconds),
            start: record.start.map(|start| start.to_string().into()),
            opening_plies: Some(record.opening_plies),
            started: record.started,
            plies: record.bare_plies().collect(),
            clocks_ms: column(record, |ply| ply.clock.map(milliseconds)),
            info: column(record, |ply| ply.info.clone()),
            commitment: record.commitment,
            secret: record.secret.as_ref().map(Secret::reveal),
            nonces: record.nonces.clone(),
            deal: record.deal.as_ref().map(Deal::reveal),
            superseded_by: record.superseded_by,
            source: record.source.clone(),
            tags: record.tags.clone(),
        }
    }
}

impl TryFrom<JsonRecord> for Record {
    type Error = Box<dyn std::error::Error>;

    fn try_from(object: JsonRecord) -> Result<Self, Self::Error> {
        let mut plies: Vec<_> = object.plies.into_iter().map(RecordedPly::from).collect();
        apply_column("clocks_ms", object.clocks_ms, &mut plies, |ply, ms| {
            ply.clock = ms.map(Duration::from_millis);
        })?;
        apply_column("info", object.info, &mut plies, |ply, info| {
            ply.info = info.filter(|info| !info.is_empty());
        })?;
        if let Some(name) = object
            .tags
            .keys()
            .find(|name| !crate::cdc::is_tag_name(name))
        {
            return Err(format!("the tag name {name:?} is not letters, digits and `_`").into());
        }

        let start = match object.start.as_ref().and_then(serde_json::Value::as_str) {
            Some(text) if tags::is_meant_as_position(text) => tags::other_start(text.parse()?),
            _ => None,
        };
        let rules = object.rules.unwrap_or_default();
        let time_odds = object.time_odds.unwrap_or_default();
        let move_times = object.move_times_ms.unwrap_or_default();
        Ok(Self {
            id: object.id,
            tournament: object.tournament,
            round: object.round,
            players: BySeat::new(object.first, object.second),
            result: object.result.unwrap_or_default(),
            reason: object.reason,
            note: object.note,
            no_progress: rules.no_progress,
            repetition: rules.repetition,
            time_control: object.time_control.map(Into::into),
            time_odds: time_odds.map(|own| own.map(Into::into)),
            move_times: move_times.map(|own| own.map(Duration::from_millis)),
            start,
            opening_plies: object.opening_plies.unwrap_or(0),
            started: object.started,
            plies,
            commitment: object.commitment,
            secret: object.secret.as_deref().map(str::parse).transpose()?,
            nonces: object.nonces,
            deal: object.deal.as_deref().map(str::parse).transpose()?,
            superseded_by: object.superseded_by,
            source: object.source,
            tags: object.tags,
        })
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        JsonRecord::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        JsonRecord::deserialize(deserializer)?
            .try_into()
            .map_err(serde::de::Error::custom)
    }
}

pub(crate) fn write(record: &Record) -> String {
    serde_json::to_string(record).expect("a record has only string keys") + "\n"
}
