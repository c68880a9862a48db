//! What is stored of a tournament, apart from its games.

use std::collections::BTreeSet;

use banqi_formats::normal_name;
use banqi_rules::TimeControl;
use serde::{Deserialize, Serialize};

use crate::backlog::Backlog;
use crate::definition::Definition;
use crate::hosting::Hosting;
use crate::time_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TournamentId(pub i64);

/// A row of the table `tournaments`.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredTournament {
    pub id: TournamentId,
    pub definition: Definition,
    pub state: TournamentState,
    pub hosting: Hosting,
}

/// How far a tournament has come. It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a stored field of its own"
)]
pub struct TournamentState {
    /// Whether play has begun, by the organizer's word or by itself.
    pub is_started: bool,
    pub is_paused: bool,
    /// Whether the organizer lets the open games finish, and wants no more for now.
    #[serde(default)]
    pub is_draining: bool,
    /// Whether the organizer has ended it before all its games were played.
    #[serde(default)]
    pub is_cancelled: bool,
    pub is_finished: bool,
    /// The byes that score.
    pub byes: BTreeSet<Bye>,
    /// The bye of the latest round, for as long as its player has not shown up to claim it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unclaimed_bye: Option<Bye>,
    pub playoffs: Vec<Playoff>,
    /// Only a large round-robin has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backlog: Option<Backlog>,
    /// How often the [`TournamentInfo`](crate::TournamentInfo) has changed.
    #[serde(default)]
    pub revision: u64,
}

impl TournamentState {
    pub(crate) fn games_in_backlog(&self) -> usize {
        self.backlog.as_ref().map_or(0, Backlog::games)
    }
}

impl StoredTournament {
    /// A tournament that is about to be stored for the first time. Its players' names are given their
    /// normal form.
    pub fn new(id: TournamentId, mut definition: Definition, hosting: Hosting) -> Self {
        for entrant in &mut definition.entrants {
            entrant.name = normal_name(&entrant.name).into();
        }
        Self {
            id,
            state: TournamentState::default(),
            hosting: hosting.spelled_as_in(&definition),
            definition,
        }
    }
}

/// A round in which a player has no opponent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, String)", into = "(u32, String)")]
pub struct Bye {
    pub round: u32,
    pub player: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playoff {
    #[serde(with = "time_text::stored_clock")]
    pub clock: TimeControl,
}

impl StoredTournament {
    /// Whether nothing will be played until the organizer says `start`.
    pub const fn is_held(&self) -> bool {
        self.hosting.starts_manually && !self.state.is_started
    }
}

impl From<(u32, String)> for Bye {
    fn from((round, player): (u32, String)) -> Self {
        Self { round, player }
    }
}

impl From<Bye> for (u32, String) {
    fn from(bye: Bye) -> Self {
        (bye.round, bye.player)
    }
}
