//! The settings that cannot change once a tournament is stored.
//!
//! These types are stored as JSON, so a new field needs a default.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use banqi_formats::Opening;
use banqi_ratings::Sprt;
use banqi_rules::{DealMode, Position, Rules};
use serde::{Deserialize, Serialize};

use crate::time_limits::TimeLimits;
use crate::time_text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub format: Format,
    /// How often the schedule is played. In a match it is the most pairs of games, and may change.
    pub cycles: u32,
    /// The test that ends a match early.
    pub sprt: Option<Sprt>,
    pub rules: Rules,
    /// The time of each player who has no limits of its own.
    #[serde(flatten)]
    pub time: TimeLimits,
    #[serde(with = "time_text::stored_duration")]
    pub lag: Duration,
    #[serde(rename = "paired")]
    pub deals: Deals,
    /// Each cycle takes the next one, and then again the first. They are shared, since the terms
    /// are copied with each change.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub openings: Arc<[Opening]>,
    pub seed: Option<i64>,
    pub durability: Durability,
    pub tiebreaks: Vec<Tiebreak>,
}

/// Who plays whom. Each format has its rules in a file of its own under `formats/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    DoubleRoundRobin,
    Gauntlet,
    Swiss {
        rounds: u32,
    },
    Match,
    Ladder,
    /// People play programs, whenever they like. The clocks stop while either is away.
    Casual,
}

impl Format {
    /// Whether it has no schedule and no end.
    pub const fn is_endless(self) -> bool {
        matches!(self, Self::Ladder | Self::Casual)
    }
}

/// Which games have the same deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredDeals", into = "StoredDeals")]
pub enum Deals {
    Independent,
    /// The two games of a pair.
    Paired,
    /// All the games of a cycle.
    Shared,
}

/// The key `paired` is false, true or `"shared"`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDeals {
    Shared,
    #[serde(untagged)]
    Paired(bool),
}

/// What is stored before it is announced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Durability {
    /// Every ply is stored, so that open games go on after a crash.
    Ply,
    /// Only starts and endings are stored, so that open games start anew after a crash.
    Game,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tiebreak {
    /// Points from the games between the players who are still tied.
    HeadToHead,
    /// The sum, over opponents, of their points times the points taken from them.
    SonnebornBerger,
    Wins,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            format: Format::DoubleRoundRobin,
            cycles: 1,
            sprt: None,
            rules: Rules::default(),
            time: TimeLimits::default(),
            lag: Duration::ZERO,
            deals: Deals::Independent,
            openings: Arc::default(),
            seed: None,
            durability: Durability::Ply,
            tiebreaks: Tiebreak::ALL.to_vec(),
        }
    }
}

impl Terms {
    /// What players are told about the deals. A seed gives more away than pairing does, so it is
    /// named if both are in use.
    pub const fn deal_mode(&self) -> DealMode {
        match (self.seed, self.deals) {
            (Some(_), _) => DealMode::Seeded,
            // Clients of the first release refuse a mode that they do not know.
            (None, Deals::Paired | Deals::Shared) => DealMode::Paired,
            (None, Deals::Independent) => DealMode::Independent,
        }
    }

    /// The positions from which games start, apart from the usual one.
    pub fn set_positions(&self) -> impl Iterator<Item = Position> {
        self.openings.iter().filter_map(Opening::start)
    }

    pub(crate) fn opening_of(&self, cycle: u32) -> Option<&Opening> {
        let index = (cycle as usize).checked_rem(self.openings.len())?;
        self.openings.get(index)
    }
}

impl Deals {
    pub const ALL: [Self; 3] = [Self::Independent, Self::Paired, Self::Shared];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Independent => "independent",
            Self::Paired => "paired",
            Self::Shared => "shared",
        }
    }
}

impl From<StoredDeals> for Deals {
    fn from(stored: StoredDeals) -> Self {
        match stored {
            StoredDeals::Paired(false) => Self::Independent,
            StoredDeals::Paired(true) => Self::Paired,
            StoredDeals::Shared => Self::Shared,
        }
    }
}

impl From<Deals> for StoredDeals {
    fn from(deals: Deals) -> Self {
        match deals {
            Deals::Independent => Self::Paired(false),
            Deals::Paired => Self::Paired(true),
            Deals::Shared => Self::Shared,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DoubleRoundRobin => f.write_str("double-round-robin"),
            Self::Gauntlet => f.write_str("gauntlet"),
            Self::Swiss { rounds } => write!(f, "swiss of {rounds} rounds"),
            Self::Match => f.write_str("match"),
            Self::Ladder => f.write_str("ladder"),
            Self::Casual => f.write_str("casual"),
        }
    }
}

impl Durability {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Ply => "ply",
            Self::Game => "game",
        }
    }
}

impl Tiebreak {
    /// Every tie-break, in the default order.
    pub const ALL: [Self; 3] = [Self::HeadToHead, Self::SonnebornBerger, Self::Wins];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::HeadToHead => "head_to_head",
            Self::SonnebornBerger => "sonneborn_berger",
            Self::Wins => "wins",
        }
    }
}
