//! Copies a whole database as it was at one moment, from and to either kind.

use std::path::Path;

use sqlx::AssertSqlSafe;

use crate::db::Column::{Integer, Text};
use crate::db::faults::of_file;
use crate::db::sqlite::has_log;
use crate::db::{Access, Column, Database, Transaction, Value, only_row};
use crate::error::{Fault, StoreError};
use crate::location::Location;
use crate::open::open;
use crate::tables::leases::Leases;
use crate::tables::tournaments::{Tournaments, mark_all_as_copies};

const ROWS_PER_PAGE: usize = 1000;

pub(crate) struct CopiedTable {
    pub(crate) name: &'static str,
    /// The version of the schema that added it.
    since: i64,
    pub(crate) columns: &'static [Column],
}

/// Each table comes after those that it refers to. `servers`, `leases` and `claims` are not copied,
/// nor is the `batch` of a row of the journal, which only its own server needs.
pub(crate) const TABLES: [CopiedTable; 8] = [
    CopiedTable {
        name: "counters",
        since: 1,
        columns: &[Integer("next_id"), Text("name")],
    },
    CopiedTable {
        name: "tournaments",
        since: 1,
        columns: &[
            Integer("id"),
            Text("name"),
            Text("definition"),
            Text("course"),
            Text("hosting"),
        ],
    },
    CopiedTable {
        name: "acts",
        since: 1,
        columns: &[
            Integer("id"),
            Integer("tournament_id"),
            Integer("time_ms"),
            Text("act"),
            Text("summary"),
            Text("reason"),
        ],
    },
    CopiedTable {
        name: "games",
        since: 1,
        columns: &[
            Integer("id"),
            Text("state"),
            Text("event"),
            Text("first_player"),
            Text("second_player"),
            Text("record"),
            Text("result"),
            Text("reason"),
            Text("fingerprint"),
            Integer("superseded_by"),
            Integer("started_ms"),
            Integer("tournament_id"),
            Integer("place"),
            Integer("round"),
            Integer("playoff"),
            Text("secret"),
        ],
    },
    CopiedTable {
        name: "annotations",
        since: 1,
        columns: &[Integer("id"), Text("annotation")],
    },
    CopiedTable {
        name: "journal",
        since: 1,
        columns: &[Integer("epoch"), Text("lines")],
    },
    CopiedTable {
        name: "plies",
        since: 1,
        columns: &[Integer("game_id"), Text("lines")],
    },
    CopiedTable {
        name: "staged_parts",
        since: 2,
        columns: &[Text("tournament"), Integer("part"), Text("statements")],
    },
];

impl CopiedTable {
    /// Tables whose first column is `id` are read in pages. The others stay small.
    fn is_paged(&self) -> bool {
        matches!(self.columns.first(), Some(Integer("id")))
    }

    fn column_list(&self) -> String {
        let names: Vec<_> = self.columns.iter().map(|column| column.name()).collect();
        names.join(", ")
    }

    /// Reads the page that follows the id `after`, or all of a table that is not paged.
    async fn read_page(
        &self,
        transaction: &mut Transaction,
        after: i64,
    ) -> Result<Vec<Vec<Value<'static>>>, Fault> {
        let page = if self.is_paged() {
            format!("WHERE id > {after} ORDER BY id LIMIT {ROWS_PER_PAGE}")
        } else {
            String::new()
        };
        let sql = format!("SELECT {} FROM {} {page}", self.column_list(), self.name);
        transaction
            .fetch_values(AssertSqlSafe(sql), self.columns)
            .await
    }
}

/// What the target of a copy is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The games go on in the source.
    Backup,
    /// The games go on in the target.
    Move,
}

pub(crate) async fn back_up(source: &Database, target: &Location) -> Result<u64, StoreError> {
    copy(source, target, Purpose::Backup).await
}

pub(crate) async fn move_to(source: &Database, target: &Location) -> Result<u64, StoreError> {
    for tournament in Tournaments::new(source).all().await? {
        let name = &tournament.definition.name;
        if !Leases::new(source).claim_once(name).await? {
            return Err(source.error(Fault::AlreadyServed));
        }
    }

    let games = copy(source, target, Purpose::Move).await?;

    let mark_source = async {
        let mut transaction = source.begin_fenced().await?;
        mark_all_as_copies(&mut transaction).await?;
        transaction.commit().await
    };
    source.run(mark_source).await?;
    Ok(games)
}

/// Returns the number of games copied.
async fn copy(source: &Database, target: &Location, purpose: Purpose) -> Result<u64, StoreError> {
    let Some(path) = target.path() else {
        return open_and_fill(source, target, purpose).await;
    };
    let error = |fault| StoreError::new(target, fault);
    if path.exists() || has_log(path) {
        return Err(error(Fault::NotEmpty));
    }

    // The copy gets its name only once it is whole. It holds the secrets of the games to come, and
    // only its owner may read a temporary file.
    let folder = path
        .parent()
        .filter(|folder| folder != &Path::new(""))
        .unwrap_or(Path::new("."));
    let partial = tempfile::Builder::new()
        .prefix(".banqi-backup-")
        .tempfile_in(folder)
        .map_err(|cause| error(of_file(&cause)))?
        .into_temp_path();
    let games = open_and_fill(source, &Location::File(partial.to_path_buf()), purpose).await?;

    // A log that is left holds games, which the renamed file would lack.
    if has_log(&partial) {
        return Err(error(Fault::Locked));
    }
    partial
        .persist_noclobber(path)
        .map_err(|cause| error(of_file(&cause.error)))?;
    Ok(games)
}

async fn open_and_fill(
    source: &Database,
    target: &Location,
    purpose: Purpose,
) -> Result<u64, StoreError> {
    let target = open(target, Access::Write).await?;
    let games = fill(source, &target, purpose).await;
    target.close().await;
    games
}

async fn fill(source: &Database, target: &Database, purpose: Purpose) -> Result<u64, StoreError> {
    let mut reading = source.run(source.pool.begin_reading()).await?;
    let mut writing = target.run(begin_filling(target)).await?;

    let mut games = 0;
    for table in TABLES.iter().filter(|table| table.since <= source.schema) {
        let columns = table.column_list();
        let mut after = i64::MIN;
        loop {
            let rows = source.run(table.read_page(&mut reading, after)).await?;
            let insert = writing.insert(table.name, &columns, &rows);
            target.run(insert).await?;
            if table.name == "games" {
                games += rows.len() as u64;
            }

            match rows.last().and_then(|row| row.first()) {
                Some(&Value::Integer(Some(id))) if table.is_paged() => after = id,
                _ => break,
            }
        }
    }

    if purpose == Purpose::Backup {
        target.run(mark_all_as_copies(&mut writing)).await?;
    }
    target.run(writing.commit()).await?;
    Ok(games)
}

/// Begins the transaction that fills `target`, which must have no game and no tournament.
async fn begin_filling(target: &Database) -> Result<Transaction, Fault> {
    let mut writing = target.pool.begin_writing().await?;
    writing.execute("DELETE FROM counters", &[]).await?;
    // The source's counter may give out the epochs of these rows again.
    writing.execute("DELETE FROM servers", &[]).await?;
    writing.execute("DELETE FROM leases", &[]).await?;

    let sql = "SELECT EXISTS (SELECT 1 FROM games) OR EXISTS (SELECT 1 FROM tournaments)";
    let (is_used,) = only_row(writing.fetch(sql, &[]).await?)?;
    if is_used {
        return Err(Fault::NotEmpty);
    }
    Ok(writing)
}
