//! What can go wrong with a database, and whether it passes.

use crate::location::Location;

/// A [`Fault`], and the database that has it.
#[derive(Clone, Debug, thiserror::Error)]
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

    pub const fn kind(&self) -> FaultKind {
        self.fault.kind()
    }

    /// Whether the request that met it was refused whole, so that all else may go on as before.
    pub fn has_changed_nothing(&self) -> bool {
        self.kind() == FaultKind::Permanent && !matches!(self.fault, Fault::Incomplete(_))
    }

    /// The same error, met when a part of the change had already been stored.
    pub(crate) fn after_a_part(mut self) -> Self {
        if self.has_changed_nothing() {
            self.fault = Fault::Incomplete(Box::new(self.fault));
        }
        self
    }
}

/// What a server does about a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It can pass by itself, so the server waits and tries again.
    Transient,
    /// This one request will always fail. Whoever made it is told, and all else goes on.
    Permanent,
    /// This server can host nothing in the database as it is, so it gives up its leases.
    Fatal,
}

/// Why a database could not be opened, read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
        "the database or its folder is read-only for this user; make both writable, or name \
         another with --db"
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
    #[error("{0}")]
    Url(String),
    #[error("no TLS connection to the database: {0}")]
    Tls(String),
    /// The database is set up in a way that keeps banqi from using it.
    #[error("{cause}; {mend}")]
    Unusable { cause: String, mend: &'static str },
    #[error(
        "the database's file or its log was deleted, moved or replaced while banqi was writing to \
         it{}",
        rescue.as_ref().map(|rescue| format!("; {rescue}")).unwrap_or_default()
    )]
    FileGone { rescue: Option<Rescue> },
    #[error(
        "the database's file was overwritten while banqi was writing to it, and may be damaged; \
         stop the server, delete the file with its -wal and -shm, and then restore the backup"
    )]
    Overwritten,
    #[error("there is something here already; copy to a new file or an empty database")]
    NotEmpty,
    #[error("another banqi server has taken this one's tournaments over")]
    Replaced,
    #[error("the database does not answer")]
    Silent,
    #[error("the connection to the database was lost: {0}")]
    Disconnected(String),
    #[error("the database cannot do its work for now: {0}")]
    Unavailable(String),
    #[error("the database has been closed")]
    Closed,
    #[error("the database refused a request: {0}")]
    Rejected(String),
    /// Some of a change may have been stored, so what is in memory may differ from the database.
    #[error("{0}; the change may have been stored in part, and a restart completes or undoes it")]
    Incomplete(Box<Self>),
}

/// What became of the contents of a file that has lost its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rescue {
    #[error(
        "all that was stored has been saved beside it as {0}; stop the server, and give that file \
         as --db"
    )]
    SavedAs(String),
    #[error("its contents could not be saved ({0})")]
    Failed(String),
}

impl Fault {
    /// Sorts the faults. No other place decides what is tried again.
    pub const fn kind(&self) -> FaultKind {
        match self {
            Self::Locked
            | Self::Full
            | Self::Unreachable(_)
            | Self::Silent
            | Self::Disconnected(_)
            | Self::Unavailable(_) => FaultKind::Transient,

            Self::Damaged(_) | Self::NotEmpty | Self::Rejected(_) | Self::Incomplete(_) => {
                FaultKind::Permanent
            }

            Self::Missing
            | Self::AlreadyServed
            | Self::ReadOnly
            | Self::Foreign
            | Self::Newer { .. }
            | Self::Url(_)
            | Self::Tls(_)
            | Self::Unusable { .. }
            | Self::FileGone { .. }
            | Self::Overwritten
            | Self::Replaced
            | Self::Closed => FaultKind::Fatal,
        }
    }

    /// Whether the fault may lie between this server and the database, so that another server could
    /// do better.
    pub(crate) const fn is_of_the_connection(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(_) | Self::Silent | Self::Disconnected(_)
        )
    }

    /// The cause as anyone may read it. The details of damage are left out, since they may quote
    /// what a player has said in an open game.
    pub fn public_cause(&self) -> String {
        match self {
            Self::Damaged(_) => "the database is damaged, as the server's log describes".into(),
            Self::Incomplete(cause) => cause.public_cause(),
            other => other.to_string(),
        }
    }

    /// Names the game in which damage was found.
    pub(crate) fn in_game(self, id: i64) -> Self {
        match self {
            Self::Damaged(cause) => Self::Damaged(format!("game {id}: {cause}")),
            other => other,
        }
    }
}
