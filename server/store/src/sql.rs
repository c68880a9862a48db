//! Running one query on either database.

use std::borrow::Cow;

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, PgPool, Postgres, SqlSafeStr, Sqlite, SqlitePool};

use crate::error::Fault;

/// The schema has two types, and PostgreSQL must know even a null's.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Text(Option<Cow<'a, str>>),
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(Some(number))
    }
}

impl From<Option<i64>> for Value<'_> {
    fn from(number: Option<i64>) -> Self {
        Self::Integer(number)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Some(text).into()
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(Some(text.into()))
    }
}

/// PostgreSQL refuses NUL in text. A record keeps it, since JSON escapes it.
impl<'a> From<Option<&'a str>> for Value<'a> {
    fn from(text: Option<&'a str>) -> Self {
        let without_nul = |text: &'a str| {
            if text.contains('\0') {
                text.replace('\0', " ").into()
            } else {
                text.into()
            }
        };
        Self::Text(text.map(without_nul))
    }
}

/// A query's parameters, from `$1`.
macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::sql::Value::from($value)),*] };
}

/// Compiles one body for each database.
macro_rules! on_either {
    ($either:expr, $inner:ident => $body:expr) => {
        match $either {
            Either::Sqlite($inner) => $body,
            Either::Postgres($inner) => $body,
        }
    };
}

macro_rules! bound {
    ($query:expr, $values:expr) => {
        $values.iter().fold($query, |query, value| match value {
            Value::Integer(number) => query.bind(*number),
            Value::Text(text) => query.bind(text.as_deref()),
        })
    };
}

pub(crate) use {on_either, values};

#[derive(Clone, Debug)]
pub(crate) enum Either<S, P> {
    Sqlite(S),
    Postgres(P),
}

pub(crate) type Pool = Either<SqlitePool, PgPool>;
pub(crate) type Transaction =
    Either<sqlx::Transaction<'static, Sqlite>, sqlx::Transaction<'static, Postgres>>;

pub(crate) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

impl Pool {
    pub(crate) async fn fetch<T: Row>(
        &self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        Ok(on_either!(self, pool => bound!(sqlx::query_as(sql), values).fetch_all(pool).await?))
    }

    /// Commits one statement, and gives the number of rows that it changed.
    pub(crate) async fn execute(
        &self,
        sql: &'static str,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        Ok(
            on_either!(self, pool => bound!(sqlx::query(sql), values).execute(pool).await?.rows_affected()),
        )
    }

    /// Another pool for the same database, with one connection.
    pub(crate) fn single(&self) -> Self {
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

    /// SQLite takes its write lock at once: a transaction that upgrades later cannot wait for it.
    pub(crate) async fn begin_writing(&self) -> Result<Transaction, Fault> {
        self.begin("BEGIN IMMEDIATE", "BEGIN").await
    }

    /// All that is read in it is of one moment.
    pub(crate) async fn begin_reading(&self) -> Result<Transaction, Fault> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            .await
    }

    async fn begin(
        &self,
        sqlite: &'static str,
        postgres: &'static str,
    ) -> Result<Transaction, Fault> {
        Ok(match self {
            Self::Sqlite(pool) => Either::Sqlite(pool.begin_with(sqlite).await?),
            Self::Postgres(pool) => Either::Postgres(pool.begin_with(postgres).await?),
        })
    }

    pub(crate) async fn close(&self) {
        on_either!(self, pool => pool.close().await);
    }

    pub(crate) fn is_closed(&self) -> bool {
        on_either!(self, pool => pool.is_closed())
    }
}

impl Transaction {
    /// Many rows a statement, and only a few shapes of statement, since each is prepared and kept.
    pub(crate) async fn insert(
        &mut self,
        table: &str,
        columns: &str,
        mut rows: &[Vec<Value<'_>>],
    ) -> Result<(), Fault> {
        while let Some(width) = rows.first().map(Vec::len) {
            let (now, later) = rows.split_at(1 << rows.len().min(128).ilog2());
            let tuple = |row: usize| {
                let parameters = (1..=width).map(|place| format!("${}", row * width + place));
                format!("({})", parameters.collect::<Vec<_>>().join(", "))
            };
            let tuples = (0..now.len()).map(tuple).collect::<Vec<_>>().join(", ");
            self.execute(
                AssertSqlSafe(format!("INSERT INTO {table} ({columns}) VALUES {tuples}")),
                &now.concat(),
            )
            .await?;
            rows = later;
        }
        Ok(())
    }

    /// Gives the number of rows that it changed.
    pub(crate) async fn execute(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        Ok(on_either!(self, open => {
            bound!(sqlx::query(sql), values).execute(&mut **open).await?.rows_affected()
        }))
    }

    pub(crate) async fn fetch<T: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        Ok(
            on_either!(self, open => bound!(sqlx::query_as(sql), values).fetch_all(&mut **open).await?),
        )
    }

    pub(crate) async fn commit(self) -> Result<(), Fault> {
        on_either!(self, open => open.commit().await?);
        Ok(())
    }
}

/// The one row of a query that must find one.
pub(crate) fn only<T>(rows: Vec<T>) -> Result<T, Fault> {
    rows.into_iter()
        .next()
        .ok_or_else(|| Fault::Damaged("a row is missing".into()))
}
