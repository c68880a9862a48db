use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct StoreError {
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(
        "there is no database here; play a tournament with `banqi run`, or name another with --db"
    )]
    Missing,
    #[error("another banqi server is using this database; stop it, or name another with --db")]
    AlreadyServed,
    #[error("the database is locked by another program; close that program and try again")]
    Locked,
    #[error(
        "the database or its folder is read-only; make both writable, or name another with --db"
    )]
    ReadOnly,
    #[error("the database is damaged ({0}); restore a backup, or name another with --db")]
    Damaged(String),
    #[error("this is not a banqi database, or its start is damaged; name another with --db")]
    Foreign,
    #[error(
        "the database is newer than this program (schema {found}, and this banqi knows {known}); \
         upgrade banqi"
    )]
    Newer { found: i64, known: i64 },
    #[error("the disk is full; free some space")]
    Full,
    #[error("cannot open the database: {0}")]
    Unreachable(String),
    #[error("this version stores in SQLite only; give --db a file's path")]
    Url,
    #[error("the database's writer has stopped")]
    Stopped,
    #[error("the database failed: {0}")]
    Other(String),
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        let sqlx::Error::Database(cause) = &error else {
            return match error {
                sqlx::Error::ColumnDecode { .. } | sqlx::Error::RowNotFound => {
                    Self::Damaged(error.to_string())
                }
                _ => Self::Other(error.to_string()),
            };
        };
        // The low byte of SQLite's extended result code is the primary code.
        match cause.code().and_then(|code| code.parse::<u32>().ok()).map(|code| code & 0xff) {
            Some(5 | 6) => Self::Locked,
            Some(8) => Self::ReadOnly,
            Some(11) => Self::Damaged(cause.message().to_owned()),
            Some(13) => Self::Full,
            Some(14) => {
                Self::Unreachable("check that you may read and write it and its folder".into())
            }
            Some(26) => Self::Foreign,
            _ => Self::Other(cause.message().to_owned()),
        }
    }
}

impl From<sqlx::migrate::MigrateError> for Fault {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        use sqlx::migrate::MigrateError::{Execute, ExecuteMigration};
        match error {
            Execute(cause) | ExecuteMigration(cause, _) => cause.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}
