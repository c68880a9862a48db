//! Games as anyone may see them. The query itself leaves out the secret of a game that is open or
//! whose pair is, and an open game's plies are given without their `info`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use banqi_formats::{Record, RecordedPly};
use banqi_rules::GameId;
use sqlx::AssertSqlSafe;

use crate::columns::{from_json, parsed, signed};
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::{Value, values};
use crate::tournaments::TournamentId;

/// Of the table `games`, named `g`.
pub(crate) const PUBLIC_COLUMNS: &str = "
    id, record,
    CASE WHEN NOT EXISTS (SELECT 1 FROM games other
                          WHERE other.secret = g.secret AND other.state <> 'ended'
                            AND other.tournament_id = g.tournament_id)
         THEN secret END,
    state = 'open'";
/// Games are read a page at a time, so that a slow reader does not make a server's log grow.
const PAGE: &str = "
    WHERE id BETWEEN $1 AND $2 AND state <> 'scheduled'
      AND ($3 IS NULL OR event = $3) AND ($4 IS NULL OR tournament_id = $4)
    ORDER BY id LIMIT 200";

type Row = (i64, String, Option<String>, bool);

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
    page: std::vec::IntoIter<Result<Record, Fault>>,
}

impl Store {
    pub fn records(&self, scope: Scope) -> Records {
        let next_id = scope.ids.as_ref().map_or(0, |ids| signed(ids.start().0));
        Records {
            store: self.clone(),
            scope,
            next_id,
            page: Vec::new().into_iter(),
        }
    }

    /// The game with that id, if it has started.
    pub async fn record(&self, id: GameId) -> Result<Option<Record>, StoreError> {
        self.records(Scope {
            ids: Some(id..=id),
            ..Scope::default()
        })
        .next()
        .await
    }
}

impl Records {
    pub async fn next(&mut self) -> Result<Option<Record>, StoreError> {
        self.advance()
            .await
            .map_err(|fault| self.store.error(fault))
    }

    async fn advance(&mut self) -> Result<Option<Record>, Fault> {
        if self.page.len() == 0 {
            let Scope {
                ids,
                event,
                hosted_in,
            } = &self.scope;
            let last = ids.as_ref().map_or(i64::MAX, |ids| signed(ids.end().0));
            let values = values![
                self.next_id,
                last,
                event.as_deref(),
                hosted_in.map(|id| id.0)
            ];
            let page = self
                .store
                .public_records(
                    format!("SELECT {PUBLIC_COLUMNS} FROM games g {PAGE}"),
                    values,
                )
                .await?;
            self.next_id = page
                .last()
                .map_or(self.next_id, |(id, _)| id.saturating_add(1));
            self.page = page
                .into_iter()
                .map(|(_, record)| record)
                .collect::<Vec<_>>()
                .into_iter();
        }
        self.page.next().transpose()
    }
}

impl Store {
    /// Each game's id and record, by a query for [`PUBLIC_COLUMNS`].
    pub(crate) async fn public_records(
        &self,
        sql: String,
        values: &[Value<'_>],
    ) -> Result<Vec<(i64, Result<Record, Fault>)>, Fault> {
        let open = |rows: &[Row]| {
            rows.iter()
                .filter(|row| row.3)
                .map(|row| row.0)
                .collect::<Vec<_>>()
        };
        let (mut rows, mut plies) = (
            self.pool.fetch(AssertSqlSafe(&*sql), values).await?,
            HashMap::new(),
        );
        if !open(&rows).is_empty() {
            // Again, so that games and plies are of one moment.
            let mut transaction = self.pool.begin_reading().await?;
            rows = transaction.fetch(AssertSqlSafe(sql), values).await?;
            plies = crate::plies::read(&mut transaction, &open(&rows)).await?;
        }
        let record = |(id, record, secret, _): Row| {
            let record = assemble(
                &record,
                secret.as_deref(),
                plies.remove(&id).unwrap_or_default(),
            );
            (
                id,
                record.map_err(|fault| match fault {
                    Fault::Damaged(cause) => Fault::Damaged(format!("game {id}: {cause}")),
                    other => other,
                }),
            )
        };
        Ok(rows.into_iter().map(record).collect())
    }
}

fn assemble(
    record: &str,
    secret: Option<&str>,
    open_plies: Vec<RecordedPly>,
) -> Result<Record, Fault> {
    let mut record: Record = from_json(record)?;
    if let Some(secret) = secret {
        record.reveal(parsed(secret)?);
    }
    for mut recorded in open_plies {
        recorded.info = None;
        record.plies.push(recorded);
    }
    Ok(record)
}
