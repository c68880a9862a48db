//! Copying a whole database as it was at one moment, from and to either kind.

use std::path::Path;

use sqlx::{AssertSqlSafe, Row};

use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::location::Location;
use crate::open::{Access, Store};
use crate::sql::{Either, Transaction, Value, on_either, only};
use crate::sqlite::{io_fault, with_suffix};
use crate::tournaments;

const PAGE: usize = 1000;

/// A table and its columns, with `#` before each integer. Each comes after those that it refers to.
/// Leases are not copied.
pub(crate) const TABLES: [(&str, &str); 7] = [
    ("counters", "#next_id name"),
    ("tournaments", "#id name definition course hosting"),
    ("acts", "#id #tournament_id #time_ms act summary reason"),
    (
        "games",
        "#id state event first_player second_player record result reason fingerprint \
         #superseded_by #started_ms #tournament_id #place #round #playoff secret",
    ),
    ("annotations", "#id annotation"),
    ("journal", "#epoch lines"),
    ("plies", "#game_id lines"),
];

impl Store {
    /// Copies everything into a new file or an empty database, and gives the number of games.
    /// A server may be writing meanwhile. If the copy fails, nothing of it is left.
    pub async fn copy_to(&self, target: &Location) -> Result<u64, StoreError> {
        self.clone_to(target, true).await
    }

    /// As [`Store::copy_to`], but the games go on in the target, and this database becomes the backup.
    /// It must be open to serve.
    pub async fn move_to(&self, target: &Location) -> Result<u64, StoreError> {
        for tournament in self.tournaments().await? {
            if !self.claim_once(&tournament.definition.name).await? {
                return Err(self.error(Fault::AlreadyServed));
            }
        }
        let games = self.clone_to(target, false).await?;
        self.attempt(async {
            let mut writing = self.begin_hosting().await?;
            mark_as_copy(&mut writing).await?;
            writing.commit().await.map(|()| games)
        })
        .await
    }

    async fn clone_to(&self, target: &Location, is_backup: bool) -> Result<u64, StoreError> {
        let Some(path) = target.path() else {
            return self.fill(target, is_backup).await;
        };
        let fail = |fault| StoreError {
            location: target.clone(),
            fault,
        };
        if path.exists() || with_suffix(path, "-wal").exists() {
            return Err(fail(Fault::NotEmpty));
        }
        // It holds the secrets of games to come, and a temporary file is its owner's alone.
        let folder = path
            .parent()
            .filter(|folder| folder != &Path::new(""))
            .unwrap_or(Path::new("."));
        let partial = tempfile::Builder::new()
            .prefix(".banqi-backup-")
            .tempfile_in(folder);
        let partial = partial
            .map_err(|cause| fail(io_fault(&cause)))?
            .into_temp_path();
        let games = self
            .fill(&Location::File(partial.to_path_buf()), is_backup)
            .await?;
        // Without its log, the file would lack games.
        if with_suffix(&partial, "-wal").exists() {
            return Err(fail(Fault::Locked));
        }
        partial
            .persist_noclobber(path)
            .map_err(|cause| fail(io_fault(&cause.error)))?;
        Ok(games)
    }

    async fn fill(&self, target: &Location, is_backup: bool) -> Result<u64, StoreError> {
        let target = Self::open(target, Access::Write).await?;
        let filled = async {
            let mut reading = self.attempt(self.pool.begin_reading()).await?;
            let mut writing = target.attempt(begin_filling(&target)).await?;
            let mut games = 0;
            for (table, columns) in TABLES {
                let mut after = Some(i64::MIN);
                while let Some(last) = after {
                    let rows = self
                        .attempt(read(&mut reading, table, columns, last))
                        .await?;
                    target
                        .attempt(writing.insert(table, &names(columns), &rows))
                        .await?;
                    games += if table == "games" {
                        rows.len() as u64
                    } else {
                        0
                    };
                    after = match rows.last().map(|row| &row[0]) {
                        Some(&Value::Integer(id)) if is_paged(columns) => id,
                        _ => None,
                    };
                }
            }
            if is_backup {
                target.attempt(mark_as_copy(&mut writing)).await?;
            }
            target.attempt(writing.commit()).await.map(|()| games)
        };
        let filled = filled.await;
        target.close().await;
        filled
    }
}

async fn begin_filling(target: &Store) -> Result<Transaction, Fault> {
    let mut writing = target.pool.begin_writing().await?;
    writing.execute("DELETE FROM counters", &[]).await?;
    // Their epochs would be given out again.
    writing.execute("DELETE FROM servers", &[]).await?;
    writing.execute("DELETE FROM leases", &[]).await?;
    let sql = "SELECT EXISTS (SELECT 1 FROM games) OR EXISTS (SELECT 1 FROM tournaments)";
    let (is_used,) = only(writing.fetch(sql, &[]).await?)?;
    if is_used {
        Err(Fault::NotEmpty)
    } else {
        Ok(writing)
    }
}

async fn mark_as_copy(writing: &mut Transaction) -> Result<(), Fault> {
    for row in writing.fetch(tournaments::ALL, &[]).await? {
        let mut tournament = tournaments::decode(row)?;
        tournament.hosting.is_copy = true;
        Entry::tournament(&tournament).write(writing).await?;
    }
    Ok(())
}

/// The tables without an id stay small.
fn is_paged(columns: &str) -> bool {
    columns.starts_with("#id ")
}

fn names(columns: &str) -> String {
    columns.replace('#', "").replace(' ', ", ")
}

async fn read(
    from: &mut Transaction,
    table: &str,
    columns: &str,
    after: i64,
) -> Result<Vec<Vec<Value<'static>>>, Fault> {
    let page = if is_paged(columns) {
        format!("WHERE id > {after} ORDER BY id LIMIT {PAGE}")
    } else {
        String::new()
    };
    let sql = AssertSqlSafe(format!("SELECT {} FROM {table} {page}", names(columns)));
    on_either!(from, open => {
        let rows = sqlx::query(sql).persistent(false).fetch_all(&mut **open).await?;
        rows.iter().map(|row| {
            columns.split(' ').enumerate().map(|(place, column)| {
                Ok(if column.starts_with('#') {
                    Value::Integer(row.try_get(place)?)
                } else {
                    Value::Text(row.try_get::<Option<String>, _>(place)?.map(Into::into))
                })
            }).collect()
        }).collect()
    })
}
