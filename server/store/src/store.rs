//! The handle through which the rest of the program uses the database.

use banqi_formats::Record;

use crate::db::{Access, Database};
use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::import::{self, Imported};
use crate::location::Location;
use crate::records::Records;
use crate::tables::acts::Acts;
use crate::tables::annotations::Annotations;
use crate::tables::counters::Counters;
use crate::tables::games::Games;
use crate::tables::leases::Leases;
use crate::tables::tournaments::Tournaments;
use crate::{copy, open};

/// An open database. Clones share its connections.
///
/// The queries are grouped by table, as in `store.tournaments().all()`.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) db: Database,
}

impl Store {
    /// Opens the database, and brings its schema up to date.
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
        self.db.close().await;
    }

    pub fn location(&self) -> &Location {
        &self.db.location
    }

    /// Names this database in an error.
    pub fn error(&self, fault: Fault) -> StoreError {
        self.db.error(fault)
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

    /// Stores `entry`, which must hold no ply.
    ///
    /// # Errors
    /// Fails if the database does, where [`Journal::commit`](crate::Journal::commit) would wait.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let commit = async {
            let mut transaction = self.db.begin_fenced().await?;
            entry.run_statements(&mut transaction).await?;
            transaction.commit().await
        };
        self.db.run(commit).await
    }

    /// Stores the records in one transaction, and adds them to `count`. A record keeps its id if
    /// the database has not given that id out yet.
    ///
    /// Keep a batch small, because a server's plies wait meanwhile.
    pub async fn import(
        &self,
        records: Vec<Record>,
        count: &mut Imported,
    ) -> Result<(), StoreError> {
        self.db.run(import::import(&self.db, records, count)).await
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
    /// the backup. It must have been opened to serve.
    ///
    /// # Errors
    /// Also fails if another server hosts one of the tournaments.
    pub async fn move_to(&self, target: &Location) -> Result<u64, StoreError> {
        copy::move_to(&self.db, target).await
    }
}
