//! Reads a schedule that is too large to hold, a page at a time.

use std::collections::HashSet;

use banqi_rules::Secret;
use banqi_tournament::{Cycles, ScheduledGame, StoredTournament};
use sqlx::AssertSqlSafe;

use super::games::{SELECT_SCHEDULED, ScheduleRow, decode_scheduled, players_by_name};
use crate::db::columns::parsed;
use crate::db::values;
use crate::error::{Fault, StoreError};
use crate::store::Store;

const GAMES_PER_PAGE: i64 = 2000;

/// A tournament's games in the order of their places. It waits out any fault that can pass, and
/// suits only the host, since nobody else may change the schedule meanwhile.
#[derive(Debug)]
pub struct SchedulePages {
    store: Store,
    tournament: StoredTournament,
    player: Option<String>,
    cycles: Cycles,
    next_place: i64,
}

impl SchedulePages {
    /// With a `player`, it reads only that one's games.
    pub fn new(store: &Store, tournament: &StoredTournament, player: Option<&str>) -> Self {
        Self {
            store: store.clone(),
            tournament: tournament.clone(),
            player: player.map(Into::into),
            cycles: Cycles::new(tournament.definition.terms.format),
            next_place: 0,
        }
    }

    /// The secrets of the tournament's games that have not ended.
    pub async fn secrets_in_use(&self) -> Result<HashSet<Secret>, StoreError> {
        // `secret > ''` leads the database to the index of secrets in use.
        let sql = "SELECT secret FROM games
                   WHERE tournament_id + 0 = $1 AND state <> 'ended' AND secret > ''";
        let db = &self.store.db;
        let read = || async {
            let rows: Vec<(String,)> = db.pool.fetch(sql, values![self.tournament.id.0]).await?;
            rows.iter().map(|(secret,)| parsed(secret)).collect()
        };
        self.store.retry(|| db.run(read())).await
    }

    /// Returns `None` after the last page.
    pub async fn next(&mut self) -> Result<Option<Vec<ScheduledGame>>, StoreError> {
        let sql = format!(
            "{SELECT_SCHEDULED} AND tournament_id = $1 AND place >= $2
               AND ($3 IS NULL OR $3 IN (first_player, second_player))
             ORDER BY place LIMIT {GAMES_PER_PAGE}"
        );
        let db = &self.store.db;
        let values = values![
            self.tournament.id.0,
            self.next_place,
            self.player.as_deref()
        ];
        let read = || db.run(db.pool.fetch(AssertSqlSafe(&*sql), values));
        let rows: Vec<ScheduleRow> = self.store.retry(read).await?;
        let Some(&(_, last_place, ..)) = rows.last() else {
            return Ok(None);
        };
        self.next_place = last_place + 1;

        let players = players_by_name(&self.tournament);
        let decode = |row| decode_scheduled(row, &players, &mut self.cycles);
        let games: Result<_, Fault> = rows.into_iter().map(decode).collect();
        games.map(Some).map_err(|fault| db.error(fault))
    }
}
