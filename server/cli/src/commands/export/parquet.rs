//! Games as a Parquet file, for `DuckDB` or Spark.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use banqi_formats::{PLAYOFF_TAG, Record, RecordedPly};
use banqi_rules::{Deal, Seat, Secret};
use banqi_source::UID_TAG;
use banqi_tournament::{BYE_TAG, INFO_TAG, TIEBREAKS_TAG};
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::writer::SerializedFileWriter;

use crate::columns::{self, Group};

const GAMES_PER_GROUP: usize = 8192;
/// The columns are written in this order.
const SCHEMA: &str = "message game {
    optional int64 id;
    optional binary tournament (STRING);
    optional int64 round;
    optional binary first (STRING);
    optional binary second (STRING);
    optional binary result (STRING);
    optional binary reason (STRING);
    optional int64 started (TIMESTAMP(MILLIS, true));
    optional int64 no_progress;
    optional binary repetition (STRING);
    optional int64 base_ms;
    optional int64 increment_ms;
    optional int64 superseded_by;
    optional binary secret (STRING);
    optional binary deal (STRING);
    required group plies (LIST) { repeated group list { optional binary element (STRING); } }
    required group clocks_ms (LIST) { repeated group list { optional int64 element; } }
    optional binary game_uid (STRING);
    optional int64 playoff;
    optional binary bye (STRING);
    optional binary tiebreaks (STRING);
    optional binary tournament_info (STRING);
    optional binary start (STRING);
    optional int64 opening_plies;
    optional int64 first_base_ms;
    optional int64 first_increment_ms;
    optional int64 first_move_time_ms;
    optional int64 second_base_ms;
    optional int64 second_increment_ms;
    optional int64 second_move_time_ms;
}";

pub(super) struct Writer<W: Write + Send> {
    file: SerializedFileWriter<W>,
    group: Vec<Record>,
}

fn number(value: Option<impl TryInto<i64>>) -> Option<i64> {
    value?.try_into().ok()
}

fn text(value: Option<impl ToString>) -> Option<ByteArray> {
    value.map(|value| value.to_string().into_bytes().into())
}

fn plies(game: &Record) -> &[RecordedPly] {
    &game.plies
}

impl<W: Write + Send> Writer<W> {
    pub(super) fn new(out: W) -> Result<Self> {
        Ok(Self {
            file: columns::create(out, SCHEMA)?,
            group: Vec::new(),
        })
    }

    pub(super) fn add(&mut self, record: Record) -> Result<()> {
        self.group.push(record);
        if self.group.len() >= GAMES_PER_GROUP {
            self.flush()?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<W> {
        if !self.group.is_empty() {
            self.flush()?;
        }
        Ok(self.file.into_inner()?)
    }

    fn flush(&mut self) -> Result<()> {
        let games = std::mem::take(&mut self.group);
        let mut group = Group::new(&mut self.file, &games)?;
        group.cells::<Int64Type>(|game| number(game.id.map(|id| id.0)))?;
        group.cells::<ByteArrayType>(|game| text(game.tournament.as_ref()))?;
        group.cells::<Int64Type>(|game| number(game.round))?;
        group.cells::<ByteArrayType>(|game| text(game.players.first.as_ref()))?;
        group.cells::<ByteArrayType>(|game| text(game.players.second.as_ref()))?;
        group.cells::<ByteArrayType>(|game| text(Some(game.result)))?;
        group.cells::<ByteArrayType>(|game| text(game.reason))?;
        group.cells::<Int64Type>(|game| game.started.map(jiff::Timestamp::as_millisecond))?;
        group.cells::<Int64Type>(|game| number(game.no_progress))?;
        group.cells::<ByteArrayType>(|game| text(game.repetition))?;
        group.cells::<Int64Type>(|game| {
            number(game.time_control.map(|control| control.base.as_millis()))
        })?;
        group.cells::<Int64Type>(|game| {
            number(
                game.time_control
                    .map(|control| control.increment.as_millis()),
            )
        })?;
        group.cells::<Int64Type>(|game| number(game.superseded_by.map(|id| id.0)))?;
        group.cells::<ByteArrayType>(|game| text(game.secret.as_ref().map(Secret::reveal)))?;
        group.cells::<ByteArrayType>(|game| text(game.deal.as_ref().map(Deal::reveal)))?;
        group.lists::<ByteArrayType, _>(plies, |ply| text(Some(ply.ply)))?;
        group.lists::<Int64Type, _>(plies, |ply| {
            number(ply.clock.map(|clock| clock.as_millis()))
        })?;
        group.cells::<ByteArrayType>(|game| text(game.tags.get(UID_TAG)))?;
        group.cells::<Int64Type>(|game| game.tags.get(PLAYOFF_TAG)?.parse().ok())?;
        for tag in [BYE_TAG, TIEBREAKS_TAG, INFO_TAG] {
            group.cells::<ByteArrayType>(|game| text(game.tags.get(tag)))?;
        }
        group.cells::<ByteArrayType>(|game| text(game.start))?;
        group.cells::<Int64Type>(|game| number(Some(game.opening_plies)))?;
        for seat in Seat::ALL {
            let milliseconds = |time: Duration| number(Some(time.as_millis()));
            group.cells::<Int64Type>(|game| milliseconds(game.time_control_of(seat)?.base))?;
            group.cells::<Int64Type>(|game| milliseconds(game.time_control_of(seat)?.increment))?;
            group.cells::<Int64Type>(|game| milliseconds(game.move_times[seat]?))?;
        }
        group.close()
    }
}
