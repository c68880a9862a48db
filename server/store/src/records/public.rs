//! Reads games without what the public may not see yet.
//!
//! The query itself leaves out the secret of a game that is open, or whose pair is not over. An
//! open game's plies are given without their `info`.

use std::collections::HashMap;

use banqi_formats::{Record, RecordedPly};
use sqlx::AssertSqlSafe;

use crate::db::columns::{from_json, parsed};
use crate::db::{Database, Value};
use crate::error::Fault;
use crate::tables::plies;

const SELECT_PUBLIC: &str = "
    SELECT id, record,
           CASE WHEN NOT EXISTS (SELECT 1 FROM games other
                                 WHERE other.secret = g.secret AND other.state <> 'ended'
                                   AND other.tournament_id = g.tournament_id)
                THEN secret END,
           state = 'open'
    FROM games g";

/// The id, the record as JSON, the secret if it is public, and whether the game is open.
type Row = (i64, String, Option<String>, bool);

#[derive(Debug)]
pub(super) struct PublicGame {
    pub(super) id: i64,
    /// A damaged record is an error of its own, so that the games before it can still be read.
    pub(super) record: Result<Record, Fault>,
}

/// Reads the games that `clauses` choose. They are the part of a query that follows `FROM games`.
pub(super) async fn fetch(
    db: &Database,
    clauses: &str,
    values: &[Value<'_>],
) -> Result<Vec<PublicGame>, Fault> {
    let sql = format!("{SELECT_PUBLIC} {clauses}");
    let mut rows = db.pool.fetch(AssertSqlSafe(&*sql), values).await?;

    let mut open_plies = HashMap::new();
    if !open_games(&rows).is_empty() {
        // The games are read again, so that they and their plies are of one moment.
        let mut transaction = db.pool.begin_reading().await?;
        rows = transaction.fetch(AssertSqlSafe(sql), values).await?;
        open_plies = plies::read(&mut transaction, &open_games(&rows)).await?;
    }

    let games = rows.into_iter().map(|(id, json, secret, _is_open)| {
        let plies = open_plies.remove(&id).unwrap_or_default();
        let record = assemble(&json, secret.as_deref(), plies).map_err(|fault| fault.in_game(id));
        PublicGame { id, record }
    });
    Ok(games.collect())
}

fn open_games(rows: &[Row]) -> Vec<i64> {
    rows.iter()
        .filter_map(|&(id, _, _, is_open)| is_open.then_some(id))
        .collect()
}

fn assemble(
    json: &str,
    secret: Option<&str>,
    open_plies: Vec<RecordedPly>,
) -> Result<Record, Fault> {
    let mut record: Record = from_json(json)?;
    if let Some(secret) = secret {
        record.reveal(parsed(secret)?);
    }
    for mut recorded in open_plies {
        recorded.info = None;
        record.plies.push(recorded);
    }
    Ok(record)
}
