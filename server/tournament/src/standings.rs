//! Results to a ranked table.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use banqi_rules::{BySeat, GameResult, Seat};
use serde::{Deserialize, Serialize};

/// A score in quarter points, so that every tie-break compares exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    const WIN: Self = Self(4);
    const DRAW: Self = Self(2);

    #[expect(clippy::cast_precision_loss, reason = "scores are far below 2^52")]
    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 4.0
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(points: I) -> Self {
        Self(points.map(|points| points.0).sum())
    }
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

impl Tiebreak {
    /// In the default order.
    pub const ALL: [Self; 3] = [Self::HeadToHead, Self::SonnebornBerger, Self::Wins];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::HeadToHead => "head_to_head",
            Self::SonnebornBerger => "sonneborn_berger",
            Self::Wins => "wins",
        }
    }
}

/// One player's line of the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    pub points: Points,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The points taken from each opponent with whom a game has ended.
    pub against: BTreeMap<String, Points>,
    /// The tie-breaks that were applied to this player, in order, with its value in each.
    pub tiebreaks: Vec<(Tiebreak, Points)>,
}

/// The results so far. A forfeit counts as any other win or loss, and a bye counts nothing.
#[derive(Clone, Debug, Default)]
pub struct Scoreboard {
    rows: BTreeMap<String, Row>,
}

impl Scoreboard {
    /// A table in which these players appear even before they have a result.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut board = Self::default();
        for name in names {
            board.row(name);
        }
        board
    }

    /// Counts a game. One without a result counts nothing.
    pub fn add(&mut self, players: BySeat<&str>, result: GameResult) {
        for seat in Seat::ALL {
            let row = self.row(players[seat]);
            let (tally, points) = match result {
                GameResult::Unfinished => continue,
                GameResult::Draw => (&mut row.draws, Points::DRAW),
                _ if result.winner() == Some(seat) => (&mut row.wins, Points::WIN),
                _ => (&mut row.losses, Points::default()),
            };
            *tally += 1;
            row.points.0 += points.0;
            row.against.entry(players[!seat].to_owned()).or_default().0 += points.0;
        }
    }

    /// The table, best first. Players who stay level share a rank, and are listed by name.
    pub fn ranked(&self, tiebreaks: &[Tiebreak]) -> Vec<Row> {
        let mut rows: Vec<_> = self.rows.values().cloned().collect();
        rows.sort_by_key(|row| Reverse(row.points));
        let mut rank = 1;
        for tied in rows.chunk_by_mut(|a, b| a.points == b.points) {
            self.break_ties(tied, tiebreaks, &mut rank);
        }
        rows
    }

    fn row(&mut self, name: &str) -> &mut Row {
        self.rows
            .entry(name.to_owned())
            .or_insert_with(|| Row { name: name.to_owned(), ..Row::default() })
    }

    fn break_ties(&self, tied: &mut [Row], tiebreaks: &[Tiebreak], rank: &mut usize) {
        let Some((&tiebreak, later)) = tiebreaks.split_first().filter(|_| tied.len() > 1) else {
            for row in &mut *tied {
                row.rank = *rank;
            }
            *rank += tied.len();
            return;
        };
        for place in 0..tied.len() {
            let value = self.value(tiebreak, &tied[place], tied);
            tied[place].tiebreaks.push((tiebreak, value));
        }
        let value = |row: &Row| row.tiebreaks.last().map(|&(_, value)| value);
        tied.sort_by_key(|row| Reverse(value(row)));
        for still_tied in tied.chunk_by_mut(|a, b| value(a) == value(b)) {
            self.break_ties(still_tied, later, rank);
        }
    }

    fn value(&self, tiebreak: Tiebreak, row: &Row, tied: &[Row]) -> Points {
        match tiebreak {
            Tiebreak::HeadToHead => {
                tied.iter().filter_map(|other| row.against.get(&other.name)).copied().sum()
            }
            Tiebreak::SonnebornBerger => row
                .against
                .iter()
                .map(|(opponent, taken)| {
                    Points(taken.0 * self.rows[opponent].points.0 / Points::WIN.0)
                })
                .sum(),
            Tiebreak::Wins => Points(u64::from(row.wins) * Points::WIN.0),
        }
    }
}
