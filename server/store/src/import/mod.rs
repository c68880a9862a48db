//! Stores games that were played elsewhere, each only once.
//!
//! A batch is compared with the stored games before any transaction begins, since a server's plies
//! wait while one is open. The transaction only checks that no other import came between, takes the
//! ids, and writes.

mod plan;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_source::{ABSENT_SUCCESSOR, Contradiction, PlaceKey};
use tokio::time::{Instant, sleep};

use self::plan::{Incoming, Link, Plan, Row, RowId, Successor};
use crate::db::columns::{fingerprint, signed, started_ms};
use crate::db::{Database, Value};
use crate::error::{Fault, StoreError};
use crate::pace;
use crate::records::public;
use crate::store::{RETRY_DELAY, Store};
use crate::tables::counters::{self, Counter};
use crate::tables::games;

/// Larger ids are not kept, so that later ones stay exact in JavaScript and spreadsheets.
const LARGEST_KEPT_ID: u64 = 1 << 32;
/// How long a batch waits for its turn to write. SQLite keeps no queue, so beside a busy server
/// many attempts can fail.
const LONGEST_WAIT: Duration = Duration::from_mins(1);

/// An imported game has no tournament's id. Its `place` holds half the key of its place in the
/// schedule where it was played, so that an index finds the games that it supersedes.
const UPSERT: &str = "
    INSERT INTO games (id, superseded_by, state, event, first_player, second_player, record, result,
                       reason, fingerprint, started_ms, place)
    VALUES {rows}
    ON CONFLICT (id) DO UPDATE SET superseded_by = excluded.superseded_by, event = excluded.event,
        first_player = excluded.first_player, second_player = excluded.second_player,
        record = excluded.record, result = excluded.result, reason = excluded.reason,
        fingerprint = excluded.fingerprint, started_ms = excluded.started_ms, place = excluded.place";

/// What became of the records of an import.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    pub new: usize,
    /// Games that were there without a result, and now have one.
    pub completed: usize,
    pub already_there: usize,
}

/// An import that is under way.
#[derive(Debug)]
pub struct Importer {
    db: Database,
    count: Imported,
    tournaments: BTreeSet<String>,
    /// The stored games whose successors are still to come, and that no uid will lead to.
    awaiting: HashMap<Link, i64>,
    /// When the work on the next batch began. Reading it competes with the games too.
    batch_began: Instant,
    pub(crate) longest_wait: Duration,
}

impl Importer {
    pub fn new(store: &Store) -> Self {
        Self {
            db: store.db.clone(),
            count: Imported::default(),
            tournaments: BTreeSet::new(),
            awaiting: HashMap::new(),
            batch_began: Instant::now(),
            longest_wait: LONGEST_WAIT,
        }
    }

    pub const fn count(&self) -> Imported {
        self.count
    }

    /// Whether a game of a tournament of this name has been added.
    pub fn has_added_to(&self, tournament: &str) -> bool {
        self.tournaments.contains(tournament)
    }

    /// Stores a batch of records in one transaction. A record keeps its id if the database has not
    /// given that id out yet. Returns the records that were refused, by their indexes.
    ///
    /// Keep a batch small, because a server's plies wait meanwhile. If games are open, this leaves
    /// the database to them for a while before it returns.
    ///
    /// # Errors
    /// Fails if the database does, or if it stays locked for a minute.
    pub async fn store(
        &mut self,
        records: Vec<Record>,
    ) -> Result<Vec<(usize, Contradiction)>, StoreError> {
        let mut batch: Vec<_> = records.into_iter().map(Incoming::new).collect();
        let db = self.db.clone();
        let refused = db.run(self.store_when_unlocked(&mut batch)).await?;

        if db.run(games::is_any_open(&db)).await? {
            pace::give_way(self.batch_began).await;
        }
        self.batch_began = Instant::now();
        Ok(refused)
    }

    async fn store_when_unlocked(
        &mut self,
        batch: &mut [Incoming],
    ) -> Result<Vec<(usize, Contradiction)>, Fault> {
        let deadline = Instant::now() + self.longest_wait;
        loop {
            match self.store_batch(batch).await {
                Err(Fault::Locked) if Instant::now() < deadline => sleep(RETRY_DELAY).await,
                settled => return settled,
            }
        }
    }

    async fn store_batch(
        &mut self,
        batch: &mut [Incoming],
    ) -> Result<Vec<(usize, Contradiction)>, Fault> {
        let links = batch.iter().filter_map(|game| Link::to(&game.record));
        let awaiting: HashMap<_, _> = links
            .filter_map(|link| Some((*self.awaiting.get(&link)?, link)))
            .collect();
        let clauses = related_to(batch, awaiting.keys());

        // A round is repeated only if another import has stored a batch, so one of them gets on.
        loop {
            let batches_before = counters::imported_batches(&self.db).await?;
            let stored = public::fetch(&self.db, &clauses, &[]).await?;
            let plan = Plan::new(stored, &awaiting, batch)?;
            if let Some(ids) = self.write(&plan.rows, batches_before).await? {
                return Ok(self.take_over(plan, &ids));
            }
        }
    }

    /// Writes the rows and returns their ids, unless another import has come between.
    async fn write(&self, rows: &[Row], batches_before: i64) -> Result<Option<Vec<i64>>, Fault> {
        if rows.is_empty() {
            return Ok(Some(Vec::new()));
        }

        let mut transaction = self.db.pool.begin_writing().await?;
        if counters::count_imported_batch(&mut transaction).await? != batches_before + 1 {
            return Ok(None);
        }
        let free = counters::take_ids(&mut transaction, Counter::Games, 0).await?;
        let (ids, next_id) = choose_ids(rows, free.start);
        counters::skip_to_game(&mut transaction, next_id).await?;

        let mut values = Vec::new();
        for (row, &id) in rows.iter().zip(&ids) {
            let superseded_by = row.superseded_by.map(|successor| match successor {
                Successor::Row(index) => ids[index],
                Successor::Stored(id) => id,
                Successor::Absent => signed(ABSENT_SUCCESSOR.0),
            });
            let mut columns = vec![Value::from(id), Value::from(superseded_by)];
            columns.extend(row.values());
            values.push(columns);
        }
        let values: Vec<_> = values.iter().map(Vec::as_slice).collect();
        transaction.execute_for_rows(UPSERT, &values).await?;

        transaction.commit().await?;
        self.db.check_file()?;
        Ok(Some(ids))
    }

    /// Notes what a plan has stored, and returns the records that it refused.
    fn take_over(&mut self, plan: Plan, ids: &[i64]) -> Vec<(usize, Contradiction)> {
        self.count.new += plan.count.new;
        self.count.completed += plan.count.completed;
        self.count.already_there += plan.count.already_there;

        for (row, &id) in plan.rows.into_iter().zip(ids) {
            self.awaiting.extend(row.awaits.map(|link| (link, id)));
            if let RowId::New { .. } = row.id {
                self.tournaments.extend(row.tournament);
            }
        }
        plan.refused
    }
}

/// Gives each new row its record's own id if that is still free, and otherwise the next one.
/// Returns the id of every row, and the first that is then free.
fn choose_ids(rows: &[Row], mut next_id: u64) -> (Vec<i64>, u64) {
    let mut ids = Vec::new();
    for row in rows {
        match row.id {
            RowId::Stored(id) => ids.push(id),
            RowId::New { wanted } => {
                let wanted = wanted.map(|GameId(id)| id);
                let wanted = wanted.filter(|&id| id <= LARGEST_KEPT_ID);
                let id = next_id.max(wanted.unwrap_or_default());
                ids.push(signed(id));
                next_id = id + 1;
            }
        }
    }
    (ids, next_id)
}

/// The clauses that choose each stored game of which a record of `batch` may be a copy, a
/// predecessor or a successor. The values are numbers and hashes, so they can stand in the text.
fn related_to<'a>(batch: &mut [Incoming], awaiting: impl Iterator<Item = &'a i64>) -> String {
    let mut fingerprints = Vec::new();
    let mut places = Vec::new();
    let mut hosted_ids = Vec::new();
    let mut starts = Vec::new();
    for Incoming { record, identity } in batch {
        fingerprints.push(hex::encode(identity.fingerprint.as_bytes()));
        let Some(uid) = identity.uid else { continue };

        places.push(uid.place.half());
        places.extend(identity.own_start.map(PlaceKey::half));
        hosted_ids.push(signed(uid.number.0));
        starts.extend(started_ms(record));

        // Version 0.1 may have imported the game while its secret was hidden, and without a uid.
        if let Some(secret) = record.secret.take() {
            fingerprints.push(fingerprint(record));
            record.secret = Some(secret);
        }
    }

    let fingerprints = list(fingerprints.iter().map(|hash| format!("'{hash}'")));
    let places = list(places);
    let hosted_ids = list(hosted_ids);
    let starts = list(starts);
    let awaiting = list(awaiting);
    format!(
        "WHERE id IN (SELECT id FROM games WHERE fingerprint IN ({fingerprints})
                UNION SELECT id FROM games WHERE tournament_id IS NULL AND place IN ({places})
                UNION SELECT id FROM games WHERE id IN ({hosted_ids}) AND started_ms IN ({starts})
                UNION SELECT id FROM games WHERE id IN ({awaiting}))
         ORDER BY id"
    )
}

/// A list for `IN`, which PostgreSQL does not take empty.
fn list(values: impl IntoIterator<Item = impl ToString>) -> String {
    let values: BTreeSet<_> = values.into_iter().map(|value| value.to_string()).collect();
    if values.is_empty() {
        return "NULL".into();
    }
    Vec::from_iter(values).join(", ")
}
