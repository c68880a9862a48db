//! The table `tournaments`. Its column `course` holds the tournament's state.

use banqi_formats::normal_name;
use banqi_tournament::{ScheduledGame, StoredTournament, TournamentId, find_name};

use super::games;
use crate::db::columns::{from_json, to_json, unsigned};
use crate::db::{Database, Statement, Template, Transaction, only_row, values};
use crate::error::{Fault, StoreError};

const SELECT_ALL: &str = "SELECT id, definition, course, hosting FROM tournaments ORDER BY id";

/// The queries of the table `tournaments`.
#[derive(Clone, Copy, Debug)]
pub struct Tournaments<'a> {
    db: &'a Database,
}

impl<'a> Tournaments<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Returns the Unicode form of `name` under which a tournament is stored, or else the one under
    /// which it would be.
    pub async fn spelling_of(self, name: &str) -> Result<String, StoreError> {
        let stored = self.names().await?;
        let found = find_name(name, stored.iter().map(|name| (name.as_str(), name)));
        Ok(found.cloned().unwrap_or_else(|| normal_name(name).into()))
    }

    /// Finds the tournament of that name, in whichever Unicode form. Given no name, it finds the one
    /// created last, and people's casual games only if there is nothing else.
    pub async fn find(self, name: Option<&str>) -> Result<Option<StoredTournament>, StoreError> {
        match (self.find_exactly(name).await?, name) {
            (None, Some(name)) => {
                self.find_exactly(Some(&self.spelling_of(name).await?))
                    .await
            }
            (found, _) => Ok(found),
        }
    }

    async fn find_exactly(
        self,
        name: Option<&str>,
    ) -> Result<Option<StoredTournament>, StoreError> {
        // No text of a user's has bare quotes in JSON.
        let sql = r#"SELECT id, definition, course, hosting FROM tournaments
                     WHERE $1 IS NULL OR name = $1
                     ORDER BY definition LIKE '%"format":"casual"%', id DESC LIMIT 1"#;
        let read = async {
            let mut rows = self.db.pool.fetch(sql, values![name]).await?;
            rows.pop().map(decode).transpose()
        };
        self.db.run(read).await
    }

    pub async fn with_id(self, id: TournamentId) -> Result<Option<StoredTournament>, StoreError> {
        let sql = "SELECT id, definition, course, hosting FROM tournaments WHERE id = $1";
        let read = async {
            let mut rows = self.db.pool.fetch(sql, values![id.0]).await?;
            rows.pop().map(decode).transpose()
        };
        self.db.run(read).await
    }

    /// Lists all tournaments, oldest first.
    pub async fn all(self) -> Result<Vec<StoredTournament>, StoreError> {
        let read = async {
            let rows = self.db.pool.fetch(SELECT_ALL, &[]).await?;
            rows.into_iter().map(decode).collect()
        };
        self.db.run(read).await
    }

    /// Lists the names of all tournaments, oldest first.
    pub async fn names(self) -> Result<Vec<String>, StoreError> {
        let sql = "SELECT name FROM tournaments ORDER BY id";
        let rows = self.db.run(self.db.pool.fetch(sql, &[])).await?;
        Ok(rows.into_iter().map(|(name,)| name).collect())
    }

    pub async fn name_of(self, id: TournamentId) -> Result<Option<String>, StoreError> {
        let sql = "SELECT name FROM tournaments WHERE id = $1";
        let mut rows = self.db.run(self.db.pool.fetch(sql, values![id.0])).await?;
        Ok(rows.pop().map(|(name,)| name))
    }

    /// Finds the tournament of exactly that name, and its schedule as it was at the same moment. A schedule
    /// holds secrets, so it must not be shown to the public. A ladder's has no game that has ended.
    pub async fn with_schedule(
        self,
        name: &str,
    ) -> Result<Option<(StoredTournament, Vec<ScheduledGame>)>, StoreError> {
        let read = async {
            let mut transaction = self.db.pool.begin_reading().await?;
            let Some(tournament) = named(&mut transaction, name).await? else {
                return Ok(None);
            };
            let schedule = games::read_schedule(&mut transaction, &tournament).await?;
            Ok(Some((tournament, schedule)))
        };
        self.db.run(read).await
    }
}

pub(crate) async fn named(
    transaction: &mut Transaction,
    name: &str,
) -> Result<Option<StoredTournament>, Fault> {
    let sql = "SELECT id, definition, course, hosting FROM tournaments WHERE name = $1";
    let mut rows = transaction.fetch(sql, values![name]).await?;
    rows.pop().map(decode).transpose()
}

/// Reads a tournament, and how many of its games count at the same moment.
pub(crate) async fn with_game_count(
    db: &Database,
    id: TournamentId,
) -> Result<(StoredTournament, usize), Fault> {
    let sql = "SELECT definition, course, hosting,
                      (SELECT count(*) FROM games
                       WHERE tournament_id = $1 AND superseded_by IS NULL AND result <> '*')
               FROM tournaments WHERE id = $1";
    let rows = db.pool.fetch(sql, values![id.0]).await?;
    let (definition, state, hosting, games) = only_row(rows)?;
    let tournament = decode((id.0, definition, state, hosting))?;
    Ok((tournament, unsigned(games)?))
}

fn decode(row: (i64, String, String, String)) -> Result<StoredTournament, Fault> {
    let (id, definition, state, hosting) = row;
    Ok(StoredTournament {
        id: TournamentId(id),
        definition: from_json(&definition)?,
        state: from_json(&state)?,
        hosting: from_json(&hosting)?,
    })
}

pub(crate) static UPSERT: Template = Template {
    name: "tournament",
    sql: "INSERT INTO tournaments (id, name, definition, course, hosting) VALUES {rows}
          ON CONFLICT (id) DO UPDATE SET definition = excluded.definition,
              course = excluded.course, hosting = excluded.hosting",
};

/// Inserts the tournament, or updates all but its name.
pub(crate) fn upsert(tournament: &StoredTournament) -> Statement {
    Statement::new(
        &UPSERT,
        values![
            tournament.id.0,
            tournament.definition.name.clone(),
            to_json(&tournament.definition),
            to_json(&tournament.state),
            to_json(&tournament.hosting),
        ],
    )
}

/// Marks every tournament as a copy, whose secrets may since have been revealed by the original.
pub(crate) async fn mark_all_as_copies(transaction: &mut Transaction) -> Result<(), Fault> {
    for row in transaction.fetch(SELECT_ALL, &[]).await? {
        let mut tournament = decode(row)?;
        tournament.hosting.is_copy = true;
        upsert(&tournament).run(transaction).await?;
    }
    Ok(())
}
