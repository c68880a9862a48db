//! One player's line of the table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::{Add, AddAssign};

use banqi_ratings::Strength;
use banqi_rules::{GameResult, Reason, Seat};

use crate::terms::Tiebreak;

/// A score in quarter points, so that every tie-break compares exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    const QUARTERS: u64 = 4;
    pub const WIN: Self = Self::of_wins(1);
    pub const DRAW: Self = Self(Self::QUARTERS / 2);
    /// A bye is worth as much as winning both games of the round.
    pub const BYE: Self = Self::of_wins(2);

    pub(crate) const fn of_wins(wins: u64) -> Self {
        Self(wins * Self::QUARTERS)
    }

    pub(crate) const fn of_draws(draws: u64) -> Self {
        Self(draws * Self::DRAW.0)
    }

    /// What a game with that result brings the player in `seat`.
    pub fn of_result(result: GameResult, seat: Seat) -> Self {
        match result {
            GameResult::Draw => Self::DRAW,
            _ if result.winner() == Some(seat) => Self::WIN,
            _ => Self::default(),
        }
    }

    /// The product of two scores. It is exact, since both are whole or half points.
    pub(crate) const fn times(self, other: Self) -> Self {
        Self(self.0 * other.0 / Self::QUARTERS)
    }

    #[expect(clippy::cast_precision_loss, reason = "scores are far below 2^52")]
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / Self::QUARTERS as f64
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        points.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

/// What separates players who are level on points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The points in the play-off of that number.
    Playoff(u32),
    Tiebreak(Tiebreak),
}

impl Criterion {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Playoff(_) => "playoff",
            Self::Tiebreak(tiebreak) => tiebreak.as_str(),
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Playoff(_) => "play-off",
            Self::Tiebreak(Tiebreak::HeadToHead) => "head to head",
            Self::Tiebreak(Tiebreak::SonnebornBerger) => "Sonneborn-Berger",
            Self::Tiebreak(Tiebreak::Wins) => "wins",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medal {
    Gold,
    Silver,
    Bronze,
}

impl Medal {
    pub(crate) const ALL: [Self; 3] = [Self::Gold, Self::Silver, Self::Bronze];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Gold => "gold",
            Self::Silver => "silver",
            Self::Bronze => "bronze",
        }
    }
}

/// The losses that tell of a faulty player, rather than a weak one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    pub crashes: u32,
    pub timeouts: u32,
    pub illegal_moves: u32,
    pub forfeits: u32,
}

impl Faults {
    pub const REASONS: [Reason; 4] = [
        Reason::Timeout,
        Reason::IllegalMove,
        Reason::Crash,
        Reason::Forfeit,
    ];

    pub(crate) const fn count_loss(&mut self, reason: Option<Reason>) {
        match reason {
            Some(Reason::Crash) => self.crashes += 1,
            Some(Reason::Timeout) => self.timeouts += 1,
            Some(Reason::IllegalMove) => self.illegal_moves += 1,
            Some(Reason::Forfeit) => self.forfeits += 1,
            _ => {}
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// It is 0 for a baseline, which takes none.
    pub rank: usize,
    pub name: String,
    pub points: Points,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub faults: Faults,
    /// Only a ladder's rows have it.
    pub strength: Option<Strength>,
    /// The Swiss rounds in which the player scored a bye.
    pub byes: BTreeSet<u32>,
    /// The points taken from each opponent with whom a game has ended.
    pub against: BTreeMap<String, Points>,
    /// The tie-breaks that were applied to this player, in order, with its value in each.
    pub tiebreaks: Vec<(Criterion, Points)>,
    pub medal: Option<Medal>,
    pub is_withdrawn: bool,
    pub is_baseline: bool,
    /// Whether the player has had a game that was more than a forfeit, its own crash or an adjudicated loss.
    pub(crate) has_played: bool,
    /// The number of games that have ended against each opponent.
    pub(crate) games_against: BTreeMap<String, u64>,
}

impl Row {
    /// The rank, or nothing for a baseline.
    pub fn rank_text(&self) -> String {
        if self.is_baseline {
            return String::new();
        }
        self.rank.to_string()
    }

    /// The tie-breaks in words, such as `head to head 1, wins 3`.
    pub fn tiebreaks_text(&self) -> String {
        let values: Vec<_> = self
            .tiebreaks
            .iter()
            .map(|(criterion, value)| format!("{criterion} {value}"))
            .collect();
        values.join(", ")
    }
}
