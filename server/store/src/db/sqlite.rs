//! What is particular to SQLite: a file, and a lock beside it.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};

use super::access::Access;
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

/// Explains one of SQLite's extended result codes.
pub(crate) fn fault(code: u32, message: &str) -> Fault {
    const BUSY: u32 = 5;
    const LOCKED: u32 = 6;
    const READONLY: u32 = 8;
    const CORRUPT: u32 = 11;
    const FULL: u32 = 13;
    const CANTOPEN: u32 = 14;
    const NOTADB: u32 = 26;

    // The low byte of an extended result code is the primary code.
    match code & 0xff {
        BUSY | LOCKED => Fault::Locked,
        READONLY => Fault::ReadOnly,
        CORRUPT => Fault::Damaged(message.into()),
        FULL => Fault::Full,
        CANTOPEN => {
            Fault::Unreachable("check that you may read and write it and its folder".into())
        }
        NOTADB => Fault::Foreign,
        _ => Fault::Other(message.into()),
    }
}

fn options(path: &Path, access: Access) -> Result<SqliteConnectOptions, Fault> {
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
            return Err(Fault::Unreachable(
                "its folder does not exist; create it".into(),
            ));
        }
        Err(_) => folder_is_read_only(folder),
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
        .busy_timeout(Duration::from_secs(5)))
}

/// On Windows a folder's read-only flag means something else.
fn folder_is_read_only(folder: &Path) -> bool {
    cfg!(unix) && std::fs::metadata(folder).is_ok_and(|folder| folder.permissions().readonly())
}

/// Whether there is a write-ahead log beside the database file.
pub(crate) fn has_log(path: &Path) -> bool {
    with_suffix(path, "-wal").exists()
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Locks a file beside the database, since a lock on the database itself would hinder SQLite's.
pub(crate) fn lock_beside(path: &Path) -> Result<File, Fault> {
    let path = path.canonicalize().map_err(|cause| io_fault(&cause))?;
    let file = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(with_suffix(&path, ".lock"))
        .map_err(|cause| io_fault(&cause))?;

    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Fault::AlreadyServed),
        Err(TryLockError::Error(cause)) => Err(io_fault(&cause)),
    }
}

pub(crate) fn io_fault(cause: &io::Error) -> Fault {
    match cause.kind() {
        io::ErrorKind::ReadOnlyFilesystem => Fault::ReadOnly,
        _ => Fault::Unreachable(cause.to_string()),
    }
}
