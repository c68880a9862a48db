//! The fence that keeps a replaced server from writing.
//!
//! A server gets a new epoch when it starts, which is a row of the table `servers`. Each of its
//! writes to PostgreSQL locks that row, so none succeeds once another server has deleted it.

use tokio::sync::watch;

use super::transaction::Transaction;
use super::value::values;
use crate::error::Fault;

/// One run of one server, from its start until it stops or is replaced.
#[derive(Debug)]
pub(crate) struct ServerEpoch {
    number: i64,
    has_ended: watch::Sender<bool>,
}

impl ServerEpoch {
    pub(crate) fn new(number: i64) -> Self {
        Self {
            number,
            has_ended: watch::Sender::new(false),
        }
    }

    pub(crate) const fn number(&self) -> i64 {
        self.number
    }

    /// Locks this epoch's row until `transaction` ends.
    ///
    /// # Errors
    /// Fails with [`Fault::Replaced`], and ends the epoch, if the row is gone.
    pub(crate) async fn fence(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        // With SQLite, the lock on the file keeps other servers out.
        if !transaction.is_postgres() {
            return Ok(());
        }

        let sql = "SELECT epoch FROM servers WHERE epoch = $1 FOR KEY SHARE";
        let rows: Vec<(i64,)> = transaction.fetch(sql, values![self.number]).await?;
        if rows.is_empty() {
            self.end();
            return Err(Fault::Replaced);
        }
        Ok(())
    }

    /// Notes that this server may host nothing more.
    pub(crate) fn end(&self) {
        self.has_ended.send_replace(true);
    }

    pub(crate) fn has_ended(&self) -> bool {
        *self.has_ended.borrow()
    }

    /// Waits until the epoch has ended.
    pub(crate) async fn ended(&self) {
        // The wait cannot fail, since `self` holds the sender.
        let _ = self.has_ended.subscribe().wait_for(|&ended| ended).await;
    }
}
