//! Turns the errors of `sqlx` into faults that name the mend.

use sqlx::migrate::MigrateError;
use sqlx::sqlite::SqliteError;

use super::{postgres, sqlite};
use crate::error::Fault;

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        match &error {
            sqlx::Error::Database(cause) => {
                let code = cause.code().unwrap_or_default();
                if cause.try_downcast_ref::<SqliteError>().is_some() {
                    sqlite::fault(code.parse().unwrap_or(0), cause.message())
                } else {
                    postgres::fault(&code, cause.message())
                }
            }
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::RowNotFound => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<MigrateError> for Fault {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}
