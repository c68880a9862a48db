//! The changes that a server makes to a tournament.

use std::time::Duration;

use banqi_formats::Record;
use banqi_rules::{GameId, Info, Ply, Secret};
use banqi_tournament::{ScheduledGame, StoredTournament, TournamentId};

use crate::db::{Statement, Transaction};
use crate::error::Fault;
use crate::tables::acts::{self, StoredAct};
use crate::tables::games;
use crate::tables::plies;
use crate::tables::tournaments;

/// Changes that are stored together or not at all. Collect several entries to make one.
///
/// Storing an entry twice does no harm, so a commit that may have failed can be tried again.
#[derive(Debug, Default)]
pub struct Entry {
    statements: Vec<Statement>,
    /// The plies, which only the journal writes.
    pub(crate) lines: String,
    /// Whether the journal is folded with this entry, so that a tournament's end leaves no ply there.
    pub(crate) forces_fold: bool,
}

impl Entry {
    fn new(statement: Statement) -> Self {
        Self {
            statements: vec![statement],
            ..Self::default()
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

    /// The game has started. `heading` has no ply and no secret.
    pub fn opened(game: GameId, heading: &Record) -> Self {
        Self::new(games::set_open(game, heading))
    }

    /// An open game has got its nonces.
    pub fn begun(game: GameId, heading: &Record) -> Self {
        Self::new(games::set_heading(game, heading))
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
        Self::new(games::set_ended(game, record, secret))
    }

    /// Adds the changes of `other`, after those that this entry has.
    pub fn append(&mut self, other: Self) {
        self.statements.extend(other.statements);
        self.lines += &other.lines;
        self.forces_fold |= other.forces_fold;
    }

    pub(crate) const fn has_only_plies(&self) -> bool {
        self.statements.is_empty()
    }

    /// Writes everything but the plies.
    pub(crate) async fn run_statements(&self, transaction: &mut Transaction) -> Result<(), Fault> {
        for statement in &self.statements {
            statement.run(transaction).await?;
        }
        Ok(())
    }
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
