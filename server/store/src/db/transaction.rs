//! A transaction in either database.

use sqlx::migrate::Migrator;
use sqlx::{AssertSqlSafe, Postgres, Row as _, SqlSafeStr, Sqlite};

use super::row::{Column, Row};
use super::value::{Value, bind_all};
use super::watchdog::Watchdog;
use crate::error::Fault;

const MOST_ROWS_PER_STATEMENT: usize = 128;

/// An open transaction. Dropping it rolls it back.
#[derive(Debug)]
pub(crate) struct Transaction {
    open: Open,
    watchdog: Watchdog,
}

#[derive(Debug)]
enum Open {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

/// Compiles one body for each database, since `sqlx` gives each its own types.
macro_rules! on_either {
    ($either:expr, $inner:ident => $body:expr) => {
        match $either {
            Open::Sqlite($inner) => $body,
            Open::Postgres($inner) => $body,
        }
    };
}

impl Transaction {
    pub(super) const fn in_sqlite(open: sqlx::Transaction<'static, Sqlite>) -> Self {
        Self {
            open: Open::Sqlite(open),
            watchdog: Watchdog::None,
        }
    }

    pub(super) const fn in_postgres(
        open: sqlx::Transaction<'static, Postgres>,
        watchdog: Watchdog,
    ) -> Self {
        Self {
            open: Open::Postgres(open),
            watchdog,
        }
    }

    pub(crate) const fn is_postgres(&self) -> bool {
        matches!(self.open, Open::Postgres(_))
    }

    /// Runs a statement, and returns the number of rows that it changed.
    pub(crate) async fn execute(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        on_either!(&mut self.open, open => {
            let query = bind_all!(sqlx::query(sql), values);
            Ok(self.watchdog.answer(query.execute(&mut **open)).await?.rows_affected())
        })
    }

    pub(crate) async fn fetch<T: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        on_either!(&mut self.open, open => {
            let query = bind_all!(sqlx::query_as(sql), values);
            self.watchdog.rows(query.fetch(&mut **open)).await
        })
    }

    /// Runs a query that selects `columns`, without keeping it prepared.
    pub(crate) async fn fetch_values(
        &mut self,
        sql: impl SqlSafeStr,
        columns: &[Column],
    ) -> Result<Vec<Vec<Value<'static>>>, Fault> {
        let mut rows = Vec::new();
        on_either!(&mut self.open, open => {
            let query = sqlx::query(sql).persistent(false);
            for row in self.watchdog.rows(query.fetch(&mut **open)).await? {
                let mut values = Vec::with_capacity(columns.len());
                for (index, column) in columns.iter().enumerate() {
                    values.push(match column {
                        Column::Integer(_) => Value::Integer(row.try_get(index)?),
                        Column::Text(_) => {
                            let text: Option<String> = row.try_get(index)?;
                            Value::Text(text.map(Into::into))
                        }
                    });
                }
                rows.push(values);
            }
        });
        Ok(rows)
    }

    /// Inserts many rows with few statements. `columns` lists their names, with commas.
    pub(crate) async fn insert(
        &mut self,
        table: &str,
        columns: &str,
        rows: &[Vec<Value<'_>>],
    ) -> Result<(), Fault> {
        let sql = format!("INSERT INTO {table} ({columns}) VALUES {{rows}}");
        let rows: Vec<_> = rows.iter().map(Vec::as_slice).collect();
        self.execute_for_rows(&sql, &rows).await
    }

    /// Runs `sql` for many rows, in few round trips. `{rows}` in it stands for rows as they are
    /// written after `VALUES`.
    pub(crate) async fn execute_for_rows(
        &mut self,
        sql: &str,
        mut rows: &[&[Value<'_>]],
    ) -> Result<(), Fault> {
        while !rows.is_empty() {
            let (sql, values) = take_rows(sql, &mut rows);
            self.execute(sql, &values).await?;
        }
        Ok(())
    }

    /// Runs a query like [`Transaction::execute_for_rows`], and returns all that it finds.
    pub(crate) async fn fetch_for_rows<T: Row>(
        &mut self,
        sql: &str,
        mut rows: &[&[Value<'_>]],
    ) -> Result<Vec<T>, Fault> {
        let mut found = Vec::new();
        while !rows.is_empty() {
            let (sql, values) = take_rows(sql, &mut rows);
            found.extend(self.fetch(sql, &values).await?);
        }
        Ok(found)
    }

    /// A migration may take any time, so no watchdog limits it.
    pub(crate) async fn migrate(&mut self, migrator: &Migrator) -> Result<(), Fault> {
        on_either!(&mut self.open, open => Ok(migrator.run_direct(None, &mut **open, false).await?))
    }

    pub(crate) async fn commit(self) -> Result<(), Fault> {
        on_either!(self.open, open => self.watchdog.answer(open.commit()).await)
    }
}

/// Takes as many of `rows` as one statement holds, and returns that statement with its values.
pub(super) fn take_rows<'a>(
    sql: &str,
    rows: &mut &[&[Value<'a>]],
) -> (AssertSqlSafe<String>, Vec<Value<'a>>) {
    // Each shape of statement is prepared and kept, so only powers of two are used.
    let count = 1 << rows.len().min(MOST_ROWS_PER_STATEMENT).ilog2();
    let (taken, rest) = rows.split_at(count);
    *rows = rest;

    let sql = sql.replace("{rows}", &placeholders(count, taken[0].len()));
    (AssertSqlSafe(sql), taken.concat())
}

/// Returns `($1, $2), ($3, $4)` for two rows of two columns.
fn placeholders(rows: usize, width: usize) -> String {
    let one_row = |row: usize| {
        let parameters: Vec<_> = (1..=width)
            .map(|column| format!("${}", row * width + column))
            .collect();
        format!("({})", parameters.join(", "))
    };
    (0..rows).map(one_row).collect::<Vec<_>>().join(", ")
}
