//! What a tournament is: its name, its terms and its players.
//!
//! These types are stored as JSON, so a new field needs a default.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::ops::Not;
use std::path::PathBuf;

use banqi_formats::normal_name;
use serde::{Deserialize, Serialize};

use crate::name::{NameError, check_new_name, find_name, folded_name};
use crate::terms::Terms;
use crate::time_limits::TimeLimits;

/// A player's index in [`Definition::entrants`]. Entrants are never removed, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// The tournament's identity in the database.
    pub name: String,
    pub terms: Terms,
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is a stored field of its own"
)]
pub struct Entrant {
    pub name: String,
    #[serde(rename = "local")]
    pub kind: PlayerKind,
    /// Whether all others play this one, in a gauntlet.
    pub is_anchor: bool,
    /// Whether the organizer entered it later, so that the file need not have it.
    pub is_added: bool,
    pub is_withdrawn: bool,
    /// Whether an update withdrew it, so that a later one may take it back.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_dropped: bool,
    /// Whether it is there to be measured against, and so takes no rank.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub is_baseline: bool,
    /// The rating at which a ladder holds it fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// Its own time, in place of the tournament's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<TimeLimits>,
    /// The hash of an engine's files when it was entered or last regraded, or a mark for an engine
    /// that could not run. It is `None` where that is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    pub profile: Profile,
    /// The headings and cells of its roster's own columns. They are for the grade sheet, and are
    /// never shown to the public.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roster_cells: Vec<(String, String)>,
}

/// How a player comes to the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    /// A built-in bot with its options, such as `alphabeta:level=weak`.
    Bot(String),
    /// A program that the server starts for each game.
    Engine(EngineCommand),
    /// A person, who plays in the browser.
    Human,
    /// A player that connects by itself. It is stored as `null`.
    #[default]
    #[serde(untagged)]
    Remote,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineCommand {
    pub protocol: String,
    /// The program and its arguments, as they were written.
    pub command: Vec<String>,
    /// Variables that it gets besides those that it inherits.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// The cap on its resident memory, in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<u64>,
    /// The hash of the executable, if the tournament must stop when that changes.
    pub sha256: Option<String>,
    /// Where the engine runs. It is not stored, since it may differ from one start to the next.
    #[serde(skip)]
    pub dir: Option<PathBuf>,
    /// Where its relative paths start, seen from the tournament file's folder.
    #[serde(skip)]
    pub base: PathBuf,
}

/// A player's entry in the list of participants. It may be corrected at any time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authors: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
}

impl Entrant {
    /// What stands for the files of an engine that cannot run, so that mending it counts as a change.
    pub const BROKEN: &str = "broken";

    /// Takes over all that may be corrected without playing any game again.
    pub(crate) fn take_details_of(&mut self, given: &Self) {
        self.profile.clone_from(&given.profile);
        self.is_baseline = given.is_baseline;
        self.rating = given.rating;
        self.roster_cells.clone_from(&given.roster_cells);
    }

    /// Whether a file that continues the tournament must have this player.
    pub(crate) const fn belongs_in_file(&self) -> bool {
        !self.is_added && !self.is_withdrawn
    }

    /// Whether both have the same keys, as far as those bear on a game.
    pub fn plays_as(&self, other: &Self) -> bool {
        self.kind.is_same_as(&other.kind) && self.time == other.time
    }

    pub fn has_other_files_than(&self, other: &Self) -> bool {
        self.files.is_some() && other.files.is_some() && self.files != other.files
    }
}

impl Definition {
    pub fn time_of(&self, player: PlayerId) -> TimeLimits {
        self[player].time.unwrap_or(self.terms.time)
    }

    /// The tournament's time in words, with that of each player who has its own.
    pub fn time_in_words(&self) -> String {
        let own = |entrant: &Entrant| Some(format!(", but {} for {}", entrant.time?, entrant.name));
        let exceptions: Vec<_> = self.entrants.iter().filter_map(own).collect();
        match &exceptions[..] {
            [] => self.terms.time.to_string(),
            [only] => format!("{}{only}", self.terms.time),
            _ => format!(
                "{}, but other times for {} players",
                self.terms.time,
                exceptions.len()
            ),
        }
    }

    pub fn name_of(&self, player: PlayerId) -> &str {
        &self[player].name
    }

    pub fn entrant(&self, name: &str) -> Option<&Entrant> {
        self.id_of(name).map(|player| &self[player])
    }

    /// Finds a player by its name, in whichever Unicode form.
    pub fn id_of(&self, name: &str) -> Option<PlayerId> {
        let names = self.entrants.iter().map(|entrant| entrant.name.as_str());
        find_name(name, names.zip(0..)).map(PlayerId)
    }

    /// The form of `name` that a player is entered under, or else the one that it would be.
    pub fn spelling_of(&self, name: &str) -> String {
        match self.entrant(name) {
            Some(entrant) => entrant.name.clone(),
            None => normal_name(name).into(),
        }
    }

    /// Every player, withdrawn or not.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.entrants.len()).map(PlayerId)
    }

    /// The players who have not been withdrawn.
    pub fn active_players(&self) -> impl Iterator<Item = PlayerId> {
        self.players().filter(|&player| !self[player].is_withdrawn)
    }

    /// Checks the names of a tournament that is about to be stored for the first time.
    pub fn check_new_names(&self) -> Result<(), NameError> {
        check_new_name(&self.name)?;

        let mut entered = HashSet::new();
        for Entrant { name, .. } in &self.entrants {
            check_new_name(name)?;
            if !entered.insert(normal_name(name)) {
                return Err(NameError::Twice(name.clone()));
            }
        }
        self.check_names_differ()
    }

    /// Checks that a ladder has no two names that differ only in case or width.
    pub(crate) fn check_names_differ(&self) -> Result<(), NameError> {
        if !self.terms.format.is_endless() {
            return Ok(());
        }
        let mut entered = HashMap::new();
        for Entrant { name, .. } in &self.entrants {
            if let Some(earlier) = entered.insert(folded_name(name), name) {
                return Err(NameError::Alike(earlier.clone(), name.clone()));
            }
        }
        Ok(())
    }
}

impl std::ops::Index<PlayerId> for Definition {
    type Output = Entrant;

    fn index(&self, player: PlayerId) -> &Entrant {
        &self.entrants[player.0]
    }
}

impl std::ops::IndexMut<PlayerId> for Definition {
    fn index_mut(&mut self, player: PlayerId) -> &mut Entrant {
        &mut self.entrants[player.0]
    }
}

impl PlayerKind {
    /// Whether it connects by itself, and is not started by the server.
    pub const fn is_remote(&self) -> bool {
        matches!(self, Self::Remote | Self::Human)
    }

    /// Whether both are the same player, wherever each of them runs.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Engine(own), Self::Engine(other)) => {
                own.protocol == other.protocol
                    && own.command == other.command
                    && own.env == other.env
                    && own.memory == other.memory
                    && own.sha256 == other.sha256
            }
            _ => self == other,
        }
    }
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remote => f.write_str("remote"),
            Self::Human => f.write_str("a person"),
            Self::Bot(spec) => write!(f, "the bot {spec}"),
            Self::Engine(engine) => {
                write!(f, "the {} engine {:?}", engine.protocol, engine.command)?;
                if !engine.env.is_empty() {
                    write!(f, " in the environment {:?}", engine.env)?;
                }
                if let Some(cap) = engine.memory {
                    write!(f, " within {cap} bytes of memory")?;
                }
                match &engine.sha256 {
                    Some(hash) => write!(f, " with SHA-256 {hash:.12}"),
                    None => Ok(()),
                }
            }
        }
    }
}
