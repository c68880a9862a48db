//! An open database, as the queries of each table see it.

use std::fs::File;
use std::sync::Arc;

use futures_util::TryFutureExt;
use tokio::sync::OnceCell;

use super::epoch::ServerEpoch;
use super::file_guard::FileGuard;
use super::pool::Pool;
use super::transaction::Transaction;
use crate::error::{Fault, FaultKind, Rescue, StoreError};
use crate::health::Health;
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
    /// Present if it is a SQLite file that was opened for writing.
    pub(crate) file_guard: Option<Arc<FileGuard>>,
    pub(crate) rescue: Arc<OnceCell<Rescue>>,
    pub(crate) health: Health,
    /// The version of its schema, which for a reader may be an older one.
    pub(crate) schema: i64,
}

impl Database {
    pub(crate) fn new(pool: Pool, location: &Location) -> Self {
        Self {
            writer: pool.for_the_writer(),
            pool,
            location: Arc::new(location.clone()),
            server_lock: None,
            epoch: None,
            file_guard: None,
            rescue: Arc::default(),
            health: Health::default(),
            schema: super::schema::LATEST,
        }
    }

    /// Makes an error of a fault that a request has met. Every such fault passes through here, so
    /// this is where a fatal one ends the server's epoch.
    pub(crate) fn error(&self, fault: Fault) -> StoreError {
        if fault.kind() == FaultKind::Fatal {
            self.end_epoch(&fault);
        }
        self.name_in(fault)
    }

    /// Names this database in an error, and does nothing else.
    pub(crate) fn name_in(&self, fault: Fault) -> StoreError {
        StoreError::new(&self.location, fault)
    }

    /// Runs `work`, and hands its fault to [`Database::error`].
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

    pub(crate) fn end_epoch(&self, cause: &Fault) {
        if let Some(epoch) = &self.epoch {
            epoch.end(cause);
        }
    }

    /// Why this server may host nothing more, if that is so.
    pub(crate) fn cause_of_end(&self) -> Option<Fault> {
        self.epoch.as_ref()?.cause_of_end()
    }

    /// Fails if what has been committed to SQLite has gone into a file that has lost its name.
    pub(crate) fn check_file(&self) -> Result<(), Fault> {
        self.file_guard.as_deref().map_or(Ok(()), FileGuard::check)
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
