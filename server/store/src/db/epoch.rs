//! The fence that keeps a replaced server from writing.
//!
//! A server gets a new epoch when it starts, which is a row of the table `servers`. Each of its
//! writes to PostgreSQL locks that row, so none succeeds once another server has deleted it.

use tokio::sync::watch;

use super::transaction::Transaction;
use super::value::values;
use crate::error::Fault;

/// One run of one server, from its start until it stops, is replaced or cannot host any more.
#[derive(Debug)]
pub(crate) struct ServerEpoch {
    number: i64,
    cause_of_end: watch::Sender<Option<Fault>>,
}

impl ServerEpoch {
    pub(crate) fn new(number: i64) -> Self {
        Self {
            number,
            cause_of_end: watch::Sender::new(None),
        }
    }

    pub(crate) const fn number(&self) -> i64 {
        self.number
    }

    /// Locks this epoch's row until `transaction` ends.
    ///
    /// # Errors
    /// Fails with [`Fault::Replaced`] if the row is gone.
    pub(crate) async fn fence(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        // With SQLite, the lock on the file keeps other servers out.
        if !transaction.is_postgres() {
            return Ok(());
        }

        let sql = "SELECT epoch FROM servers WHERE epoch = $1 FOR KEY SHARE";
        let rows: Vec<(i64,)> = transaction.fetch(sql, values![self.number]).await?;
        if rows.is_empty() {
            return Err(Fault::Replaced);
        }
        Ok(())
    }

    /// Notes that this server may host nothing more. The first cause is the one that is kept.
    pub(crate) fn end(&self, cause: &Fault) {
        self.cause_of_end.send_if_modified(|kept| {
            let is_first = kept.is_none();
            kept.get_or_insert_with(|| cause.clone());
            is_first
        });
    }

    pub(crate) fn cause_of_end(&self) -> Option<Fault> {
        self.cause_of_end.borrow().clone()
    }

    /// Waits until the epoch has ended.
    pub(crate) async fn ended(&self) {
        // The wait cannot fail, since `self` holds the sender.
        let _ = self
            .cause_of_end
            .subscribe()
            .wait_for(Option::is_some)
            .await;
    }
}
