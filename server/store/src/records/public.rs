//! Reads games without what the public may not see yet.
//!
//! The query itself leaves out the secret of a game that is open, or whose pair is not over. An
//! open game's plies are given without their `info`.

use std::collections::HashMap;

use banqi_formats::{Record, RecordedPly};
use banqi_rules::GameId;
use banqi_source::{PlaceKey, Uid};
use banqi_tournament::TournamentId;
use jiff::Timestamp;
use sqlx::AssertSqlSafe;

use crate::db::columns::{from_json, parsed, unsigned};
use crate::db::{Database, Value, only_row};
use crate::error::Fault;
use crate::tables::plies;

/// The condition under which the secret of the game `g` is public.
const IS_REVEALED: &str = "NOT EXISTS (SELECT 1 FROM games other
                                       WHERE other.secret = g.secret AND other.state <> 'ended'
                                         AND other.tournament_id = g.tournament_id)";

/// `+ 0` keeps the database to the index of places. Version 0.1 imported `superseded_by` as it was
/// in the file, so a game without a place may name a stranger there. It is read as
/// [`ABSENT_SUCCESSOR`](banqi_source::ABSENT_SUCCESSOR), which is 0.
const OTHER_COLUMNS: &str = "
           state = 'open',
           tournament_id,
           (SELECT started_ms FROM games earlier
            WHERE earlier.tournament_id = g.tournament_id AND earlier.place = g.place
              AND earlier.id + 0 <= g.id AND earlier.result <> '*'
            ORDER BY earlier.id + 0 LIMIT 1),
           CASE WHEN superseded_by IS NULL OR place IS NOT NULL THEN superseded_by
                ELSE coalesce((SELECT id FROM games later
                               WHERE later.id = g.superseded_by AND later.id <> g.id
                                 AND coalesce(later.event, '') = coalesce(g.event, '')
                                 AND coalesce(later.first_player, '') = coalesce(g.first_player, '')
                                 AND coalesce(later.second_player, '') = coalesce(g.second_player, '')),
                              0) END";

/// A row of the query in [`fetch`].
struct Row {
    id: i64,
    json: String,
    /// It is `None` while it is hidden.
    secret: Option<String>,
    tournament_id: Option<i64>,
    /// When the first game in this one's place that has a result started.
    first_start_ms: Option<i64>,
    superseded_by: Option<i64>,
}

type Columns = (
    i64,
    String,
    Option<String>,
    bool,
    Option<i64>,
    Option<i64>,
    Option<i64>,
);

impl From<Columns> for Row {
    fn from(columns: Columns) -> Self {
        let (id, json, secret, _is_open, tournament_id, first_start_ms, superseded_by) = columns;
        Self {
            id,
            json,
            secret,
            tournament_id,
            first_start_ms,
            superseded_by,
        }
    }
}

#[derive(Debug)]
pub(crate) struct PublicGame {
    pub(crate) id: i64,
    /// It is `None` for an imported game.
    pub(crate) hosted_in: Option<TournamentId>,
    /// A damaged record is an error of its own, so that the games before it can still be read.
    pub(crate) record: Result<Record, Fault>,
}

/// Reads the games that `clauses` choose. They are the part of a query that follows `FROM games`.
pub(crate) async fn fetch(
    db: &Database,
    clauses: &str,
    values: &[Value<'_>],
) -> Result<Vec<PublicGame>, Fault> {
    let sql = format!(
        "SELECT id, record, CASE WHEN {IS_REVEALED} THEN secret END, {OTHER_COLUMNS}
         FROM games g {clauses}"
    );
    let mut rows = db.pool.fetch(AssertSqlSafe(&*sql), values).await?;

    let mut open_plies = HashMap::new();
    if !open_games(&rows).is_empty() {
        // The games are read again, so that they and their plies are of one moment.
        let mut transaction = db.pool.begin_reading().await?;
        rows = transaction.fetch(AssertSqlSafe(sql), values).await?;
        open_plies = plies::read(&mut transaction, &open_games(&rows)).await?;
    }

    let games = rows.into_iter().map(Row::from).map(|row| {
        let id = row.id;
        let plies = open_plies.remove(&id).unwrap_or_default();
        let record = assemble(&row, plies).map_err(|fault| fault.in_game(id));
        PublicGame {
            id,
            hosted_in: row.tournament_id.map(TournamentId),
            record,
        }
    });
    Ok(games.collect())
}

pub(super) async fn is_revealed(db: &Database, id: i64) -> Result<bool, Fault> {
    let sql = AssertSqlSafe(format!("SELECT {IS_REVEALED} FROM games g WHERE id = $1"));
    let (is_revealed,) = only_row(db.pool.fetch(sql, &[id.into()]).await?)?;
    Ok(is_revealed)
}

fn open_games(rows: &[Columns]) -> Vec<i64> {
    rows.iter()
        .filter_map(|&(id, _, _, is_open, ..)| is_open.then_some(id))
        .collect()
}

fn assemble(row: &Row, open_plies: Vec<RecordedPly>) -> Result<Record, Fault> {
    let mut record: Record = from_json(&row.json)?;
    let id = GameId(unsigned(row.id)?);
    record.id = Some(id);
    record.superseded_by = row.superseded_by.map(unsigned).transpose()?.map(GameId);
    if row.tournament_id.is_some() {
        add_uid(&mut record, id, row.first_start_ms);
    }

    if let Some(secret) = &row.secret {
        record.reveal(parsed(secret)?);
    }
    for mut recorded in open_plies {
        recorded.info = None;
        record.plies.push(recorded);
    }
    Ok(record)
}

/// A hosted game's uid is not stored, so that the games of every earlier version have one too.
fn add_uid(record: &mut Record, number: GameId, first_start_ms: Option<i64>) {
    let first_start = first_start_ms.and_then(|ms| Timestamp::from_millisecond(ms).ok());
    let start = first_start.or(record.started);
    if let Some(place) = start.and_then(|start| PlaceKey::new(record, start)) {
        Uid { place, number }.write_to(record);
    }
}
