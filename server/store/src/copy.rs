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
pub(crate) const TABLES: [(&str, &str); 6] = [
    ("counters", "#next_id name"),
    ("tournaments", "#id name definition course hosting"),
    ("acts", "#id #tournament_id #time_ms act summary reason"),
    (
        "games",
        "#id state event first_player second_player record result reason fingerprint \
         #superseded_by #started_ms #tournament_id #place #round #playoff secret",
    ),
    ("annotations", "#id annotation"),
    ("plies", "#game_id #number ply #clock_ms info"),
];

impl Store {
    /// Copies everything into a new file or an empty database, and gives the number of games.
    /// A server may be writing meanwhile. If the copy fails, nothing of it is left.
    pub async fn copy_to(&self, target: &Location) -> Result<u64, StoreError> {
        let Some(path) = target.path() else { return self.fill(target).await };
        let fail = |fault| StoreError { location: target.clone(), fault };
        if path.exists() || with_suffix(path, "-wal").exists() {
            return Err(fail(Fault::NotEmpty));
        }
        // It holds the secrets of games to come, and a temporary file is its owner's alone.
        let folder =
            path.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
        let partial = tempfile::Builder::new().prefix(".banqi-backup-").tempfile_in(folder);
        let partial = partial.map_err(|cause| fail(io_fault(&cause)))?.into_temp_path();
        let games = self.fill(&Location::File(partial.to_path_buf())).await?;
        partial.persist_noclobber(path).map_err(|cause| fail(io_fault(&cause.error)))?;
        Ok(games)
    }

    async fn fill(&self, target: &Location) -> Result<u64, StoreError> {
        let target = Self::open(target, Access::Write).await?;
        let filled = async {
            let mut reading = self.attempt(self.pool.begin_reading()).await?;
            let mut writing = target.attempt(begin_filling(&target)).await?;
            let mut games = 0;
            for (table, columns) in TABLES {
                let mut after = Some(i64::MIN);
                while let Some(last) = after {
                    let rows = self.attempt(read(&mut reading, table, columns, last)).await?;
                    target.attempt(write(&mut writing, table, columns, &rows)).await?;
                    games += if table == "games" { rows.len() as u64 } else { 0 };
                    after = match rows.last().map(|row| &row[0]) {
                        Some(&Value::Integer(id)) if is_paged(columns) => id,
                        _ => None,
                    };
                }
            }
            target.attempt(mark_as_copy(&mut writing)).await?;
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
    let sql = "SELECT EXISTS (SELECT 1 FROM games) OR EXISTS (SELECT 1 FROM tournaments)";
    let (is_used,) = only(writing.fetch(sql, &[]).await?)?;
    if is_used { Err(Fault::NotEmpty) } else { Ok(writing) }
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

async fn write(
    to: &mut Transaction,
    table: &str,
    columns: &str,
    rows: &[Vec<Value<'_>>],
) -> Result<(), Fault> {
    let width = columns.split(' ').count();
    for rows in rows.chunks(PAGE) {
        let row = |row: usize| {
            let parameters = (1..=width).map(|place| format!("${}", row * width + place));
            format!("({})", parameters.collect::<Vec<_>>().join(", "))
        };
        let tuples = (0..rows.len()).map(row).collect::<Vec<_>>().join(", ");
        let sql = format!("INSERT INTO {table} ({}) VALUES {tuples}", names(columns));
        to.execute(AssertSqlSafe(sql), &rows.concat()).await?;
    }
    Ok(())
}
