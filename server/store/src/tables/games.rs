//! The table `games`, as a server uses it. A schedule holds secrets, so nothing that is read here
//! may be shown to the public. The module `records` reads what may.

use std::collections::HashMap;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, Outcome, Reason, Secret};
use banqi_tournament::{
    Cycles, GameState, Ledger, PastGame, PlayerId, Schedule, ScheduledGame, StoredTournament,
};
use sqlx::AssertSqlSafe;

use super::plies;
use crate::db::columns::{fingerprint, from_json, parsed, signed, started_ms, to_json, unsigned};
use crate::db::{Database, Statement, Template, Transaction, Value, only_row, values};
use crate::error::{Fault, StoreError};

/// A ladder's games are counted this many places at a time.
const PLACES_PER_PAGE: i64 = 2000;
pub(super) const SELECT_SCHEDULED: &str =
    "SELECT id, place, round, playoff, first_player, second_player, secret,
                                       state, result, reason
                                FROM games WHERE superseded_by IS NULL";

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
        let sql = "SELECT id, record, state = 'open' FROM games WHERE id IN (VALUES {rows})";
        let read = async {
            let ids: Vec<i64> = ids.iter().map(|id| signed(id.0)).collect();
            let values: Vec<Value> = ids.iter().map(|&id| id.into()).collect();
            let rows: Vec<_> = values.chunks(1).collect();

            let mut transaction = self.db.pool.begin_reading().await?;
            let found: Vec<(i64, Option<String>, bool)> =
                transaction.fetch_for_rows(sql, &rows).await?;
            let open_games: Vec<_> = found
                .iter()
                .filter_map(|&(id, _, is_open)| is_open.then_some(id))
                .collect();
            let mut plies = plies::read(&mut transaction, &open_games).await?;
            drop(transaction);

            let mut stored: HashMap<_, _> =
                found.into_iter().map(|(id, json, _)| (id, json)).collect();
            let mut decode = |id: i64| -> Result<Record, Fault> {
                let missing = || Fault::Damaged("its record is missing".into());
                let json = stored.remove(&id).flatten().ok_or_else(missing)?;
                let mut record: Record = from_json(&json)?;
                record.plies.extend(plies.remove(&id).unwrap_or_default());
                Ok(record)
            };
            ids.into_iter()
                .map(|id| decode(id).map_err(|fault| fault.in_game(id)))
                .collect()
        };
        self.db.run(read).await
    }

    /// Reads a game of this tournament, unless it is superseded.
    pub async fn scheduled(
        self,
        tournament: &StoredTournament,
        id: GameId,
    ) -> Result<Option<ScheduledGame>, StoreError> {
        let sql = format!("{SELECT_SCHEDULED} AND tournament_id + 0 = $1 AND id = $2");
        let read = async {
            let values = values![tournament.id.0, signed(id.0)];
            let rows = self.db.pool.fetch(AssertSqlSafe(sql), values).await?;
            Ok(decode_schedule(rows, tournament)?.pop())
        };
        self.db.run(read).await
    }

    /// Counts a ladder's games, apart from those in `unended`, which its host will count when it
    /// hears of their ends. The memory that this takes does not grow with the games.
    pub async fn ledger(
        self,
        tournament: &StoredTournament,
        unended: &Schedule,
    ) -> Result<Ledger, StoreError> {
        let sql = "SELECT place, first_player, second_player, result, reason FROM games
                   WHERE tournament_id = $1 AND place >= $2 AND superseded_by IS NULL
                     AND state = 'ended'
                   ORDER BY place LIMIT $3";
        let players = players_by_name(tournament);
        let mut ledger = Ledger::new(tournament);
        let mut from = 0;
        loop {
            let values = values![tournament.id.0, from, PLACES_PER_PAGE];
            let rows: Vec<PastRow> = self.db.run(self.db.pool.fetch(sql, values)).await?;
            let Some(&(last, ..)) = rows.last() else {
                return Ok(ledger);
            };
            from = last + 1;

            for row in rows {
                let game = decode_past(row, &players).map_err(|fault| self.db.error(fault))?;
                if let Some(game) = game.filter(|game| !unended.has_place(game.place)) {
                    ledger.add(game, unended.first_place());
                }
            }
        }
    }
}

type PastRow = (i64, String, String, String, String);

/// Gives `None` for the game of a player who has registered since the tournament was read.
fn decode_past(row: PastRow, players: &HashMap<&str, PlayerId>) -> Result<Option<PastGame>, Fault> {
    let (place, first, second, result, reason) = row;
    let Some((&first, &second)) = players.get(&*first).zip(players.get(&*second)) else {
        return Ok(None);
    };
    Ok(Some(PastGame {
        place: unsigned(place)?,
        players: BySeat::new(first, second),
        result: parsed(&result)?,
        reason: Some(parsed(&reason)?),
    }))
}

pub(super) fn players_by_name(tournament: &StoredTournament) -> HashMap<&str, PlayerId> {
    let definition = &tournament.definition;
    definition
        .players()
        .map(|player| (definition.name_of(player), player))
        .collect()
}

pub(crate) async fn is_any_open(db: &Database) -> Result<bool, Fault> {
    let sql = "SELECT EXISTS (SELECT 1 FROM games WHERE state = 'open')";
    let (is_any_open,) = only_row(db.pool.fetch(sql, &[]).await?)?;
    Ok(is_any_open)
}

pub(super) type ScheduleRow = (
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

/// Reads one game for each place of a tournament's schedule, in order. Of a ladder, it reads only
/// those that have not ended.
pub(crate) async fn read_schedule(
    transaction: &mut Transaction,
    tournament: &StoredTournament,
) -> Result<Vec<ScheduledGame>, Fault> {
    let condition = if tournament.definition.terms.format.is_endless() {
        // `secret > ''` leads the database to the index of secrets in use, which has only these games.
        "tournament_id + 0 = $1 AND state <> 'ended' AND secret > ''"
    } else {
        "tournament_id = $1"
    };
    let sql = AssertSqlSafe(format!("{SELECT_SCHEDULED} AND {condition}"));
    let rows = transaction.fetch(sql, values![tournament.id.0]).await?;
    decode_schedule(rows, tournament)
}

/// Reads these games of a match, and all from the place `from` on, in order.
pub(crate) async fn read_news(
    transaction: &mut Transaction,
    tournament: &StoredTournament,
    ids: &[GameId],
    from: usize,
) -> Result<Vec<ScheduledGame>, Fault> {
    let sql = AssertSqlSafe(format!(
        "{SELECT_SCHEDULED} AND tournament_id = $1 AND place >= $2"
    ));
    let mut rows = transaction
        .fetch(sql, values![tournament.id.0, signed(from)])
        .await?;

    let sql = format!("{SELECT_SCHEDULED} AND id IN (VALUES {{rows}})");
    let ids: Vec<Value> = ids.iter().map(|id| signed(id.0).into()).collect();
    let ids: Vec<_> = ids.chunks(1).collect();
    rows.extend(transaction.fetch_for_rows(&sql, &ids).await?);
    decode_schedule(rows, tournament)
}

fn decode_schedule(
    mut rows: Vec<ScheduleRow>,
    tournament: &StoredTournament,
) -> Result<Vec<ScheduledGame>, Fault> {
    // If the database sorted them, its first answer would take the longer the more there are.
    rows.sort_by_key(|&(id, place, ..)| (place, id));

    let players = players_by_name(tournament);
    let mut cycles = Cycles::new(tournament.definition.terms.format);
    rows.into_iter()
        .map(|row| decode_scheduled(row, &players, &mut cycles))
        .collect()
}

pub(super) fn decode_scheduled(
    row: ScheduleRow,
    players: &HashMap<&str, PlayerId>,
    cycles: &mut Cycles,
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

    let mut game = ScheduledGame {
        cycle: 0,
        id: GameId(unsigned(id)?),
        place: unsigned(place)?,
        round: unsigned(round)?,
        playoff: unsigned(playoff)?,
        players: BySeat::new(player(first)?, player(second)?),
        secret: parsed(&secret)?,
        state,
    };
    game.cycle = cycles.count(&game);
    Ok(game)
}

// Both databases call the columns of `VALUES` `column1`, `column2` and so on.

pub(crate) static INSERT_SCHEDULED: Template = Template {
    name: "schedule",
    sql: "INSERT INTO games (id, state, event, tournament_id, place, round, playoff,
                             first_player, second_player, secret)
          VALUES {rows} ON CONFLICT DO NOTHING",
};

pub(crate) fn insert_scheduled(tournament: &StoredTournament, game: &ScheduledGame) -> Statement {
    let definition = &tournament.definition;
    Statement::new(
        &INSERT_SCHEDULED,
        values![
            signed(game.id.0),
            "scheduled",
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

pub(crate) static DELETE_SCHEDULED: Template = Template {
    name: "cancel",
    sql: "DELETE FROM games WHERE id IN (VALUES {rows}) AND state = 'scheduled'",
};

pub(crate) fn delete_scheduled(game: GameId) -> Statement {
    Statement::new(&DELETE_SCHEDULED, values![signed(game.0)])
}

pub(crate) static SET_SECRET: Template = Template {
    name: "redeal",
    sql: "UPDATE games SET secret = column2
          FROM (VALUES {rows}) changed WHERE id = column1 AND state = 'scheduled'",
};

pub(crate) fn set_secret(game: GameId, secret: &Secret) -> Statement {
    Statement::new(&SET_SECRET, values![signed(game.0), secret.reveal()])
}

pub(crate) static SET_OPEN: Template = Template {
    name: "open",
    sql: "UPDATE games SET state = 'open', result = '*', record = column2, started_ms = column3
          FROM (VALUES {rows}) changed WHERE id = column1 AND state <> 'ended'",
};

/// An open game's plies are in the journal, those of its opening too.
fn without_plies(heading: &Record) -> String {
    let mut heading = heading.clone();
    heading.plies.clear();
    to_json(&heading)
}

pub(crate) fn set_open(game: GameId, heading: &Record) -> Statement {
    Statement::new(
        &SET_OPEN,
        values![signed(game.0), without_plies(heading), started_ms(heading)],
    )
}

pub(crate) static SET_HEADING: Template = Template {
    name: "begin",
    // The test of the state is written so that SQLite does not go through the index of open games.
    sql: "UPDATE games SET record = column2
          FROM (VALUES {rows}) changed WHERE id = column1 AND state || '' = 'open'",
};

/// Replaces an open game's record. This is cheap, since it touches no index.
pub(crate) fn set_heading(game: GameId, heading: &Record) -> Statement {
    Statement::new(
        &SET_HEADING,
        values![signed(game.0), without_plies(heading)],
    )
}

pub(crate) static SET_ENDED: Template = Template {
    name: "end",
    sql: "UPDATE games SET state = 'ended', record = column2, result = column3, reason = column4,
                           superseded_by = column5, fingerprint = column6, started_ms = column7
          FROM (VALUES {rows}) changed WHERE id = column1",
};

pub(crate) fn set_ended(game: GameId, record: &Record, secret: &Secret) -> Statement {
    // The fingerprint is that of the game as it will be exported, so that an import knows it again.
    let mut revealed = record.clone();
    revealed.secret = Some(secret.clone());

    Statement::new(
        &SET_ENDED,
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
