//! What can go wrong with a database.

use crate::location::Location;

/// A [`Fault`], and the database that has it.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {fault}")]
pub struct StoreError {
    pub location: Location,
    pub fault: Fault,
}

impl StoreError {
    pub(crate) fn new(location: &Location, fault: Fault) -> Self {
        Self {
            location: location.clone(),
            fault,
        }
    }

    /// Whether trying again later might help.
    pub const fn is_transient(&self) -> bool {
        !matches!(self.fault, Fault::Damaged(_))
    }
}

/// Why a database could not be opened, read or written.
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
    #[error("write a file's path, or postgres://USER:PASSWORD@HOST/DATABASE")]
    Url,
    #[error("there is something here already; copy to a new file or an empty database")]
    NotEmpty,
    #[error("another banqi server has taken this one's tournaments over")]
    Replaced,
    #[error("the database does not answer")]
    Silent,
    #[error("the database's writer has stopped")]
    Stopped,
    #[error("the database failed: {0}")]
    Other(String),
}
