//! Opening a database. Nothing is written to a file before it is known to be ours and sound.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{SqlStr, Sqlite, SqlitePool};

use crate::error::{Fault, StoreError};

const MIGRATIONS: [(i64, &str, &str); 1] =
    [(1, "tournaments and games", include_str!("../migrations/0001_tournaments_and_games.sql"))];
const SCHEMA: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

pub(crate) type Transaction = sqlx::Transaction<'static, Sqlite>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The database must exist.
    Read,
    /// Creates the database if need be. Any number may write beside a server.
    Write,
    /// As `Write`, and keeps a second server out.
    Serve,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: SqlitePool,
    path: Arc<Path>,
    /// The system drops the lock with the process, however that ends.
    server_lock: Option<Arc<File>>,
}

impl Store {
    pub async fn open(path: &Path, access: Access) -> Result<Self, StoreError> {
        let options =
            options(path, access).map_err(|fault| StoreError { path: path.into(), fault })?;
        let pool = SqlitePoolOptions::new().max_connections(2).test_before_acquire(false);
        let pool = pool.idle_timeout(None).max_lifetime(None).connect_lazy_with(options);
        let mut store = Self { pool, path: path.into(), server_lock: None };
        match store.prepare(access).await {
            Ok(()) => Ok(store),
            Err(fault) => {
                store.close().await;
                Err(store.error(fault))
            }
        }
    }

    /// Folds the write-ahead log into the file, if no other program has it open.
    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub fn error(&self, fault: Fault) -> StoreError {
        StoreError { path: self.path.to_path_buf(), fault }
    }

    /// Runs `work`, and names this database in its error.
    pub(crate) async fn attempt<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, StoreError> {
        work.await.map_err(|fault| self.error(fault))
    }

    /// Takes the write lock at once: a transaction that upgrades to it later cannot wait for it.
    pub(crate) async fn begin_writing(&self) -> Result<Transaction, Fault> {
        Ok(self.pool.begin_with("BEGIN IMMEDIATE").await?)
    }

    async fn prepare(&mut self, access: Access) -> Result<(), Fault> {
        match self.schema().await? {
            found if found > SCHEMA => return Err(Fault::Newer { found, known: SCHEMA }),
            0 if access == Access::Read => return Err(Fault::Missing),
            SCHEMA if access == Access::Read => return Ok(()),
            _ => {}
        }
        if access == Access::Serve {
            let verdict: String =
                sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(&self.pool).await?;
            if verdict != "ok" {
                return Err(Fault::Damaged(verdict.lines().last().unwrap_or_default().to_owned()));
            }
            self.server_lock = Some(Arc::new(lock_beside(&self.path)?));
        }
        sqlx::query("PRAGMA journal_mode = WAL").execute(&self.pool).await?;
        // One transaction, so that two programs which start together do not both migrate.
        let mut transaction = self.begin_writing().await?;
        migrator().run_direct(None, &mut *transaction, false).await?;
        Ok(transaction.commit().await?)
    }

    /// The last migration applied, or 0 in an empty database.
    async fn schema(&self) -> Result<i64, Fault> {
        let tables: Vec<String> =
            sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(&self.pool).await?;
        if tables.is_empty() {
            return Ok(0);
        }
        if !tables.iter().any(|table| table == "_sqlx_migrations") {
            return Err(Fault::Foreign);
        }
        let applied: Vec<(i64, String)> =
            sqlx::query_as("SELECT version, description FROM _sqlx_migrations ORDER BY version")
                .fetch_all(&self.pool)
                .await?;
        match (applied.first(), applied.last()) {
            (Some((_, first)), Some(&(last, _))) if first == MIGRATIONS[0].1 => Ok(last),
            _ => Err(Fault::Foreign),
        }
    }
}

fn migrator() -> Migrator {
    let migration = |(version, description, sql): (i64, &'static str, &'static str)| {
        Migration::new(
            version,
            description.into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    };
    Migrator::with_migrations(MIGRATIONS.map(migration).into())
}

fn options(path: &Path, access: Access) -> Result<SqliteConnectOptions, Fault> {
    if path.to_string_lossy().contains("://") {
        return Err(Fault::Url);
    }
    // An absolute path is never taken for `:memory:` or a URI.
    let path = std::path::absolute(path).map_err(|cause| io_fault(&cause))?;
    let folder = path.parent().unwrap_or(&path);
    let is_read_only = match std::fs::metadata(&path) {
        Ok(file) if file.is_dir() => {
            return Err(Fault::Unreachable("it is a folder; name a file".into()));
        }
        Ok(file) => file.permissions().readonly() || folder_is_read_only(folder),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(io_fault(&cause)),
        Err(_) if access == Access::Read => return Err(Fault::Missing),
        Err(_) if !folder.is_dir() => {
            return Err(Fault::Unreachable("its folder does not exist; create it".into()));
        }
        Err(_) => folder_is_read_only(folder),
    };
    if is_read_only && access != Access::Read {
        return Err(Fault::ReadOnly);
    }
    Ok(SqliteConnectOptions::new()
        .filename(&path)
        .create_if_missing(access != Access::Read)
        .read_only(is_read_only)
        // Reading in WAL mode creates files, which an archive may not allow. Without a log, the
        // file alone is the whole database.
        .immutable(is_read_only && !with_suffix(&path, "-wal").exists())
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(5)))
}

/// On Windows a folder's read-only flag means something else.
fn folder_is_read_only(folder: &Path) -> bool {
    cfg!(unix) && std::fs::metadata(folder).is_ok_and(|folder| folder.permissions().readonly())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Locks a file beside the database, since a lock on the database itself would hinder SQLite's.
fn lock_beside(path: &Path) -> Result<File, Fault> {
    let open = |path: PathBuf| {
        File::options().create(true).append(true).read(true).open(with_suffix(&path, ".lock"))
    };
    let file = path.canonicalize().and_then(open).map_err(|cause| io_fault(&cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Fault::AlreadyServed),
        Err(TryLockError::Error(cause)) => Err(io_fault(&cause)),
    }
}

fn io_fault(cause: &io::Error) -> Fault {
    match cause.kind() {
        io::ErrorKind::ReadOnlyFilesystem => Fault::ReadOnly,
        _ => Fault::Unreachable(cause.to_string()),
    }
}
