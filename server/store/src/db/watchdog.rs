//! Notices a connection to PostgreSQL that has gone silent, as one behind a NAT can.
//!
//! Such a connection never fails by itself. `sqlx` pings each connection that is given back to its
//! pool, and waits for the answer without a limit, so the pool never gets that place back. The only
//! way out is a new pool.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::{Stream, TryStreamExt};
use sqlx::PgPool;
use tokio::time::timeout;

use crate::error::Fault;

/// A pool of connections to PostgreSQL that can be replaced by a new one. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct RenewablePool {
    current: Arc<Mutex<Arc<PgPool>>>,
    /// How long one answer, or one row of it, may take.
    pub(super) longest_silence: Duration,
}

impl RenewablePool {
    pub(super) fn new(pool: PgPool, longest_silence: Duration) -> Self {
        Self {
            current: Arc::new(Mutex::new(Arc::new(pool))),
            longest_silence,
        }
    }

    pub(super) fn current(&self) -> Arc<PgPool> {
        Arc::clone(&self.lock())
    }

    /// Replaces `silent` by a new pool, unless that has been done already or it has been closed.
    pub(super) fn renew(&self, silent: &Arc<PgPool>) {
        let mut current = self.lock();
        if !Arc::ptr_eq(&current, silent) || silent.is_closed() {
            return;
        }
        let options = (*silent.connect_options()).clone();
        *current = Arc::new(silent.options().clone().connect_lazy_with(options));

        let silent = Arc::clone(silent);
        tokio::spawn(async move { silent.close().await });
    }

    fn lock(&self) -> MutexGuard<'_, Arc<PgPool>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Limits the wait for each answer. It never limits a whole transaction or a whole result, whose
/// time depends on how much there is to do.
#[derive(Debug)]
pub(super) enum Watchdog {
    /// SQLite has no connection that could go silent.
    None,
    Postgres {
        pool: RenewablePool,
        in_use: Arc<PgPool>,
    },
}

impl Watchdog {
    pub(super) async fn answer<T>(
        &self,
        request: impl Future<Output = Result<T, sqlx::Error>>,
    ) -> Result<T, Fault> {
        let Self::Postgres { pool, in_use } = self else {
            return Ok(request.await?);
        };
        match timeout(pool.longest_silence, request).await {
            Err(_) | Ok(Err(sqlx::Error::PoolTimedOut)) => {
                pool.renew(in_use);
                Err(Fault::Silent)
            }
            // Another request has met the silence, and has renewed the pool.
            Ok(Err(sqlx::Error::PoolClosed)) if !pool.current().is_closed() => Err(Fault::Silent),
            Ok(answer) => Ok(answer?),
        }
    }

    pub(super) async fn rows<T>(
        &self,
        mut stream: impl Stream<Item = Result<T, sqlx::Error>> + Unpin,
    ) -> Result<Vec<T>, Fault> {
        let mut rows = Vec::new();
        while let Some(row) = self.answer(stream.try_next()).await? {
            rows.push(row);
        }
        Ok(rows)
    }
}
