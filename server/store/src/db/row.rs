//! The rows that a query returns.

use sqlx::FromRow;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;

use crate::error::Fault;

/// A type that a row of either database can be read into.
pub(crate) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

/// A column's name and type, for reading rows that have no Rust type of their own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column {
    Integer(&'static str),
    Text(&'static str),
}

impl Column {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Integer(name) | Self::Text(name) => name,
        }
    }
}

/// Takes the row of a query that must find one.
pub(crate) fn only_row<T>(rows: Vec<T>) -> Result<T, Fault> {
    rows.into_iter()
        .next()
        .ok_or_else(|| Fault::Damaged("a row is missing".into()))
}
