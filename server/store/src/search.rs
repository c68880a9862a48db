//! Finding games by who played and how they ended, at a cost that the number of games hardly changes.

use std::fmt::Write;

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Reason, Seat};
use jiff::Timestamp;

use crate::columns::{parsed, signed, unsigned};
use crate::error::StoreError;
use crate::open::Store;
use crate::records::PUBLIC_COLUMNS;
use crate::sql::{Value, only, values};

/// Which of the games that have started. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub event: Option<String>,
    pub player: Option<String>,
    /// The player's.
    pub opponent: Option<String>,
    /// The player's.
    pub seat: Option<Seat>,
    pub result: Option<GameResult>,
    pub reason: Option<Reason>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub before: Option<GameId>,
}

/// How often a player had one result, in one seat, against one opponent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerResults {
    pub opponent: Option<String>,
    pub seat: Seat,
    pub result: GameResult,
    pub games: u32,
}

/// It changes when a game is added, ends or is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(i64, i64);

impl Search {
    /// A query with only the conditions that are set, and one part a seat, so that each part can
    /// walk one index.
    fn query(&self, limit: usize) -> (String, Vec<Value<'_>>) {
        let mut values = values![
            self.before.map_or(i64::MAX, |id| signed(id.0)),
            signed(limit)
        ]
        .to_vec();
        let seats = Seat::ALL
            .into_iter()
            .filter(|&seat| self.seat.is_none_or(|wanted| wanted == seat));
        let part = |seat: Seat| {
            let mut sql =
                String::from("SELECT id FROM games WHERE state <> 'scheduled' AND id < $1");
            let (own, other) = (format!("{seat}_player"), format!("{}_player", !seat));
            let conditions = [
                (&*own, self.player.as_deref()),
                (&*other, self.opponent.as_deref()),
                ("event", self.event.as_deref()),
                ("result", self.result.map(GameResult::as_str)),
                ("reason", self.reason.map(Reason::as_str)),
            ];
            for (column, wanted) in conditions
                .into_iter()
                .filter(|(_, wanted)| wanted.is_some())
            {
                values.push(wanted.into());
                let _ = write!(sql, " AND {column} = ${}", values.len());
            }
            for (relation, bound) in [(">=", self.since), ("<=", self.until)] {
                let Some(bound) = bound else { continue };
                values.push(bound.as_millisecond().into());
                let _ = write!(sql, " AND started_ms {relation} ${}", values.len());
            }
            format!("SELECT id FROM ({sql} ORDER BY id DESC LIMIT $2) found")
        };
        let parts: Vec<_> = seats
            .take(if self.player.is_some() { 2 } else { 1 })
            .map(part)
            .collect();
        let ids = parts.join(" UNION ");
        (
            format!(
                "SELECT {PUBLIC_COLUMNS} FROM games g WHERE id IN ({ids}) ORDER BY id DESC LIMIT $2"
            ),
            values,
        )
    }
}

impl Store {
    /// Newest first.
    pub async fn search(&self, search: &Search, limit: usize) -> Result<Vec<Record>, StoreError> {
        let (sql, values) = search.query(limit);
        self.attempt(async {
            self.public_records(sql, &values)
                .await?
                .into_iter()
                .map(|(_, record)| record)
                .collect()
        })
        .await
    }

    /// Of the games that count.
    pub async fn results_of(&self, player: &str) -> Result<Vec<PlayerResults>, StoreError> {
        let sql = "
            SELECT opponent, seat, result, count(*) FROM (
                SELECT second_player AS opponent, 'first' AS seat, result, superseded_by FROM games
                WHERE first_player = $1 AND state <> 'scheduled'
                UNION ALL
                SELECT first_player, 'second', result, superseded_by FROM games
                WHERE second_player = $1 AND state <> 'scheduled') own
            WHERE result <> '*' AND superseded_by IS NULL GROUP BY opponent, seat, result ORDER BY 1, 2, 3";
        let row = |(opponent, seat, result, games): (_, String, String, i64)| {
            Ok(PlayerResults {
                opponent,
                seat: parsed(&seat)?,
                result: parsed(&result)?,
                games: unsigned(games)?,
            })
        };
        self.attempt(async {
            self.pool
                .fetch(sql, values![player])
                .await?
                .into_iter()
                .map(row)
                .collect()
        })
        .await
    }

    pub async fn stamp(&self) -> Result<Stamp, StoreError> {
        let sql = "SELECT (SELECT CAST(sum(next_id) AS BIGINT) FROM counters),
                          (SELECT count(*) FROM games WHERE state <> 'ended')
                          + (SELECT count(*) FROM games WHERE result = '*')";
        self.attempt(async {
            only(self.pool.fetch(sql, &[]).await?).map(|(ids, unfinished)| Stamp(ids, unfinished))
        })
        .await
    }
}
