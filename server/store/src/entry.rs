//! The changes that a server makes to a tournament. Writing one twice does no harm.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{GameId, Info, Ply, Reason, Secret};

use crate::acts::StoredAct;
use crate::columns::{fingerprint, signed, started, to_json};
use crate::error::Fault;
use crate::sql::{Transaction, Value, values};
use crate::tournaments::{Planned, StoredTournament, TournamentId};

#[derive(Debug, Default)]
pub struct Entry {
    statements: Vec<(&'static str, Vec<Value<'static>>)>,
    /// Plies, which only the journal writes.
    pub(crate) lines: String,
    /// Whether the journal is folded with it, so that a tournament's end leaves no ply there.
    pub(crate) tidies: bool,
}

impl Entry {
    fn new(sql: &'static str, values: &[Value<'static>]) -> Self {
        Self {
            statements: vec![(sql, values.to_vec())],
            ..Self::default()
        }
    }

    /// The tournament is new, or its entrants, course or hosting have changed.
    pub fn tournament(tournament: &StoredTournament) -> Self {
        let StoredTournament {
            id,
            definition,
            course,
            hosting,
        } = tournament;
        let entry = Self::new(
            "INSERT INTO tournaments (id, name, definition, course, hosting) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (id) DO UPDATE SET definition = $3, course = $4, hosting = $5",
            values![id.0, definition.name.clone(), to_json(definition), to_json(course), to_json(hosting)],
        );
        Self {
            tidies: course.is_finished,
            ..entry
        }
    }

    pub fn act(tournament: TournamentId, id: u64, act: &StoredAct) -> Self {
        let StoredAct {
            time,
            act,
            summary,
            reason,
        } = act.clone();
        Self::new(
            "INSERT INTO acts (id, tournament_id, time_ms, act, summary, reason)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
            values![
                signed(id),
                tournament.0,
                time.as_millisecond(),
                act,
                summary,
                text(reason)
            ],
        )
    }

    pub fn planned(tournament: TournamentId, game: GameId, plan: &Planned) -> Self {
        let Planned {
            place,
            round,
            playoff,
            players,
            secret,
        } = plan.clone();
        Self::new(
            "INSERT INTO games (id, state, event, tournament_id, place, round, playoff, first_player, second_player, secret)
             SELECT $1, 'scheduled', name, id, $3, $4, $5, $6, $7, $8 FROM tournaments WHERE id = $2
             ON CONFLICT DO NOTHING",
            values![signed(game.0), tournament.0, signed(place), signed(round), signed(playoff), players.first, players.second, secret.reveal()],
        )
    }

    /// A game that is still to start gets another secret.
    pub fn redealt(game: GameId, secret: &Secret) -> Self {
        Self::new(
            "UPDATE games SET secret = $2 WHERE id = $1 AND state = 'scheduled'",
            values![signed(game.0), secret.reveal()],
        )
    }

    /// The game has started. `heading` has no ply and no secret.
    pub fn opened(game: GameId, heading: &Record) -> Self {
        Self::new(
            "UPDATE games SET state = 'open', result = '*', record = $2, started_ms = $3 WHERE id = $1 AND state <> 'ended'",
            values![signed(game.0), to_json(heading), started(heading)],
        )
    }

    /// An open game has got its nonces. This touches no index.
    pub fn begun(game: GameId, heading: &Record) -> Self {
        Self::new(
            "UPDATE games SET record = $2 WHERE id = $1 AND state = 'open'",
            values![signed(game.0), to_json(heading)],
        )
    }

    pub fn played(
        game: GameId,
        number: usize,
        ply: Ply,
        clock: Duration,
        info: Option<&Info>,
    ) -> Self {
        Self {
            lines: crate::plies::line(game, number, ply, clock, info),
            ..Self::default()
        }
    }

    /// The game is over, or is now superseded. `record` has every ply but not the secret, which
    /// readers add once no other game needs it.
    pub fn ended(game: GameId, record: &Record, secret: &Secret) -> Self {
        let mut revealed = record.clone();
        revealed.secret = Some(secret.clone());
        let game = signed(game.0);
        Self::new(
            "UPDATE games SET state = 'ended', record = $2, result = $3, reason = $4, superseded_by = $5, fingerprint = $6,
                              started_ms = $7 WHERE id = $1",
            values![
                game,
                to_json(record),
                record.result.as_str(),
                record.reason.map(Reason::as_str),
                record.superseded_by.map(|id| signed(id.0)),
                fingerprint(&revealed), started(record),
            ],
        )
    }

    pub(crate) const fn is_only_plies(&self) -> bool {
        self.statements.is_empty()
    }

    pub(crate) async fn write(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        for (sql, values) in &self.statements {
            transaction.execute(*sql, values).await?;
        }
        Ok(())
    }
}

/// Entries that are stored together or not at all.
impl FromIterator<Self> for Entry {
    fn from_iter<I: IntoIterator<Item = Self>>(entries: I) -> Self {
        entries.into_iter().fold(Self::default(), |mut all, entry| {
            all.statements.extend(entry.statements);
            all.lines += &entry.lines;
            all.tidies |= entry.tidies;
            all
        })
    }
}

fn text(text: Option<String>) -> Value<'static> {
    Value::Text(text.map(Into::into))
}
