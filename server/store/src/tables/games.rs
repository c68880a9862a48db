//! The table `games`, as a server uses it. A schedule holds secrets, so nothing that is read here
//! may be shown to the public. The module `records` reads what may.

use std::collections::HashMap;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Outcome, Reason, Secret};
use banqi_tournament::{GameState, PlayerId, ScheduledGame, StoredTournament};

use super::plies;
use crate::db::columns::{fingerprint, from_json, parsed, signed, started_ms, to_json, unsigned};
use crate::db::{Database, Statement, Transaction, only_row, values};
use crate::error::{Fault, StoreError};

/// The queries that a server makes of the table `games`.
#[derive(Clone, Copy, Debug)]
pub struct Games<'a> {
    db: &'a Database,
}

impl<'a> Games<'a> {
    pub(crate) const fn new(db: &'a Database) -> Self {
        Self { db }
    }

    /// Reads a hosted game that has started. The record has the players' `info` even while the
    /// game is open, but never the secret.
    pub async fn private_record(self, id: GameId) -> Result<Record, StoreError> {
        let records = self.private_records(&[id]).await?;
        only_row(records).map_err(|fault| self.db.error(fault))
    }

    /// Reads many games like [`Games::private_record`], in the order given, with one pass over the
    /// journal.
    pub async fn private_records(self, ids: &[GameId]) -> Result<Vec<Record>, StoreError> {
        let sql = "SELECT record, state = 'open' FROM games WHERE id = $1";
        let read = async {
            let ids: Vec<i64> = ids.iter().map(|id| signed(id.0)).collect();
            let mut transaction = self.db.pool.begin_reading().await?;

            let mut records: Vec<Record> = Vec::new();
            let mut open_games = Vec::new();
            for &id in &ids {
                let rows = transaction.fetch(sql, values![id]).await?;
                let (json, is_open): (String, bool) = only_row(rows)?;
                records.push(from_json(&json)?);
                if is_open {
                    open_games.push(id);
                }
            }

            let mut plies = plies::read(&mut transaction, &open_games).await?;
            for (id, record) in ids.iter().zip(&mut records) {
                record.plies.extend(plies.remove(id).unwrap_or_default());
            }
            Ok(records)
        };
        self.db.run(read).await
    }
}

type ScheduleRow = (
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

/// Reads one game for each place of a tournament's schedule, in order.
pub(crate) async fn read_schedule(
    transaction: &mut Transaction,
    tournament: &StoredTournament,
) -> Result<Vec<ScheduledGame>, Fault> {
    let sql = "SELECT id, place, round, playoff, first_player, second_player, secret,
                      state, result, reason
               FROM games WHERE tournament_id = $1 AND superseded_by IS NULL ORDER BY place";
    let rows = transaction.fetch(sql, values![tournament.id.0]).await?;

    let definition = &tournament.definition;
    let players = definition
        .players()
        .map(|player| (definition.name_of(player), player))
        .collect();
    rows.into_iter()
        .map(|row| decode_scheduled(row, &players))
        .collect()
}

fn decode_scheduled(
    row: ScheduleRow,
    players: &HashMap<&str, PlayerId>,
) -> Result<ScheduledGame, Fault> {
    let (id, place, round, playoff, first, second, secret, state, result, reason) = row;
    let state = match state.as_str() {
        "scheduled" => GameState::Waiting,
        "open" => GameState::Open,
        _ => GameState::Ended(Outcome {
            result: parsed(&result.unwrap_or_default())?,
            reason: parsed(&reason.unwrap_or_default())?,
        }),
    };
    let player = |name: String| {
        let damage = || Fault::Damaged(format!("game {id} names {name:?}, who is not entered"));
        players.get(name.as_str()).copied().ok_or_else(damage)
    };

    Ok(ScheduledGame {
        id: GameId(unsigned(id)?),
        place: unsigned(place)?,
        round: unsigned(round)?,
        playoff: unsigned(playoff)?,
        players: BySeat::new(player(first)?, player(second)?),
        secret: parsed(&secret)?,
        state,
    })
}

pub(crate) fn insert_scheduled(tournament: &StoredTournament, game: &ScheduledGame) -> Statement {
    let definition = &tournament.definition;
    Statement::new(
        "INSERT INTO games (id, state, event, tournament_id, place, round, playoff,
                            first_player, second_player, secret)
         VALUES ($1, 'scheduled', $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT DO NOTHING",
        values![
            signed(game.id.0),
            definition.name.clone(),
            tournament.id.0,
            signed(game.place),
            signed(game.round),
            signed(game.playoff),
            definition.name_of(game.players.first).to_owned(),
            definition.name_of(game.players.second).to_owned(),
            game.secret.reveal(),
        ],
    )
}

pub(crate) fn delete_scheduled(game: GameId) -> Statement {
    Statement::new(
        "DELETE FROM games WHERE id = $1 AND state = 'scheduled'",
        values![signed(game.0)],
    )
}

pub(crate) fn set_secret(game: GameId, secret: &Secret) -> Statement {
    Statement::new(
        "UPDATE games SET secret = $2 WHERE id = $1 AND state = 'scheduled'",
        values![signed(game.0), secret.reveal()],
    )
}

pub(crate) fn set_open(game: GameId, heading: &Record) -> Statement {
    Statement::new(
        "UPDATE games SET state = 'open', result = '*', record = $2, started_ms = $3
         WHERE id = $1 AND state <> 'ended'",
        values![signed(game.0), to_json(heading), started_ms(heading)],
    )
}

/// Replaces an open game's record. This is cheap, since it touches no index.
pub(crate) fn set_heading(game: GameId, heading: &Record) -> Statement {
    Statement::new(
        "UPDATE games SET record = $2 WHERE id = $1 AND state = 'open'",
        values![signed(game.0), to_json(heading)],
    )
}

pub(crate) fn set_ended(game: GameId, record: &Record, secret: &Secret) -> Statement {
    // The fingerprint is that of the game as it will be exported, so that an import knows it again.
    let mut revealed = record.clone();
    revealed.secret = Some(secret.clone());

    Statement::new(
        "UPDATE games SET state = 'ended', record = $2, result = $3, reason = $4,
                          superseded_by = $5, fingerprint = $6, started_ms = $7
         WHERE id = $1",
        values![
            signed(game.0),
            to_json(record),
            record.result.as_str(),
            record.reason.map(Reason::as_str),
            record.superseded_by.map(|id| signed(id.0)),
            fingerprint(&revealed),
            started_ms(record),
        ],
    )
}
