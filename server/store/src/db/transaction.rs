//! A transaction in either database.

use sqlx::migrate::Migrator;
use sqlx::{AssertSqlSafe, Postgres, Row as _, SqlSafeStr, Sqlite};

use super::row::{Column, Row};
use super::value::{Value, bind_all};
use crate::error::Fault;

const MOST_ROWS_PER_INSERT: usize = 128;

/// An open transaction. Dropping it rolls it back.
#[derive(Debug)]
pub(crate) enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

/// Compiles one body for each database, since `sqlx` gives each its own types.
macro_rules! on_either {
    ($either:expr, $inner:ident => $body:expr) => {
        match $either {
            Self::Sqlite($inner) => $body,
            Self::Postgres($inner) => $body,
        }
    };
}

pub(super) use on_either;

impl Transaction {
    pub(crate) const fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    /// Runs a statement, and returns the number of rows that it changed.
    pub(crate) async fn execute(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<u64, Fault> {
        on_either!(self, open => {
            let query = bind_all!(sqlx::query(sql), values);
            Ok(query.execute(&mut **open).await?.rows_affected())
        })
    }

    pub(crate) async fn fetch<T: Row>(
        &mut self,
        sql: impl SqlSafeStr,
        values: &[Value<'_>],
    ) -> Result<Vec<T>, Fault> {
        on_either!(self, open => {
            let query = bind_all!(sqlx::query_as(sql), values);
            Ok(query.fetch_all(&mut **open).await?)
        })
    }

    /// Runs a query that selects `columns`, without keeping it prepared.
    pub(crate) async fn fetch_values(
        &mut self,
        sql: impl SqlSafeStr,
        columns: &[Column],
    ) -> Result<Vec<Vec<Value<'static>>>, Fault> {
        let mut rows = Vec::new();
        on_either!(self, open => {
            for row in sqlx::query(sql).persistent(false).fetch_all(&mut **open).await? {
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
        mut rows: &[Vec<Value<'_>>],
    ) -> Result<(), Fault> {
        while let Some(width) = rows.first().map(Vec::len) {
            // Each shape of statement is prepared and kept, so only powers of two are used.
            let count = 1 << rows.len().min(MOST_ROWS_PER_INSERT).ilog2();
            let (batch, rest) = rows.split_at(count);

            let placeholders = placeholders(count, width);
            let sql = format!("INSERT INTO {table} ({columns}) VALUES {placeholders}");
            self.execute(AssertSqlSafe(sql), &batch.concat()).await?;
            rows = rest;
        }
        Ok(())
    }

    pub(crate) async fn migrate(&mut self, migrator: &Migrator) -> Result<(), Fault> {
        on_either!(self, open => Ok(migrator.run_direct(None, &mut **open, false).await?))
    }

    pub(crate) async fn commit(self) -> Result<(), Fault> {
        on_either!(self, open => Ok(open.commit().await?))
    }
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
