//! What is particular to SQLite: a file, and a lock beside it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};

use super::access::Access;
use super::faults;
use crate::error::Fault;

/// Lists the names of the tables.
pub(crate) const LIST_TABLES: &str = "SELECT name FROM sqlite_schema";

pub(crate) fn pool(path: &Path, access: Access) -> Result<SqlitePool, Fault> {
    Ok(SqlitePoolOptions::new()
        .max_connections(2)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .connect_lazy_with(options(path, access)?))
}

/// Makes another pool like `pool`, with one connection.
pub(super) fn writer_pool(pool: &SqlitePool) -> SqlitePool {
    let options = pool.options().clone().max_connections(1);
    let connection = (*pool.connect_options())
        .clone()
        // A game's start and end touch a page of each index. The size is in KiB. A larger cache
        // costs more than it saves, since many commits go through all of it.
        .pragma("cache_size", "-6144")
        // Otherwise a statement that changes many rows makes a temporary file.
        .pragma("temp_store", "MEMORY");
    options.connect_lazy_with(connection)
}

/// Fails if SQLite finds damage in the file.
pub(crate) async fn check_integrity(pool: &SqlitePool) -> Result<(), Fault> {
    let verdict: String = sqlx::query_scalar("PRAGMA quick_check(1)")
        .fetch_one(pool)
        .await?;
    if verdict == "ok" {
        return Ok(());
    }
    Err(Fault::Damaged(
        verdict.lines().last().unwrap_or_default().to_owned(),
    ))
}

/// Opens every connection now, since a server may later have no file descriptor to spare.
pub(crate) async fn prepare_for_writing(pool: &SqlitePool) -> Result<(), Fault> {
    let mut first = pool.acquire().await?;
    let mut second = pool.acquire().await?;

    sqlx::query("PRAGMA journal_mode = WAL")
        .execute(&mut *first)
        .await?;
    sqlx::query(LIST_TABLES).execute(&mut *second).await?;
    Ok(())
}

fn options(path: &Path, access: Access) -> Result<SqliteConnectOptions, Fault> {
    // An absolute path is never taken for `:memory:` or a URI.
    let path = std::path::absolute(path).map_err(|cause| faults::of_file(&cause))?;
    let folder = path.parent().unwrap_or(&path);

    let is_read_only = match std::fs::metadata(&path) {
        Ok(file) if file.is_dir() => {
            return Err(Fault::Unreachable("it is a folder; name a file".into()));
        }
        Ok(_) => is_read_only(&path) || is_read_only(folder),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            return Err(faults::of_file(&cause));
        }
        Err(_) if access == Access::Read => return Err(Fault::Missing),
        Err(_) if !folder.is_dir() => {
            return Err(Fault::Unreachable(
                "its folder does not exist; create it".into(),
            ));
        }
        Err(_) => is_read_only(folder),
    };
    if is_read_only && access != Access::Read {
        return Err(Fault::ReadOnly);
    }

    // Only its owner may read the file, since it will hold the secrets of the games to come.
    // SQLite gives its log the same permissions.
    #[cfg(unix)]
    if !path.exists() {
        use std::os::unix::fs::OpenOptionsExt;
        let _ = File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(&path);
    }

    Ok(SqliteConnectOptions::new()
        .filename(&path)
        .create_if_missing(access != Access::Read)
        .read_only(is_read_only)
        // Reading in WAL mode creates files, which an archive may not allow. Without a log, the
        // file alone is the whole database.
        .immutable(is_read_only && !has_log(&path))
        .synchronous(SqliteSynchronous::Full)
        // Without this, a sync on macOS leaves the data in the cache of the disk.
        .pragma("fullfsync", "ON")
        // Most commits change the same few pages, and a checkpoint copies each of them only once.
        .pragma("wal_autocheckpoint", "4000")
        .busy_timeout(Duration::from_secs(5)))
}

/// Whether this user may not write to a file or folder. A mode alone does not tell, since the file
/// may be another user's. It does count for root too, who is allowed anything.
#[cfg(unix)]
fn is_read_only(path: &Path) -> bool {
    let is_marked = std::fs::metadata(path).is_ok_and(|found| found.permissions().readonly());
    is_marked || rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
}

/// On Windows a folder's read-only flag means something else.
#[cfg(not(unix))]
fn is_read_only(path: &Path) -> bool {
    std::fs::metadata(path).is_ok_and(|found| found.is_file() && found.permissions().readonly())
}

/// The path of a database file's write-ahead log.
pub(crate) fn log_of(path: &Path) -> PathBuf {
    with_suffix(path, "-wal")
}

pub(crate) fn has_log(path: &Path) -> bool {
    log_of(path).exists()
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Locks a file beside the database, since a lock on the database itself would hinder SQLite's.
pub(crate) fn lock_beside(path: &Path) -> Result<File, Fault> {
    let path = path
        .canonicalize()
        .map_err(|cause| faults::of_file(&cause))?;
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(with_suffix(&path, ".lock"))
        .map_err(|cause| faults::of_file(&cause))?;

    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Fault::AlreadyServed),
        Err(TryLockError::Error(cause)) => Err(faults::of_file(&cause)),
    }
}
