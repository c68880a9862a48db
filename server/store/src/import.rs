//! Stores games that were played elsewhere, each only once.

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Reason};

use crate::db::columns::{fingerprint, signed, started_ms, to_json, unsigned};
use crate::db::{Database, Transaction, values};
use crate::error::Fault;
use crate::tables::counters::{self, Counter};

/// Larger ids are not kept, so that later ones stay exact in JavaScript and spreadsheets.
const LARGEST_KEPT_ID: u64 = 1 << 32;

/// What became of the records of an import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub new: usize,
    /// Games that were there without a result, and now have one.
    pub completed: usize,
    pub already_there: usize,
}

/// A stored game with the fingerprint of one that is being imported.
struct StoredCopy {
    id: i64,
    /// Whether it was imported without a result, which a later import may give it.
    is_unfinished_import: bool,
}

pub(crate) async fn import(
    db: &Database,
    records: Vec<Record>,
    count: &mut Imported,
) -> Result<(), Fault> {
    let mut transaction = db.pool.begin_writing().await?;
    // Locking the counter keeps a second import from storing the same game meanwhile.
    counters::take_ids(&mut transaction, Counter::Games, 0).await?;

    let mut new_count = *count;
    for record in records {
        let fingerprint = fingerprint(&record);
        let id = match find_copy(&mut transaction, &record, &fingerprint).await? {
            None => {
                new_count.new += 1;
                choose_id(&mut transaction, &record).await?
            }
            Some(copy) if copy.is_unfinished_import && record.result != GameResult::Unfinished => {
                new_count.completed += 1;
                copy.id
            }
            Some(_) => {
                new_count.already_there += 1;
                continue;
            }
        };
        upsert(&mut transaction, id, record, fingerprint).await?;
    }

    transaction.commit().await?;
    *count = new_count;
    Ok(())
}

async fn find_copy(
    transaction: &mut Transaction,
    record: &Record,
    fingerprint: &str,
) -> Result<Option<StoredCopy>, Fault> {
    // An adjudicated game and the one that it supersedes have one fingerprint. So a superseded
    // game is no copy of one that counts.
    let sql = "SELECT id, result = '*' AND tournament_id IS NULL FROM games
               WHERE fingerprint = $1 AND (superseded_by IS NULL OR $2 = 1)
               ORDER BY superseded_by IS NULL LIMIT 1";
    let is_superseded = i64::from(record.superseded_by.is_some());
    let values = values![fingerprint, is_superseded];

    let row = transaction.fetch(sql, values).await?.pop();
    Ok(row.map(|(id, is_unfinished_import)| StoredCopy {
        id,
        is_unfinished_import,
    }))
}

/// Takes the record's own id if the counter has not passed it, and otherwise the next one.
async fn choose_id(transaction: &mut Transaction, record: &Record) -> Result<i64, Fault> {
    if let Some(GameId(id)) = record.id
        && id <= LARGEST_KEPT_ID
    {
        counters::skip_to_game(transaction, id).await?;
    }
    counters::take_id(transaction, Counter::Games).await
}

async fn upsert(
    transaction: &mut Transaction,
    id: i64,
    mut record: Record,
    fingerprint: String,
) -> Result<(), Fault> {
    record.id = Some(GameId(unsigned(id)?));

    let sql = "
        INSERT INTO games (id, state, event, first_player, second_player, record, result, reason,
                           fingerprint, superseded_by, started_ms)
        VALUES ($1, 'ended', $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (id) DO UPDATE SET event = $2, first_player = $3, second_player = $4,
            record = $5, result = $6, reason = $7, superseded_by = $9, started_ms = $10";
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
        started_ms(&record),
    ];
    transaction.execute(sql, values).await?;
    Ok(())
}
