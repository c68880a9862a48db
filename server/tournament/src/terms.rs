//! The settings that cannot change once a tournament is stored.
//!
//! These types are stored as JSON, so a new field needs a default.

use std::fmt;
use std::time::Duration;

use banqi_ratings::Sprt;
use banqi_rules::{DealMode, Rules, TimeControl};
use serde::{Deserialize, Serialize};

use crate::time_text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub format: Format,
    /// How often the schedule is played. In a match it is the most pairs of games, and may change.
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

/// Who plays whom. Each format has its rules in a file of its own under `formats/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    DoubleRoundRobin,
    Gauntlet,
    Swiss { rounds: u32 },
    Match,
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
    /// What players are told about the deals. A seed gives more away than pairing does, so it is
    /// named if both are in use.
    pub const fn deal_mode(&self) -> DealMode {
        match (self.seed, self.paired) {
            (Some(_), _) => DealMode::Seeded,
            (None, true) => DealMode::Paired,
            (None, false) => DealMode::Independent,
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
