//! The questions that anyone may ask about the stored games.

use std::collections::BTreeSet;

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Seat};
use banqi_source::GameQuery;
use banqi_tournament::TournamentId;
use sqlx::AssertSqlSafe;

use super::cursor::RecordCursor;
use super::public;
use super::search::{Order, Page, stored_forms};
use crate::db::columns::{parsed, signed, unsigned};
use crate::db::{Database, Value, only_row, values};
use crate::error::{Fault, StoreError};

/// How often a player had one result, in one seat, against one opponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResults {
    pub opponent: Option<String>,
    pub seat: Seat,
    pub result: GameResult,
    pub games: u32,
}

/// The names that games have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    pub tournaments: BTreeSet<String>,
    pub players: BTreeSet<String>,
}

/// All that can still change about a game, apart from its plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    pub has_ended: bool,
    pub is_superseded: bool,
}

impl Ending {
    pub fn of(record: &Record) -> Self {
        Self {
            has_ended: record.result != GameResult::Unfinished || record.reason.is_some(),
            is_superseded: record.superseded_by.is_some(),
        }
    }
}

/// A value that changes when a game is added, ends or is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// The sum of the counters, among which is that of the imported batches.
    counted: i64,
    acts: i64,
    unfinished: i64,
}

/// The queries that read games as the public may see them.
#[derive(Clone, Copy, Debug)]
pub struct Records<'a> {
    db: &'a Database,
}

impl<'a> Records<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Returns the game with that id, if it has started.
    pub async fn get(self, id: GameId) -> Result<Option<Record>, StoreError> {
        let clauses = "WHERE id = $1 AND state <> 'scheduled'";
        let read = async {
            let mut games = public::fetch(self.db, clauses, values![signed(id.0)]).await?;
            games.pop().map(|game| game.record).transpose()
        };
        self.db.run(read).await
    }

    /// Whether all the games that have this one's deal have ended, so that its secret is public.
    pub async fn is_revealed(self, id: GameId) -> Result<bool, StoreError> {
        self.db
            .run(public::is_revealed(self.db, signed(id.0)))
            .await
    }

    /// Returns those of the games with these ids that `player` has started in this tournament.
    pub async fn played_by(
        self,
        tournament: TournamentId,
        player: &str,
        ids: &[GameId],
    ) -> Result<Vec<Record>, StoreError> {
        let ids: Vec<_> = ids.iter().map(|id| signed(id.0).to_string()).collect();
        // Without `+ 0`, SQLite would go through all the games of the tournament.
        let clauses = format!(
            "WHERE id IN ({}) AND state <> 'scheduled'
               AND tournament_id + 0 = $1 AND $2 IN (first_player, second_player)",
            ids.join(",")
        );
        let read = async {
            if ids.is_empty() {
                return Ok(Vec::new());
            }
            let games = public::fetch(self.db, &clauses, values![tournament.0, player]).await?;
            games.into_iter().map(|game| game.record).collect()
        };
        self.db.run(read).await
    }

    /// Reads all the games that match and have started, oldest first.
    pub fn cursor(self, query: GameQuery) -> RecordCursor {
        RecordCursor::new(self.db, query, None)
    }

    /// Reads like [`Records::cursor`], but only the games that were played in this tournament, and
    /// no imported ones of the same name.
    pub fn hosted_in(self, tournament: TournamentId, query: GameQuery) -> RecordCursor {
        RecordCursor::new(self.db, query, Some(tournament))
    }

    /// Finds at most `limit` games that match and have started, newest first.
    pub async fn search(self, query: &GameQuery, limit: usize) -> Result<Vec<Record>, StoreError> {
        let page = Page {
            query,
            hosted_in: None,
            order: Order::NewestFirst,
            limit,
        };
        let clauses = page.clauses();
        let read = async {
            let games = public::fetch(self.db, &clauses.sql, &clauses.values).await?;
            games.into_iter().map(|game| game.record).collect()
        };
        self.db.run(read).await
    }

    /// Adds up a player's results, in the games that are finished and not superseded. Of a `ladder`
    /// it takes only that one's rated games.
    pub async fn results_of(
        self,
        player: &str,
        ladder: Option<TournamentId>,
    ) -> Result<Vec<PlayerResults>, StoreError> {
        let sql = "
            SELECT opponent, seat, result, count(*) FROM (
                SELECT second_player AS opponent, 'first' AS seat, result, reason, superseded_by, tournament_id
                FROM games
                WHERE first_player IN ($1, $2, $3) AND state <> 'scheduled'
                UNION ALL
                SELECT first_player, 'second', result, reason, superseded_by, tournament_id FROM games
                WHERE second_player IN ($1, $2, $3) AND state <> 'scheduled') own
            WHERE result <> '*' AND superseded_by IS NULL
              AND ($4 = 0 OR tournament_id + 0 = $4 AND result <> '0-0' AND reason <> 'forfeit')
            GROUP BY opponent, seat, result ORDER BY 1, 2, 3";
        let forms = stored_forms(player);
        let forms = forms.iter().cycle().take(3);
        let mut values: Vec<_> = forms.map(|form| Value::from(form.as_str())).collect();
        values.push(ladder.map_or(0, |id| id.0).into());
        let read = async {
            let rows = self.db.pool.fetch(sql, &values).await?;
            rows.into_iter().map(decode_results).collect()
        };
        self.db.run(read).await
    }

    /// Lists the names in the games that have started, in order. It gives at most `most` for the
    /// tournaments, and as many for each seat.
    pub async fn names(self, most: usize) -> Result<Names, StoreError> {
        let read = async {
            let mut players = self.distinct("first_player", most).await?;
            players.extend(self.distinct("second_player", most).await?);
            Ok(Names {
                tournaments: self.distinct("event", most).await?,
                players,
            })
        };
        self.db.run(read).await
    }

    /// Skips from each value to the next in the column's index. `DISTINCT` would read every game.
    async fn distinct(self, column: &str, most: usize) -> Result<BTreeSet<String>, Fault> {
        let least = format!("SELECT min({column}) FROM games WHERE state <> 'scheduled'");
        let sql = format!(
            "WITH RECURSIVE found (name) AS (
                 {least} UNION ALL
                 SELECT ({least} AND {column} > name) FROM found WHERE name IS NOT NULL)
             SELECT name FROM found WHERE name IS NOT NULL LIMIT {most}"
        );
        let rows: Vec<(String,)> = self.db.pool.fetch(AssertSqlSafe(sql), &[]).await?;
        Ok(rows.into_iter().map(|(name,)| name).collect())
    }

    /// Tells how a game that has started stands, without reading its record.
    pub async fn ending_of(self, id: GameId) -> Result<Option<Ending>, StoreError> {
        let sql =
            "SELECT coalesce(result, '*') <> '*' OR reason IS NOT NULL, superseded_by IS NOT NULL
                   FROM games WHERE id = $1 AND state <> 'scheduled'";
        let read = async {
            let row = self.db.pool.fetch(sql, values![signed(id.0)]).await?.pop();
            Ok(row.map(|(has_ended, is_superseded)| Ending {
                has_ended,
                is_superseded,
            }))
        };
        self.db.run(read).await
    }

    /// Returns a stamp by which a cache can tell, cheaply, whether the games have changed.
    pub async fn stamp(self) -> Result<Stamp, StoreError> {
        let sql = "SELECT (SELECT CAST(sum(next_id) AS BIGINT) FROM counters),
                          (SELECT count(*) FROM acts),
                          (SELECT count(*) FROM games WHERE state <> 'ended')";
        let read = async {
            let (counted, acts, unfinished) = only_row(self.db.pool.fetch(sql, &[]).await?)?;
            Ok(Stamp {
                counted,
                acts,
                unfinished,
            })
        };
        self.db.run(read).await
    }
}

fn decode_results(row: (Option<String>, String, String, i64)) -> Result<PlayerResults, Fault> {
    let (opponent, seat, result, games) = row;
    Ok(PlayerResults {
        opponent,
        seat: parsed(&seat)?,
        result: parsed(&result)?,
        games: unsigned(games)?,
    })
}
