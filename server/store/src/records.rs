//! Games as anyone may see them. The query itself leaves out what must stay hidden: the secret
//! of a game that is open or whose pair is, and an open game's `info`.

use std::ops::RangeInclusive;

use banqi_formats::{Record, RecordedPly};
use banqi_rules::{GameId, Ply};

use crate::columns::{duration, from_json, parsed, signed};
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::values;
use crate::tournaments::TournamentId;

/// Of the table `games`, named `g`.
pub(crate) const PUBLIC_COLUMNS: &str = "
    id, record,
    CASE WHEN NOT EXISTS (SELECT 1 FROM games other
                          WHERE other.secret = g.secret AND other.state <> 'ended'
                            AND other.tournament_id = g.tournament_id)
         THEN secret END,
    (SELECT string_agg(ply || ' ' || clock_ms, ',' ORDER BY number) FROM plies WHERE game_id = g.id)";
/// Games are read a page at a time, so that a slow reader does not make a server's log grow.
const PAGE: &str = "
    WHERE id BETWEEN $1 AND $2 AND state <> 'scheduled'
      AND ($3 IS NULL OR event = $3) AND ($4 IS NULL OR tournament_id = $4)
    ORDER BY id LIMIT 200";

type Row = (i64, String, Option<String>, Option<String>);

/// Which games to read. The default is all that have started.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub ids: Option<RangeInclusive<GameId>>,
    /// Games under this tournament name, imported ones too.
    pub event: Option<String>,
    /// Games played in this tournament.
    pub hosted_in: Option<TournamentId>,
}

/// A cursor over games, in the order of their ids.
#[derive(Debug)]
pub struct Records {
    store: Store,
    scope: Scope,
    next_id: i64,
    page: std::vec::IntoIter<Row>,
}

impl Store {
    pub fn records(&self, scope: Scope) -> Records {
        let next_id = scope.ids.as_ref().map_or(0, |ids| signed(ids.start().0));
        Records { store: self.clone(), scope, next_id, page: Vec::new().into_iter() }
    }

    /// The game with that id, if it has started.
    pub async fn record(&self, id: GameId) -> Result<Option<Record>, StoreError> {
        self.records(Scope { ids: Some(id..=id), ..Scope::default() }).next().await
    }
}

impl Records {
    pub async fn next(&mut self) -> Result<Option<Record>, StoreError> {
        self.advance().await.map_err(|fault| self.store.error(fault))
    }

    async fn advance(&mut self) -> Result<Option<Record>, Fault> {
        if self.page.len() == 0 {
            let Scope { ids, event, hosted_in } = &self.scope;
            let last = ids.as_ref().map_or(i64::MAX, |ids| signed(ids.end().0));
            let values = values![self.next_id, last, event.as_deref(), hosted_in.map(|id| id.0)];
            let sql = sqlx::AssertSqlSafe(format!("SELECT {PUBLIC_COLUMNS} FROM games g {PAGE}"));
            self.page = self.store.pool.fetch(sql, values).await?.into_iter();
        }
        let Some(row @ (id, ..)) = self.page.next() else { return Ok(None) };
        self.next_id = id.saturating_add(1);
        decode(row).map(Some)
    }
}

pub(crate) fn decode(row @ (id, ..): Row) -> Result<Record, Fault> {
    assemble(row).map_err(|fault| match fault {
        Fault::Damaged(cause) => Fault::Damaged(format!("game {id}: {cause}")),
        other => other,
    })
}

fn assemble((_, record, secret, open_plies): Row) -> Result<Record, Fault> {
    let mut record: Record = from_json(&record)?;
    if let Some(secret) = secret {
        record.reveal(parsed(&secret)?);
    }
    for entry in open_plies.iter().flat_map(|plies| plies.split(',')) {
        let (ply, clock_ms) = entry.split_once(' ').unwrap_or_default();
        let mut recorded = RecordedPly::from(parsed::<Ply>(ply)?);
        recorded.clock = Some(duration(parsed(clock_ms)?)?);
        record.plies.push(recorded);
    }
    Ok(record)
}
