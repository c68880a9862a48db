use banqi_formats::Record;
use banqi_rules::{GameId, GameResult};

use crate::columns::{fingerprint, signed, to_json, unsigned};
use crate::error::{Fault, StoreError};
use crate::open::{Store, Transaction};
use crate::tournaments::take_ids;

/// Larger ids are not kept, so that later ones stay exact in JavaScript and spreadsheets.
const LARGEST_KEPT_ID: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub new: usize,
    /// Games that were there without a result, and now have one.
    pub completed: usize,
    pub already_there: usize,
}

impl Store {
    /// Stores the records in one transaction, and adds to `count`. Keep a batch small: a server's
    /// moves wait meanwhile. A record keeps its id if the database has not given that out yet.
    pub async fn import(
        &self,
        records: Vec<Record>,
        count: &mut Imported,
    ) -> Result<(), StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_writing().await?;
            let mut after = *count;
            for record in records {
                import_one(&mut transaction, record, &mut after).await?;
            }
            transaction.commit().await?;
            *count = after;
            Ok(())
        })
        .await
    }
}

async fn import_one(
    transaction: &mut Transaction,
    mut record: Record,
    count: &mut Imported,
) -> Result<(), Fault> {
    let fingerprint = fingerprint(&record);
    let copy: Option<(i64, bool)> =
        sqlx::query_as("SELECT id, result = '*' AND tournament_id IS NULL FROM games WHERE fingerprint = $1 LIMIT 1")
            .bind(&fingerprint)
            .fetch_optional(&mut **transaction)
            .await?;
    let id = match copy {
        Some((id, true)) if record.result != GameResult::Unfinished => {
            count.completed += 1;
            id
        }
        Some(_) => {
            count.already_there += 1;
            return Ok(());
        }
        None => {
            count.new += 1;
            let wanted =
                record.id.map_or(0, |id| if id.0 <= LARGEST_KEPT_ID { signed(id.0) } else { 0 });
            sqlx::query("UPDATE counters SET next_id = $1 WHERE name = 'games' AND next_id < $1")
                .bind(wanted)
                .execute(&mut **transaction)
                .await?;
            take_ids(transaction, "games", 1).await?
        }
    };
    record.id = Some(GameId(unsigned(id)?));
    sqlx::query(
        "INSERT INTO games (id, state, event, record, result, fingerprint, superseded_by)
         VALUES ($1, 'ended', $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET event = $2, record = $3, result = $4, superseded_by = $6",
    )
    .bind(id)
    // PostgreSQL refuses NUL in text. The record keeps it, escaped.
    .bind(record.tournament.as_ref().map(|name| name.replace('\0', " ")))
    .bind(to_json(&record))
    .bind(record.result.as_str())
    .bind(&fingerprint)
    .bind(record.superseded_by.map(|id| signed(id.0)))
    .execute(&mut **transaction)
    .await?;
    Ok(())
}
