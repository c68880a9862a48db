//! Tournaments and their schedules: what only a server reads and writes.

use std::collections::HashMap;

use banqi_formats::{Record, RecordedPly};
use banqi_rules::{BySeat, GameId, GameResult, Outcome, Reason, Secret};
use banqi_tournament::Definition;

use crate::columns::{duration, from_json, parsed, signed, to_json, unsigned};
use crate::error::{Fault, StoreError};
use crate::journal::Entry;
use crate::open::{Store, Transaction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TournamentId(pub(crate) i64);

#[derive(Clone, Debug, PartialEq)]
pub struct StoredTournament {
    pub id: TournamentId,
    pub definition: Definition,
    pub is_finished: bool,
}

/// A game of a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planned {
    /// Its place in the schedule, which a replayed game hands on to its successor.
    pub place: usize,
    pub round: u32,
    pub players: BySeat<String>,
    pub secret: Secret,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scheduled {
    pub id: GameId,
    pub plan: Planned,
    pub state: GameState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameState {
    Scheduled,
    Open,
    Ended(GameResult),
}

impl Store {
    /// The tournament of that name, or with no name the one created last.
    pub async fn tournament(
        &self,
        name: Option<&str>,
    ) -> Result<Option<StoredTournament>, StoreError> {
        self.attempt(async {
            let row: Option<(i64, String, bool)> = sqlx::query_as(
                "SELECT id, definition,
                        NOT EXISTS (SELECT 1 FROM games WHERE tournament_id = t.id AND state <> 'ended')
                 FROM tournaments t WHERE $1 IS NULL OR name = $1 ORDER BY id DESC LIMIT 1",
            )
            .bind(name)
            .fetch_optional(&self.pool)
            .await?;
            let Some((id, definition, is_finished)) = row else { return Ok(None) };
            Ok(Some(StoredTournament { id: TournamentId(id), definition: from_json(&definition)?, is_finished }))
        })
        .await
    }

    /// Stores a tournament with its schedule, or nothing.
    pub async fn create_tournament(
        &self,
        definition: &Definition,
        games: &[Planned],
    ) -> Result<TournamentId, StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_writing().await?;
            let id = take_ids(&mut transaction, "tournaments", 1).await?;
            sqlx::query("INSERT INTO tournaments (id, name, definition) VALUES ($1, $2, $3)")
                .bind(id)
                .bind(&definition.name)
                .bind(to_json(definition))
                .execute(&mut *transaction)
                .await?;
            insert_games(&mut transaction, TournamentId(id), games).await?;
            transaction.commit().await?;
            Ok(TournamentId(id))
        })
        .await
    }

    /// Adds games to a schedule, and gives their ids.
    pub async fn extend_schedule(
        &self,
        tournament: TournamentId,
        games: &[Planned],
    ) -> Result<Vec<GameId>, StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_writing().await?;
            let ids = insert_games(&mut transaction, tournament, games).await?;
            transaction.commit().await?;
            Ok(ids)
        })
        .await
    }

    /// Takes over corrections that [`Definition::differences`] allows.
    pub async fn correct_tournament(
        &self,
        id: TournamentId,
        definition: &Definition,
    ) -> Result<(), StoreError> {
        self.attempt(async {
            let update = sqlx::query("UPDATE tournaments SET definition = $2 WHERE id = $1");
            update.bind(id.0).bind(to_json(definition)).execute(&self.pool).await?;
            Ok(())
        })
        .await
    }

    /// One game for each place of the schedule, in order.
    pub async fn schedule(&self, tournament: TournamentId) -> Result<Vec<Scheduled>, StoreError> {
        type Row = (i64, i64, i64, String, String, String, String, Option<String>);
        let scheduled = |(id, place, round, first, second, secret, state, result): Row| {
            let state = match state.as_str() {
                "scheduled" => GameState::Scheduled,
                "open" => GameState::Open,
                _ => GameState::Ended(parsed(&result.unwrap_or_default())?),
            };
            let plan = Planned {
                place: unsigned(place)?,
                round: unsigned(round)?,
                players: BySeat::new(first, second),
                secret: parsed(&secret)?,
            };
            Ok(Scheduled { id: GameId(unsigned(id)?), plan, state })
        };
        self.attempt(async {
            let rows = sqlx::query_as(
                "SELECT id, place, round, first_player, second_player, secret, state, result
                 FROM games WHERE tournament_id = $1 AND superseded_by IS NULL ORDER BY place",
            );
            rows.bind(tournament.0)
                .fetch_all(&self.pool)
                .await?
                .into_iter()
                .map(scheduled)
                .collect()
        })
        .await
    }

    /// All that was stored of an open game, the engines' `info` too.
    pub async fn open_game(&self, id: GameId) -> Result<Record, StoreError> {
        self.attempt(async {
            let heading = sqlx::query_scalar("SELECT record FROM games WHERE id = $1");
            let heading: String = heading.bind(signed(id.0)).fetch_one(&self.pool).await?;
            let mut record: Record = from_json(&heading)?;
            let plies = sqlx::query_as(
                "SELECT ply, clock_ms, info FROM plies WHERE game_id = $1 ORDER BY number",
            );
            let plies: Vec<(String, i64, Option<String>)> =
                plies.bind(signed(id.0)).fetch_all(&self.pool).await?;
            for (ply, clock_ms, info) in plies {
                let mut recorded = RecordedPly::from(parsed::<banqi_rules::Ply>(&ply)?);
                recorded.clock = Some(duration(clock_ms)?);
                recorded.info = info.as_deref().map(from_json).transpose()?;
                record.plies.push(recorded);
            }
            Ok(record)
        })
        .await
    }

    /// Aborts the open games and schedules a successor for each, with the secret that
    /// `secret_after` gives. A game that shares an aborted one's secret and is still to be played
    /// gets the new secret too, so that the two remain a pair.
    pub async fn restart_open_games(
        &self,
        tournament: TournamentId,
        mut secret_after: impl FnMut(&Secret) -> Secret,
    ) -> Result<(), StoreError> {
        let mut open = Vec::new();
        for game in self.schedule(tournament).await? {
            if game.state == GameState::Open {
                open.push((self.open_game(game.id).await?, game));
            }
        }
        self.attempt(async {
            let mut transaction = self.begin_writing().await?;
            let mut renewed = HashMap::new();
            for (mut record, Scheduled { id, mut plan, .. }) in open {
                let old = plan.secret;
                plan.secret =
                    renewed.entry(old.clone()).or_insert_with(|| secret_after(&old)).clone();
                sqlx::query(
                    "UPDATE games SET secret = $3
                     WHERE tournament_id = $1 AND secret = $2 AND state = 'scheduled'",
                )
                .bind(tournament.0)
                .bind(old.reveal())
                .bind(plan.secret.reveal())
                .execute(&mut *transaction)
                .await?;
                let successor = take_ids(&mut transaction, "games", 1).await?;
                insert_planned(&mut transaction, tournament, successor, &plan).await?;

                record.set_outcome(Outcome {
                    result: GameResult::Unfinished,
                    reason: Reason::Aborted,
                });
                record.superseded_by = Some(GameId(unsigned(successor)?));
                Entry::ended(id, &record, &old).write(&mut transaction).await?;
            }
            Ok(transaction.commit().await?)
        })
        .await
    }
}

/// Reserves `count` ids and returns the first.
pub(crate) async fn take_ids(
    transaction: &mut Transaction,
    counter: &str,
    count: usize,
) -> Result<i64, Fault> {
    let take = sqlx::query_scalar(
        "UPDATE counters SET next_id = next_id + $2 WHERE name = $1 RETURNING next_id - $2",
    );
    Ok(take.bind(counter).bind(signed(count)).fetch_one(&mut **transaction).await?)
}

async fn insert_games(
    transaction: &mut Transaction,
    tournament: TournamentId,
    games: &[Planned],
) -> Result<Vec<GameId>, Fault> {
    let first = take_ids(transaction, "games", games.len()).await?;
    let mut ids = Vec::new();
    for (plan, id) in games.iter().zip(first..) {
        insert_planned(transaction, tournament, id, plan).await?;
        ids.push(GameId(unsigned(id)?));
    }
    Ok(ids)
}

async fn insert_planned(
    transaction: &mut Transaction,
    tournament: TournamentId,
    id: i64,
    plan: &Planned,
) -> Result<(), Fault> {
    sqlx::query(
        "INSERT INTO games (id, state, event, tournament_id, place, round, first_player, second_player, secret)
         SELECT $1, 'scheduled', name, id, $3, $4, $5, $6, $7 FROM tournaments WHERE id = $2",
    )
    .bind(id)
    .bind(tournament.0)
    .bind(signed(plan.place))
    .bind(signed(plan.round))
    .bind(&plan.players.first)
    .bind(&plan.players.second)
    .bind(plan.secret.reveal())
    .execute(&mut **transaction)
    .await?;
    Ok(())
}
