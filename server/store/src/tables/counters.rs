//! The table `counters`, from which all ids come.

use std::ops::Range;

use crate::db::columns::{signed, unsigned};
use crate::db::{Database, Transaction, only_row, values};
use crate::error::{Fault, StoreError};

/// A series of ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    Tournaments,
    Games,
    Acts,
    /// The epochs, of which each start of a server takes one.
    Servers,
}

impl Counter {
    const fn name(self) -> &'static str {
        match self {
            Self::Tournaments => "tournaments",
            Self::Games => "games",
            Self::Acts => "acts",
            Self::Servers => "servers",
        }
    }
}

/// The queries of the table `counters`.
#[derive(Clone, Copy, Debug)]
pub struct Counters<'a> {
    db: &'a Database,
}

impl<'a> Counters<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Returns `count` ids that nobody else will be given. Some may go unused.
    pub async fn reserve(self, counter: Counter, count: usize) -> Result<Range<u64>, StoreError> {
        let reserve = async {
            let mut transaction = self.db.begin_fenced().await?;
            let ids = take_ids(&mut transaction, counter, count).await?;
            transaction.commit().await?;
            Ok(ids)
        };
        self.db.run(reserve).await
    }
}

/// Takes the next `count` ids. The counter stays locked until `transaction` ends.
pub(crate) async fn take_ids(
    transaction: &mut Transaction,
    counter: Counter,
    count: usize,
) -> Result<Range<u64>, Fault> {
    let sql = "UPDATE counters SET next_id = next_id + $2 WHERE name = $1
               RETURNING next_id - $2, next_id";
    let values = values![counter.name(), signed(count)];
    let (first, next) = only_row(transaction.fetch(sql, values).await?)?;
    Ok(unsigned(first)?..unsigned(next)?)
}

/// Takes the next id, as it is stored.
pub(crate) async fn take_id(transaction: &mut Transaction, counter: Counter) -> Result<i64, Fault> {
    let ids = take_ids(transaction, counter, 1).await?;
    Ok(signed(ids.start))
}

/// Makes `id` the next game's, unless the counter has passed it.
pub(crate) async fn skip_to_game(transaction: &mut Transaction, id: u64) -> Result<(), Fault> {
    let sql = "UPDATE counters SET next_id = $1 WHERE name = 'games' AND next_id < $1";
    transaction.execute(sql, values![signed(id)]).await?;
    Ok(())
}

/// Returns how many batches have been imported. The counter's row comes with the first.
pub(crate) async fn imported_batches(db: &Database) -> Result<i64, Fault> {
    let sql = "SELECT next_id FROM counters WHERE name = 'imports'";
    let row = db.pool.fetch(sql, &[]).await?.pop();
    Ok(row.map_or(0, |(batches,)| batches))
}

/// Counts one more batch, and returns the sum. Other imports wait until `transaction` ends.
pub(crate) async fn count_imported_batch(transaction: &mut Transaction) -> Result<i64, Fault> {
    let sql = "INSERT INTO counters (name, next_id) VALUES ('imports', 1)
               ON CONFLICT (name) DO UPDATE SET next_id = counters.next_id + 1 RETURNING next_id";
    let (batches,) = only_row(transaction.fetch(sql, &[]).await?)?;
    Ok(batches)
}
