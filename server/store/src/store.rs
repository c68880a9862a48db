//! The handle through which the rest of the program uses the database.

use std::time::Duration;

use crate::db::{Access, Database};
use crate::error::{Fault, FaultKind, StoreError};
use crate::health::Reporter;
use crate::location::Location;
use crate::records::Records;
use crate::tables::acts::Acts;
use crate::tables::annotations::Annotations;
use crate::tables::counters::Counters;
use crate::tables::games::Games;
use crate::tables::leases::Leases;
use crate::tables::tournaments::Tournaments;
use crate::{copy, monitor, open, rescue};

/// How long to wait before trying again after a fault that can pass.
pub(crate) const RETRY_DELAY: Duration = Duration::from_millis(250);

/// An open database. Clones share its connections.
///
/// The queries are grouped by table, as in `store.tournaments().all()`.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) db: Database,
}

impl Store {
    /// Opens the database. Unless it is only to be read, its schema is brought up to date.
    ///
    /// # Errors
    /// Fails if the database is missing, out of reach, damaged, another program's or newer than
    /// this program, or if a server asks for a SQLite file that another is serving.
    pub async fn open(location: &Location, access: Access) -> Result<Self, StoreError> {
        let db = open::open(location, access).await?;
        Ok(Self { db })
    }

    /// Closes the connections of every clone. SQLite then moves its write-ahead log into the file,
    /// if no other program has it open.
    pub async fn close(&self) {
        self.rescue().await;
        self.db.close().await;
    }

    /// Keeps this server's leases alive, and watches that it can still host. It returns once it
    /// cannot.
    pub async fn monitor(&self) {
        monitor::run(&self.db).await;
    }

    /// Why this server may host nothing more, if that is so. If its SQLite file has lost its name,
    /// this first saves the contents under a new one.
    pub async fn cause_of_end(&self) -> Option<StoreError> {
        let cause = self.db.cause_of_end()?;
        let rescued = rescue::rescue(&self.db).await;
        Some(self.db.name_in(rescued.unwrap_or(cause)))
    }

    /// Saves the contents of a SQLite file that has lost its name, and logs where.
    pub async fn rescue(&self) {
        rescue::rescue(&self.db).await;
    }

    /// What keeps this server from using the database at this moment, if anything does.
    pub fn failure(&self) -> Option<Fault> {
        self.db.cause_of_end().or_else(|| self.db.health.failure())
    }

    /// Makes a reporter for a task that tries again by itself. `consequence` is a sentence for the
    /// log, which says what a failure of that task means.
    pub fn reporter(&self, consequence: &'static str) -> Reporter {
        self.db.health.reporter(consequence)
    }

    /// Tries until `attempt` succeeds, or meets a fault that cannot pass. Meanwhile the fault is
    /// reported.
    pub async fn retry<T, F>(&self, mut attempt: impl FnMut() -> F) -> Result<T, StoreError>
    where
        F: Future<Output = Result<T, StoreError>>,
    {
        let mut reporter = self.reporter("A tournament waits until it is back");
        loop {
            match attempt().await {
                Err(error) if error.kind() == FaultKind::Transient => reporter.failed(&error),
                settled => return settled,
            }
            tokio::time::sleep(RETRY_DELAY).await;
        }
    }

    pub fn location(&self) -> &Location {
        &self.db.location
    }

    /// Names this database in an error.
    pub fn error(&self, fault: Fault) -> StoreError {
        self.db.name_in(fault)
    }

    pub fn tournaments(&self) -> Tournaments<'_> {
        Tournaments::new(&self.db)
    }

    /// Hosted games as their server sees them, with what is hidden from the public.
    pub fn games(&self) -> Games<'_> {
        Games::new(&self.db)
    }

    /// All games as the public may see them.
    pub fn records(&self) -> Records<'_> {
        Records::new(&self.db)
    }

    pub fn acts(&self) -> Acts<'_> {
        Acts::new(&self.db)
    }

    pub fn annotations(&self) -> Annotations<'_> {
        Annotations::new(&self.db)
    }

    pub fn counters(&self) -> Counters<'_> {
        Counters::new(&self.db)
    }

    pub fn leases(&self) -> Leases<'_> {
        Leases::new(&self.db)
    }

    /// Copies everything into a new file or an empty database, and returns the number of games.
    /// A server may be writing meanwhile.
    ///
    /// # Errors
    /// Fails if the target is not empty, or if either database fails. Nothing of the copy is left.
    pub async fn copy_to(&self, target: &Location) -> Result<u64, StoreError> {
        copy::back_up(&self.db, target).await
    }

    /// Copies like [`Store::copy_to`], but the games go on in the target, and this database becomes
    /// the backup. It must have been opened with [`Access::Move`].
    ///
    /// # Errors
    /// Also fails if another server hosts one of the tournaments.
    pub async fn move_to(&self, target: &Location) -> Result<u64, StoreError> {
        copy::move_to(&self.db, target).await
    }
}
