//! The table `acts`: what an organizer has done to a tournament.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::db::columns::signed;
use crate::db::{Database, Statement, Template, Value, values};
use crate::error::{Fault, StoreError};
use banqi_tournament::TournamentId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAct {
    pub time: Timestamp,
    /// The kind of act, such as `adjudicate`.
    pub act: String,
    pub summary: String,
    pub reason: Option<String>,
}

/// The queries of the table `acts`.
#[derive(Clone, Copy, Debug)]
pub struct Acts<'a> {
    db: &'a Database,
}

impl<'a> Acts<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Lists a tournament's acts, oldest first.
    pub async fn of(self, tournament: TournamentId) -> Result<Vec<StoredAct>, StoreError> {
        let sql = "SELECT time_ms, act, summary, reason FROM acts
                   WHERE tournament_id = $1 ORDER BY id";
        let read = async {
            let rows = self.db.pool.fetch(sql, values![tournament.0]).await?;
            rows.into_iter().map(decode).collect()
        };
        self.db.run(read).await
    }
}

fn decode(row: (i64, String, String, Option<String>)) -> Result<StoredAct, Fault> {
    let (time_ms, act, summary, reason) = row;
    let time =
        Timestamp::from_millisecond(time_ms).map_err(|cause| Fault::Damaged(cause.to_string()))?;
    Ok(StoredAct {
        time,
        act,
        summary,
        reason,
    })
}

pub(crate) static INSERT: Template = Template {
    name: "act",
    sql: "INSERT INTO acts (id, tournament_id, time_ms, act, summary, reason) VALUES {rows}
          ON CONFLICT DO NOTHING",
};

pub(crate) fn insert(tournament: TournamentId, id: u64, act: &StoredAct) -> Statement {
    Statement::new(
        &INSERT,
        values![
            signed(id),
            tournament.0,
            act.time.as_millisecond(),
            act.act.clone(),
            act.summary.clone(),
            Value::Text(act.reason.clone().map(Into::into)),
        ],
    )
}
