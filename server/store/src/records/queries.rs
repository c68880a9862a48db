//! The questions that anyone may ask about the stored games.

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Seat};
use banqi_source::GameQuery;
use banqi_tournament::TournamentId;

use super::cursor::RecordCursor;
use super::public;
use super::search::{Order, Page};
use crate::db::columns::{parsed, signed, unsigned};
use crate::db::{Database, only_row, values};
use crate::error::{Fault, StoreError};

/// How often a player had one result, in one seat, against one opponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResults {
    pub opponent: Option<String>,
    pub seat: Seat,
    pub result: GameResult,
    pub games: u32,
}

/// A value that changes when a game is added, ends or is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    ids_given: i64,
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

    /// Adds up a player's results, in the games that are finished and not superseded.
    pub async fn results_of(self, player: &str) -> Result<Vec<PlayerResults>, StoreError> {
        let sql = "
            SELECT opponent, seat, result, count(*) FROM (
                SELECT second_player AS opponent, 'first' AS seat, result, superseded_by FROM games
                WHERE first_player = $1 AND state <> 'scheduled'
                UNION ALL
                SELECT first_player, 'second', result, superseded_by FROM games
                WHERE second_player = $1 AND state <> 'scheduled') own
            WHERE result <> '*' AND superseded_by IS NULL
            GROUP BY opponent, seat, result ORDER BY 1, 2, 3";
        let read = async {
            let rows = self.db.pool.fetch(sql, values![player]).await?;
            rows.into_iter().map(decode_results).collect()
        };
        self.db.run(read).await
    }

    /// Returns a stamp by which a cache can tell, cheaply, whether the games have changed.
    pub async fn stamp(self) -> Result<Stamp, StoreError> {
        let sql = "SELECT (SELECT CAST(sum(next_id) AS BIGINT) FROM counters),
                          (SELECT count(*) FROM games WHERE state <> 'ended')
                          + (SELECT count(*) FROM games WHERE result = '*')";
        let read = async {
            let (ids_given, unfinished) = only_row(self.db.pool.fetch(sql, &[]).await?)?;
            Ok(Stamp {
                ids_given,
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
