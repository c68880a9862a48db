//! A pool of connections to either database.

use std::sync::Arc;
use std::time::Duration;

use sqlx::{SqlSafeStr, SqlitePool};
use tokio::time::timeout;

use super::row::Row;
use super::transaction::Transaction;
use super::value::{Value, bind_all};
use super::watchdog::{RenewablePool, Watchdog};
use super::{postgres, sqlite};
use crate::error::Fault;

/// A connection that has gone silent would keep its pool from ever closing.
const LONGEST_CLOSING: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(RenewablePool),
}

/// Compiles one body for each database, with the pool of `sqlx` and the watchdog for it.
macro_rules! on_either {
    ($either:expr, $pool:ident, $watchdog:ident => $body:expr) => {
        match $either {
            Self::Sqlite($pool) => {
                let $watchdog = Watchdog::None;
                $body
            }
            Self::Postgres(renewable) => {
                let (in_use, $watchdog) = watched(renewable);
                let $pool = &*in_use;
                $body
            }
        }
    };
}

impl Pool {
    pub(crate) const fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Makes another pool for the same database, with one connection.
    pub(crate) fn for_the_writer(&self) -> Self {
        match self {
            Self::Sqlite(pool) => Self::Sqlite(sqlite::writer_pool(pool)),
            Self::Postgres(pool) => Self::Postgres(postgres::writer_pool(pool)),
        }
    }

    pub(crate) async fn fetch<T: Row>(
        &self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        on_either!(self, pool, watchdog => {
            let query = bind_all!(sqlx::query_as(sql), values);
            watchdog.rows(query.fetch(pool)).await
        })
    }

    /// Commits one statement, and returns the number of rows that it changed.
    pub(crate) async fn execute(
        &self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        on_either!(self, pool, watchdog => {
            let query = bind_all!(sqlx::query(sql), values);
            Ok(watchdog.answer(query.execute(pool)).await?.rows_affected())
        })
    }

    /// Begins a transaction that writes.
    pub(crate) async fn begin_writing(&self) -> Result<Transaction, Fault> {
        // SQLite must take its write lock at once: a transaction that asks later cannot wait.
        // PostgreSQL would keep a plan from when a table was small, and scan all of it for each
        // statement that writes many rows.
        self.begin(
            "BEGIN IMMEDIATE",
            "BEGIN; SET LOCAL plan_cache_mode = force_custom_plan",
        )
        .await
    }

    /// Begins a transaction whose queries all see the database as it was at one moment.
    pub(crate) async fn begin_reading(&self) -> Result<Transaction, Fault> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            .await
    }

    /// Stops using the present connections, after a request was given up for lack of an answer.
    pub(crate) fn renew(&self) {
        if let Self::Postgres(pool) = self {
            pool.renew(&pool.current());
        }
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => {
                let _ = timeout(LONGEST_CLOSING, pool.current().close()).await;
            }
        }
    }

    async fn begin(
        &self,
        in_sqlite: &'static str,
        in_postgres: &'static str,
    ) -> Result<Transaction, Fault> {
        // These futures are large, and would otherwise be part of every caller's.
        match self {
            Self::Sqlite(pool) => {
                let open = Box::pin(pool.begin_with(in_sqlite)).await?;
                Ok(Transaction::in_sqlite(open))
            }
            Self::Postgres(renewable) => {
                let (pool, watchdog) = watched(renewable);
                let begin = Box::pin(pool.begin_with(in_postgres));
                let open = watchdog.answer(begin).await?;
                Ok(Transaction::in_postgres(open, watchdog))
            }
        }
    }
}

fn watched(pool: &RenewablePool) -> (Arc<sqlx::PgPool>, Watchdog) {
    let in_use = pool.current();
    let watchdog = Watchdog::Postgres {
        pool: pool.clone(),
        in_use: Arc::clone(&in_use),
    };
    (in_use, watchdog)
}
