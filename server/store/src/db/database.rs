//! An open database, as the queries of each table see it.

use std::fs::File;
use std::sync::Arc;

use futures_util::TryFutureExt;

use super::epoch::ServerEpoch;
use super::pool::Pool;
use super::transaction::Transaction;
use crate::error::{Fault, StoreError};
use crate::location::Location;

#[derive(Clone, Debug)]
pub(crate) struct Database {
    pub(crate) pool: Pool,
    /// The one connection that hosting writes through. SQLite keeps its page cache only while a
    /// single connection does the writing.
    pub(crate) writer: Pool,
    pub(crate) location: Arc<Location>,
    /// Keeps a second server out of a SQLite file. The lock ends with the process, however that ends.
    pub(crate) server_lock: Option<Arc<File>>,
    /// Present if the database was opened to serve.
    pub(crate) epoch: Option<Arc<ServerEpoch>>,
}

impl Database {
    pub(crate) fn new(pool: Pool, location: &Location) -> Self {
        Self {
            writer: pool.with_one_connection(),
            pool,
            location: Arc::new(location.clone()),
            server_lock: None,
            epoch: None,
        }
    }

    /// Names this database in an error.
    pub(crate) fn error(&self, fault: Fault) -> StoreError {
        StoreError::new(&self.location, fault)
    }

    /// Runs `work`, and names this database in its error.
    pub(crate) fn run<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> impl Future<Output = Result<T, StoreError>> {
        work.map_err(|fault| self.error(fault))
    }

    /// Returns the number of this server's epoch, or 0 if the database was not opened to serve.
    pub(crate) fn epoch_number(&self) -> i64 {
        self.epoch.as_ref().map_or(0, |epoch| epoch.number())
    }

    pub(crate) fn has_epoch_ended(&self) -> bool {
        self.epoch.as_ref().is_some_and(|epoch| epoch.has_ended())
    }

    /// Begins a transaction in which to change tournaments. It fails if this server was replaced.
    pub(crate) async fn begin_fenced(&self) -> Result<Transaction, Fault> {
        let mut transaction = self.writer.begin_writing().await?;
        if let Some(epoch) = &self.epoch {
            epoch.fence(&mut transaction).await?;
        }
        Ok(transaction)
    }

    pub(crate) async fn close(&self) {
        // The pools close in turn. If two connections to SQLite close at once, each leaves it to
        // the other to move the write-ahead log into the file.
        self.pool.close().await;
        self.writer.close().await;
    }
}
