//! A pool of connections to either database.

use sqlx::{PgPool, SqlSafeStr, SqlitePool};

use super::row::Row;
use super::transaction::{Transaction, on_either};
use super::value::{Value, bind_all};
use crate::error::Fault;

#[derive(Clone, Debug)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    pub(crate) const fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Makes another pool for the same database, with one connection.
    pub(crate) fn with_one_connection(&self) -> Self {
        fn single<D: sqlx::Database>(pool: &sqlx::Pool<D>) -> sqlx::Pool<D> {
            pool.options()
                .clone()
                .max_connections(1)
                .connect_lazy_with((*pool.connect_options()).clone())
        }

        match self {
            Self::Sqlite(pool) => Self::Sqlite(single(pool)),
            Self::Postgres(pool) => Self::Postgres(single(pool)),
        }
    }

    pub(crate) async fn fetch<T: Row>(
        &self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        on_either!(self, pool => {
            let query = bind_all!(sqlx::query_as(sql), values);
            Ok(query.fetch_all(pool).await?)
        })
    }

    /// Commits one statement, and returns the number of rows that it changed.
    pub(crate) async fn execute(
        &self,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        on_either!(self, pool => {
            let query = bind_all!(sqlx::query(sql), values);
            Ok(query.execute(pool).await?.rows_affected())
        })
    }

    /// Begins a transaction that writes.
    pub(crate) async fn begin_writing(&self) -> Result<Transaction, Fault> {
        Ok(match self {
            // SQLite must take its write lock at once: a transaction that asks later cannot wait.
            Self::Sqlite(pool) => Transaction::Sqlite(pool.begin_with("BEGIN IMMEDIATE").await?),
            Self::Postgres(pool) => Transaction::Postgres(pool.begin_with("BEGIN").await?),
        })
    }

    /// Begins a transaction whose queries all see the database as it was at one moment.
    pub(crate) async fn begin_reading(&self) -> Result<Transaction, Fault> {
        Ok(match self {
            Self::Sqlite(pool) => Transaction::Sqlite(pool.begin_with("BEGIN").await?),
            Self::Postgres(pool) => {
                let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
                Transaction::Postgres(pool.begin_with(begin).await?)
            }
        })
    }

    pub(crate) async fn close(&self) {
        on_either!(self, pool => pool.close().await);
    }

    pub(crate) fn is_closed(&self) -> bool {
        on_either!(self, pool => pool.is_closed())
    }
}
