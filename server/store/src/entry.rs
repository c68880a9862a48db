//! The changes that a server makes to a tournament.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{GameId, Info, Ply, Secret};
use banqi_tournament::{ScheduledGame, StoredTournament, TournamentId};

use crate::db::columns::{from_json, to_json};
use crate::db::{Statement, Template, Transaction, Value};
use crate::error::Fault;
use crate::tables::acts::{self, StoredAct};
use crate::tables::{games, leases, plies, staged_parts, tournaments};

/// Every template that an entry may use. A commit runs each once for all its rows, in this order,
/// which is that of a game's life.
static TEMPLATES: [&Template; 14] = [
    &tournaments::UPSERT,
    &games::INSERT_SCHEDULED,
    &games::DELETE_SCHEDULED,
    &games::SET_SECRET,
    &games::SET_OPEN,
    &games::SET_HEADING,
    &games::SET_ENDED,
    &plies::INSERT,
    &plies::DELETE,
    &plies::TRIM_JOURNAL,
    &acts::INSERT,
    &staged_parts::INSERT,
    &staged_parts::DELETE,
    &leases::GIVE_UP,
];

/// Changes that are stored together or not at all. Collect several entries to make one.
///
/// Storing an entry twice does no harm, so a commit that may have failed can be tried again.
#[derive(Debug, Default)]
pub struct Entry {
    statements: Vec<Statement>,
    /// The plies, which only the journal writes.
    pub(crate) lines: String,
    /// Whether the journal is folded after this entry, so that a tournament's end leaves no ply there.
    pub(crate) forces_fold: bool,
    /// Whether it is one game's start or end, which a busy server lets wait for others.
    pub(crate) may_wait: bool,
}

impl Entry {
    pub(crate) fn new(statement: Statement) -> Self {
        debug_assert!(template_named(statement.template.name).is_ok());
        Self {
            statements: vec![statement],
            ..Self::default()
        }
    }

    fn of_one_game(statement: Statement) -> Self {
        Self {
            may_wait: true,
            ..Self::new(statement)
        }
    }

    /// The tournament is new, or its entrants, state or hosting have changed.
    pub fn tournament(tournament: &StoredTournament) -> Self {
        Self {
            forces_fold: tournament.state.is_finished,
            ..Self::new(tournaments::upsert(tournament))
        }
    }

    /// The organizer has acted.
    pub fn act(tournament: TournamentId, id: u64, act: &StoredAct) -> Self {
        Self::new(acts::insert(tournament, id, act))
    }

    /// A game is added to the schedule.
    pub fn scheduled(tournament: &StoredTournament, game: &ScheduledGame) -> Self {
        Self::new(games::insert_scheduled(tournament, game))
    }

    /// A game that is still to start leaves the schedule.
    pub fn cancelled(game: GameId) -> Self {
        Self::new(games::delete_scheduled(game))
    }

    /// A game that is still to start gets another secret.
    pub fn redealt(game: GameId, secret: &Secret) -> Self {
        Self::new(games::set_secret(game, secret))
    }

    /// The game has started. `heading` has no secret, and only the plies of its opening.
    pub fn opened(game: GameId, heading: &Record) -> Self {
        let mut entry = Self::of_one_game(games::set_open(game, heading));
        for (number, forced) in (1..).zip(&heading.plies) {
            let clock = forced.clock.unwrap_or_default();
            entry.append(Self::played(game, number, forced.ply, clock, None));
        }
        entry
    }

    /// An open game has got its nonces.
    pub fn begun(game: GameId, heading: &Record) -> Self {
        Self::of_one_game(games::set_heading(game, heading))
    }

    /// A ply has been played. The first has the number 1.
    pub fn played(
        game: GameId,
        number: usize,
        ply: Ply,
        clock: Duration,
        info: Option<&Info>,
    ) -> Self {
        Self {
            lines: plies::line(game, number, ply, clock, info),
            ..Self::default()
        }
    }

    /// The game is over, or is now superseded. `record` has every ply but not the secret, which
    /// readers add once no other game needs it.
    pub fn ended(game: GameId, record: &Record, secret: &Secret) -> Self {
        Self::of_one_game(games::set_ended(game, record, secret))
    }

    /// Adds the changes of `other`, after those that this entry has.
    pub fn append(&mut self, other: Self) {
        self.may_wait &= other.statements.is_empty();
        self.statements.extend(other.statements);
        self.lines += &other.lines;
        self.forces_fold |= other.forces_fold;
    }

    /// How many rows it writes, apart from its plies.
    pub(crate) const fn rows(&self) -> usize {
        self.statements.len()
    }

    /// Its one row, if it has nothing else.
    pub(crate) fn only_statement(&self) -> Option<&Statement> {
        match &self.statements[..] {
            [statement] if self.lines.is_empty() => Some(statement),
            _ => None,
        }
    }

    /// Cuts it into entries of at most `rows` rows, in order. The plies go with the first.
    pub(crate) fn into_parts(mut self, rows: usize) -> Vec<Self> {
        let mut rest = self.statements.split_off(rows.min(self.rows())).into_iter();
        let mut parts = vec![self];
        while rest.len() > 0 {
            parts.push(Self {
                statements: rest.by_ref().take(rows).collect(),
                ..Self::default()
            });
        }
        parts
    }

    /// Its rows, as the table `staged_parts` stores them.
    pub(crate) fn to_json(&self) -> String {
        let rows: Vec<_> = self
            .statements
            .iter()
            .map(|statement| (statement.template.name, &statement.values))
            .collect();
        to_json(&rows)
    }

    pub(crate) fn from_json(json: &str) -> Result<Self, Fault> {
        let rows: Vec<(String, Vec<Value>)> = from_json(json)?;
        let entry = |(name, values): (String, _)| {
            let template = template_named(&name)?;
            Ok(Self::new(Statement { template, values }))
        };
        rows.into_iter().map(entry).collect()
    }
}

fn template_named(name: &str) -> Result<&'static Template, Fault> {
    let template = TEMPLATES.iter().find(|template| template.name == name);
    let unknown = || Fault::Damaged(format!("a staged change has the statement {name:?}"));
    template.copied().ok_or_else(unknown)
}

/// Writes all of these entries but their plies. The round trips do not grow with the entries, and
/// hardly with their rows.
pub(crate) async fn write_rows(
    transaction: &mut Transaction,
    entries: &[&Entry],
) -> Result<(), Fault> {
    for template in TEMPLATES {
        let mut rows = Vec::new();
        for statement in entries.iter().flat_map(|entry| &entry.statements) {
            if statement.template.name == template.name {
                rows.push(statement.values.as_slice());
            }
        }
        transaction.execute_for_rows(template.sql, &rows).await?;
    }
    Ok(())
}

impl FromIterator<Self> for Entry {
    fn from_iter<I: IntoIterator<Item = Self>>(entries: I) -> Self {
        let mut all = Self::default();
        for entry in entries {
            all.append(entry);
        }
        all
    }
}
