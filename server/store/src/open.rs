//! Opening a database. Nothing is written to one before it is known to be ours and sound.

use std::fs::File;
use std::sync::Arc;

use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

use crate::error::{Fault, StoreError};
use crate::lease::Tenure;
use crate::location::Location;
use crate::sql::{Either, Pool, on_either};
use crate::{postgres, sqlite};

const MIGRATIONS: [(i64, &str, &str); 1] = [(
    1,
    "tournaments and games",
    include_str!("../migrations/0001_tournaments_and_games.sql"),
)];
const SCHEMA: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The database must exist.
    Read,
    /// Creates the database if need be. Any number may write beside a server.
    Write,
    /// As `Write`, and may lease tournaments. A SQLite file keeps a second server out.
    Serve,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: Pool,
    /// For hosting. SQLite keeps its cache only while one connection does the writing.
    pub(crate) writer: Pool,
    location: Arc<Location>,
    /// The lock goes with the process, however that ends.
    server_lock: Option<Arc<File>>,
    pub(crate) tenure: Option<Arc<Tenure>>,
}

impl Store {
    pub async fn open(location: &Location, access: Access) -> Result<Self, StoreError> {
        let name = format!("banqi {:016x}", rand::random::<u64>());
        let pool = match location {
            Location::File(path) => sqlite::pool(path, access).map(Pool::Sqlite),
            Location::Url(url) => postgres::pool(url, &name, access).await.map(Pool::Postgres),
        };
        let pool = pool.map_err(|fault| StoreError {
            location: location.clone(),
            fault,
        })?;
        let mut store = Self {
            writer: pool.single(),
            pool,
            location: Arc::new(location.clone()),
            server_lock: None,
            tenure: None,
        };
        match store.prepare(access, &name).await {
            Ok(()) => Ok(store),
            Err(fault) => {
                store.close().await;
                Err(store.error(fault))
            }
        }
    }

    /// Folds SQLite's write-ahead log into the file, if no other program has it open.
    pub async fn close(&self) {
        // In turn: two connections that close at once each leave the folding to the other.
        self.pool.close().await;
        self.writer.close().await;
    }

    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn error(&self, fault: Fault) -> StoreError {
        StoreError {
            location: self.location().clone(),
            fault,
        }
    }

    /// Runs `work`, and names this database in its error.
    pub(crate) async fn attempt<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, StoreError> {
        work.await.map_err(|fault| self.error(fault))
    }

    async fn prepare(&mut self, access: Access, name: &str) -> Result<(), Fault> {
        match self.schema().await? {
            found if found > SCHEMA => {
                return Err(Fault::Newer {
                    found,
                    known: SCHEMA,
                });
            }
            0 if access == Access::Read => return Err(Fault::Missing),
            SCHEMA if access == Access::Read => return Ok(()),
            _ => {}
        }
        if let (Access::Serve, Pool::Sqlite(pool), Some(path)) =
            (access, &self.pool, self.location.path())
        {
            sqlite::check_sound(pool).await?;
            self.server_lock = Some(Arc::new(sqlite::lock_beside(path)?));
        }
        if let Pool::Sqlite(pool) = &self.pool {
            sqlite::prepare_for_writing(pool).await?;
        }
        // One transaction, so that two programs which start together do not both migrate.
        let mut transaction = self.writer.begin_writing().await?;
        if let Either::Postgres(_) = transaction {
            transaction
                .execute("SELECT pg_advisory_xact_lock(1650552433)", &[])
                .await?;
        }
        on_either!(&mut transaction, open => migrator().run_direct(None, &mut **open, false).await?);
        if access == Access::Serve {
            self.tenure = Some(Arc::new(Tenure::begin(&mut transaction, name).await?));
        }
        transaction.commit().await
    }

    /// The last migration applied, or 0 in an empty database.
    async fn schema(&self) -> Result<i64, Fault> {
        let tables = if let Pool::Sqlite(_) = self.pool {
            sqlite::TABLES
        } else {
            postgres::TABLES
        };
        let tables: Vec<(String,)> = self.pool.fetch(tables, &[]).await?;
        if tables.is_empty() {
            return Ok(0);
        }
        if !tables.iter().any(|(table,)| table == "_sqlx_migrations") {
            return Err(Fault::Foreign);
        }
        let applied = "SELECT version, description FROM _sqlx_migrations ORDER BY version";
        let applied: Vec<(i64, String)> = self.pool.fetch(applied, &[]).await?;
        match (applied.first(), applied.last()) {
            (Some((_, first)), Some(&(last, _))) if first == MIGRATIONS[0].1 => Ok(last),
            _ => Err(Fault::Foreign),
        }
    }
}

fn migrator() -> Migrator {
    let migration = |(version, description, sql): (i64, &'static str, &'static str)| {
        let sql = SqlStr::from_static(sql);
        Migration::new(
            version,
            description.into(),
            MigrationType::Simple,
            sql,
            false,
        )
    };
    let mut migrator = Migrator::with_migrations(MIGRATIONS.map(migration).into());
    migrator.set_locking(false);
    migrator
}
