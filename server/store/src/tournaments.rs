//! Tournaments and their schedules. A schedule holds secrets, and is for a server's eyes only.

use std::ops::Range;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Outcome, Secret};
use banqi_tournament::{Course, Definition, Hosting};

use crate::columns::{from_json, parsed, signed, unsigned};
use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::sql::{Transaction, only, values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TournamentId(pub i64);

#[derive(Clone, Debug, PartialEq)]
pub struct StoredTournament {
    pub id: TournamentId,
    pub definition: Definition,
    pub course: Course,
    pub hosting: Hosting,
}

/// A game of a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planned {
    /// Its place in the schedule, which a replayed game hands on to its successor.
    pub place: usize,
    pub round: u32,
    /// 0 for a game of the tournament itself.
    pub playoff: u32,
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
    Ended(Outcome),
}

/// A series of ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    Tournaments,
    Games,
    Acts,
    /// One for each start of a server.
    Servers,
}

pub(crate) const ALL: &str = "SELECT id, definition, course, hosting FROM tournaments ORDER BY id";

impl Store {
    /// The tournament of that name, or with no name the one created last.
    pub async fn tournament(
        &self,
        name: Option<&str>,
    ) -> Result<Option<StoredTournament>, StoreError> {
        let sql = "SELECT id, definition, course, hosting FROM tournaments
                   WHERE $1 IS NULL OR name = $1 ORDER BY id DESC LIMIT 1";
        self.attempt(async {
            self.pool
                .fetch(sql, values![name])
                .await?
                .pop()
                .map(decode)
                .transpose()
        })
        .await
    }

    /// Oldest first.
    pub async fn tournaments(&self) -> Result<Vec<StoredTournament>, StoreError> {
        self.attempt(async {
            self.pool
                .fetch(ALL, &[])
                .await?
                .into_iter()
                .map(decode)
                .collect()
        })
        .await
    }

    /// Stores a tournament with its schedule, or nothing.
    pub async fn create_tournament(
        &self,
        definition: Definition,
        course: Course,
        hosting: Hosting,
        games: &[Planned],
    ) -> Result<StoredTournament, StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_hosting().await?;
            let id = take_ids(&mut transaction, Counter::Tournaments, 1)
                .await?
                .start;
            let id = TournamentId(signed(id));
            let tournament = StoredTournament {
                id,
                definition,
                course,
                hosting,
            };
            Entry::tournament(&tournament)
                .write(&mut transaction)
                .await?;
            let ids = take_ids(&mut transaction, Counter::Games, games.len()).await?;
            for (plan, game) in games.iter().zip(ids) {
                Entry::planned(id, GameId(game), plan)
                    .write(&mut transaction)
                    .await?;
            }
            transaction.commit().await?;
            Ok(tournament)
        })
        .await
    }

    /// Stores `entry`, which has no ply, and fails where the journal would wait.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_hosting().await?;
            entry.write(&mut transaction).await?;
            transaction.commit().await
        })
        .await
    }

    /// Ids that nobody else will be given. Some may go unused.
    pub async fn reserve(&self, counter: Counter, count: usize) -> Result<Range<u64>, StoreError> {
        self.attempt(async {
            let mut transaction = self.begin_hosting().await?;
            let ids = take_ids(&mut transaction, counter, count).await?;
            transaction.commit().await.map(|()| ids)
        })
        .await
    }

    /// One game for each place of the schedule, in order.
    pub async fn schedule(&self, tournament: TournamentId) -> Result<Vec<Scheduled>, StoreError> {
        type Row = (
            i64,
            i64,
            i64,
            i64,
            String,
            String,
            String,
            String,
            Option<String>,
            Option<String>,
        );
        let scheduled =
            |(id, place, round, playoff, first, second, secret, state, result, reason): Row| {
                let state = match state.as_str() {
                    "scheduled" => GameState::Scheduled,
                    "open" => GameState::Open,
                    _ => GameState::Ended(Outcome {
                        result: parsed(&result.unwrap_or_default())?,
                        reason: parsed(&reason.unwrap_or_default())?,
                    }),
                };
                let plan = Planned {
                    place: unsigned(place)?,
                    round: unsigned(round)?,
                    playoff: unsigned(playoff)?,
                    players: BySeat::new(first, second),
                    secret: parsed(&secret)?,
                };
                Ok(Scheduled {
                    id: GameId(unsigned(id)?),
                    plan,
                    state,
                })
            };
        let sql = "SELECT id, place, round, playoff, first_player, second_player, secret, state, result, reason
                   FROM games WHERE tournament_id = $1 AND superseded_by IS NULL ORDER BY place";
        self.attempt(async {
            self.pool
                .fetch(sql, values![tournament.0])
                .await?
                .into_iter()
                .map(scheduled)
                .collect()
        })
        .await
    }

    /// All that was stored of a hosted game that has started, an open one's `info` too, but not
    /// its secret.
    pub async fn private_record(&self, id: GameId) -> Result<Record, StoreError> {
        only(self.private_records(&[id]).await?).map_err(|fault| self.error(fault))
    }

    /// The same for many, in their order, with one pass over the journal.
    pub async fn private_records(&self, ids: &[GameId]) -> Result<Vec<Record>, StoreError> {
        self.attempt(async {
            let ids: Vec<_> = ids.iter().map(|id| signed(id.0)).collect();
            let mut transaction = self.pool.begin_reading().await?;
            let mut rows: Vec<(String, bool)> = Vec::new();
            for &id in &ids {
                rows.push(only(
                    transaction
                        .fetch(
                            "SELECT record, state = 'open' FROM games WHERE id = $1",
                            values![id],
                        )
                        .await?,
                )?);
            }
            let open: Vec<_> = ids
                .iter()
                .zip(&rows)
                .filter(|(_, row)| row.1)
                .map(|(&id, _)| id)
                .collect();
            let mut plies = crate::plies::read(&mut transaction, &open).await?;
            let record = |(id, (record, _)): (&i64, &(String, bool))| {
                let mut record: Record = from_json(record)?;
                record.plies.extend(plies.remove(id).unwrap_or_default());
                Ok(record)
            };
            ids.iter().zip(&rows).map(record).collect()
        })
        .await
    }

    /// Oldest first.
    pub async fn tournament_names(&self) -> Result<Vec<String>, StoreError> {
        let names = self
            .attempt(
                self.pool
                    .fetch("SELECT name FROM tournaments ORDER BY id", &[]),
            )
            .await?;
        Ok(names.into_iter().map(|(name,)| name).collect())
    }
}

pub(crate) fn decode(
    (id, definition, course, hosting): (i64, String, String, String),
) -> Result<StoredTournament, Fault> {
    Ok(StoredTournament {
        id: TournamentId(id),
        definition: from_json(&definition)?,
        course: from_json(&course)?,
        hosting: from_json(&hosting)?,
    })
}

pub(crate) async fn take_ids(
    transaction: &mut Transaction,
    counter: Counter,
    count: usize,
) -> Result<Range<u64>, Fault> {
    let name = match counter {
        Counter::Tournaments => "tournaments",
        Counter::Games => "games",
        Counter::Acts => "acts",
        Counter::Servers => "servers",
    };
    let sql = "UPDATE counters SET next_id = next_id + $2 WHERE name = $1 RETURNING next_id - $2, next_id";
    let (first, next) = only(transaction.fetch(sql, values![name, signed(count)]).await?)?;
    Ok(unsigned(first)?..unsigned(next)?)
}
