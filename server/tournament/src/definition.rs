//! What a tournament is. These types are stored as JSON, so a new field needs a default.

use std::time::Duration;

use banqi_ratings::Sprt;
use banqi_rules::{DealMode, Rules, TimeControl};
use serde::{Deserialize, Serialize};

use crate::standings::Tiebreak;
use crate::time_text::{self, format_clock, format_duration};

const LONGEST_NAME: usize = 64;

/// Checks the name of a player or a tournament.
pub fn check_name(name: &str) -> Result<String, String> {
    if name.contains(char::is_control) {
        Err(format!("{name:?} holds a control character; remove it"))
    } else if name.is_empty() || name.chars().count() > LONGEST_NAME {
        Err(format!("a name has 1 to {LONGEST_NAME} characters"))
    } else if name.trim() != name {
        Err(format!("{name:?} starts or ends with a space; remove it"))
    } else {
        Ok(name.into())
    }
}

/// A player's place in [`Definition::entrants`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub usize);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its identity in the database.
    pub name: String,
    pub terms: Terms,
    pub entrants: Vec<Entrant>,
}

/// The settings that cannot change once a tournament is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub format: Format,
    /// In a match, the most pairs of games, which alone may change.
    pub cycles: u32,
    /// The test that ends a match early.
    pub sprt: Option<Sprt>,
    pub rules: Rules,
    #[serde(with = "time_text::stored_clock")]
    pub clock: TimeControl,
    #[serde(with = "time_text::stored_duration")]
    pub lag: Duration,
    /// Whether both games of a pair share one deal.
    pub paired: bool,
    pub seed: Option<i64>,
    pub durability: Durability,
    pub tiebreaks: Vec<Tiebreak>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    DoubleRoundRobin,
    Gauntlet,
    Swiss {
        rounds: u32,
    },
    /// Two players. Its games are scheduled as it goes, and wait for an absent player for ever.
    Match,
}

/// What is stored before it is announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Durability {
    /// Every ply, so that open games go on after a crash.
    Ply,
    /// Only starts and endings, so that open games start anew after a crash.
    Game,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    /// `None` for a player that connects by itself.
    pub local: Option<Local>,
    /// Whether all others play this one, in a gauntlet.
    pub is_anchor: bool,
    /// Whether the organizer entered it later, so that the file need not have it.
    pub is_added: bool,
    pub is_withdrawn: bool,
    pub profile: Profile,
}

/// A player that the server starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Local {
    Bot(String),
    Engine {
        protocol: String,
        /// As it was written.
        command: Vec<String>,
        /// Of the executable, in a match.
        sha256: Option<String>,
    },
}

/// For the table of participants. It may be corrected at any time.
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

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::DoubleRoundRobin => f.write_str("double-round-robin"),
            Self::Gauntlet => f.write_str("gauntlet"),
            Self::Swiss { rounds } => write!(f, "swiss of {rounds} rounds"),
            Self::Match => f.write_str("match"),
        }
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            format: Format::DoubleRoundRobin,
            cycles: 1,
            sprt: None,
            rules: Rules::default(),
            clock: TimeControl::default(),
            lag: Duration::ZERO,
            paired: false,
            seed: None,
            durability: Durability::Ply,
            tiebreaks: Tiebreak::ALL.to_vec(),
        }
    }
}

impl Terms {
    /// A seed gives more away than pairing does, so it is what players are told of.
    pub const fn deal_mode(&self) -> DealMode {
        match (self.seed, self.paired) {
            (Some(_), _) => DealMode::Seeded,
            (None, true) => DealMode::Paired,
            (None, false) => DealMode::Independent,
        }
    }

    /// Each setting under its key in the tournament file.
    fn as_keys(&self) -> [(&'static str, String); 11] {
        let Self {
            format,
            cycles,
            sprt,
            rules,
            clock,
            lag,
            paired,
            seed,
            durability,
            tiebreaks,
        } = self;
        let cycles = if *format == Format::Match {
            "open".into()
        } else {
            cycles.to_string()
        };
        let tiebreaks: Vec<_> = tiebreaks.iter().map(|tiebreak| tiebreak.as_str()).collect();
        [
            ("format", format.to_string()),
            ("cycles", cycles),
            (
                "sprt",
                sprt.map_or("not set".into(), |sprt| sprt.to_string()),
            ),
            ("no_progress", rules.no_progress.to_string()),
            ("repetition", rules.repetition.to_string()),
            ("clock", format_clock(*clock)),
            ("lag", format_duration(*lag)),
            (
                "deals",
                if *paired { "paired" } else { "independent" }.into(),
            ),
            (
                "seed",
                seed.map_or("not set".into(), |seed| seed.to_string()),
            ),
            (
                "durability",
                if *durability == Durability::Ply {
                    "ply"
                } else {
                    "game"
                }
                .into(),
            ),
            ("tiebreaks", format!("{tiebreaks:?}")),
        ]
    }
}

impl Entrant {
    fn kind(&self) -> String {
        let kind = match &self.local {
            None => "remote".into(),
            Some(Local::Bot(spec)) => format!("the bot {spec}"),
            Some(Local::Engine {
                protocol,
                command,
                sha256,
            }) => {
                let build = sha256
                    .as_ref()
                    .map(|hash| format!(" with SHA-256 {hash:.12}"));
                format!(
                    "the {protocol} engine {command:?}{}",
                    build.unwrap_or_default()
                )
            }
        };
        if self.is_anchor {
            format!("{kind}, an anchor")
        } else {
            kind
        }
    }
}

impl Definition {
    pub fn name_of(&self, player: PlayerId) -> &str {
        &self.entrants[player.0].name
    }

    pub fn entrant(&self, name: &str) -> Option<&Entrant> {
        self.entrants.iter().find(|entrant| entrant.name == name)
    }

    pub fn id_of(&self, name: &str) -> Option<PlayerId> {
        self.entrants
            .iter()
            .position(|entrant| entrant.name == name)
            .map(PlayerId)
    }

    /// The players who have not been withdrawn, and of whom `is_wanted` holds.
    pub fn active(&self, is_wanted: impl Fn(&Entrant) -> bool) -> Vec<PlayerId> {
        let entrants = self.entrants.iter().zip((0..).map(PlayerId));
        let wanted = entrants.filter(|(entrant, _)| !entrant.is_withdrawn && is_wanted(entrant));
        wanted.map(|(_, player)| player).collect()
    }

    /// The `stored` tournament, with the corrections that [`Definition::differences`] allows.
    #[must_use]
    pub fn continuing(&self, mut stored: Self) -> Self {
        stored.terms.cycles = self.terms.cycles;
        for then in &mut stored.entrants {
            if let Some(now) = self.entrant(&then.name) {
                then.profile = now.profile.clone();
            }
        }
        stored
    }

    /// One sentence for each reason why this definition cannot continue the `stored` tournament.
    pub fn differences(&self, stored: &Self) -> Vec<String> {
        let mut differences = Vec::new();
        for ((key, now), (_, then)) in self.terms.as_keys().into_iter().zip(stored.terms.as_keys())
        {
            if now != then {
                differences.push(format!("{key} is now {now}, but was {then}"));
            }
        }
        for now in &self.entrants {
            match stored.entrant(&now.name) {
                None => {
                    differences.push(format!("{} is new, and was not entered", now.name));
                }
                Some(then) if (&then.local, then.is_anchor) != (&now.local, now.is_anchor) => {
                    differences.push(format!(
                        "{} is now {}, but was {}",
                        now.name,
                        now.kind(),
                        then.kind()
                    ));
                }
                Some(_) => {}
            }
        }
        let filed = stored
            .entrants
            .iter()
            .filter(|then| !then.is_added && !then.is_withdrawn);
        let dropped = filed.filter(|then| self.entrant(&then.name).is_none());
        differences
            .extend(dropped.map(|then| format!("{} was entered, but is now missing", then.name)));
        differences
    }
}
