use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Reason};

use crate::columns::{fingerprint, signed, started, to_json, unsigned};
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::{Transaction, values};
use crate::tournaments::{Counter, take_ids};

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
            let mut transaction = self.pool.begin_writing().await?;
            // Holding the counter keeps a second import from storing the same game meanwhile.
            take_ids(&mut transaction, Counter::Games, 0).await?;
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
    // An adjudicated game and the one that it supersedes differ in their results alone.
    let sql = "SELECT id, result = '*' AND tournament_id IS NULL FROM games
               WHERE fingerprint = $1 AND (superseded_by IS NULL OR $2 = 1)
               ORDER BY superseded_by IS NULL LIMIT 1";
    let is_superseded = i64::from(record.superseded_by.is_some());
    let copy: Option<(i64, bool)> = transaction
        .fetch(sql, values![&*fingerprint, is_superseded])
        .await?
        .pop();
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
            let wanted = record.id.map_or(0, |id| {
                if id.0 <= LARGEST_KEPT_ID {
                    signed(id.0)
                } else {
                    0
                }
            });
            let sql = "UPDATE counters SET next_id = $1 WHERE name = 'games' AND next_id < $1";
            transaction.execute(sql, values![wanted]).await?;
            signed(take_ids(transaction, Counter::Games, 1).await?.start)
        }
    };
    record.id = Some(GameId(unsigned(id)?));
    let sql = "
        INSERT INTO games (id, state, event, first_player, second_player, record, result, reason, fingerprint, superseded_by, started_ms)
        VALUES ($1, 'ended', $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (id) DO UPDATE SET event = $2, first_player = $3, second_player = $4, record = $5,
                                       result = $6, reason = $7, superseded_by = $9, started_ms = $10";
    let values = values![
        id,
        record.tournament.as_deref(),
        record.players.first.as_deref(),
        record.players.second.as_deref(),
        to_json(&record),
        record.result.as_str(),
        record.reason.map(Reason::as_str),
        fingerprint,
        record.superseded_by.map(|id| signed(id.0)),
        started(&record),
    ];
    transaction.execute(sql, values).await.map(drop)
}
