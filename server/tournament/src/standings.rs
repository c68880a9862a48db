//! Results to a ranked table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use banqi_formats::Record;
use banqi_rules::{BySeat, GameResult, Seat};
use serde::{Deserialize, Serialize};

use crate::course::Course;
use crate::definition::Definition;

/// The tag that gives a game's play-off, from 1.
pub const PLAYOFF_TAG: &str = "Playoff";
/// The tag that names who had the bye in a game's round, so that records alone give the table.
pub const BYE_TAG: &str = "Bye";

/// A score in quarter points, so that every tie-break compares exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    const WIN: Self = Self(4);
    const DRAW: Self = Self(2);
    /// As much as winning both games of the round.
    const BYE: Self = Self(8);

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

/// What separates players who are level on points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The points in that play-off, from 1.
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

/// One player's line of the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub rank: usize,
    pub name: String,
    pub points: Points,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The Swiss rounds in which it had the bye.
    pub byes: BTreeSet<u32>,
    /// The points taken from each opponent with whom a game has ended.
    pub against: BTreeMap<String, Points>,
    /// The tie-breaks that were applied to this player, in order, with its value in each.
    pub tiebreaks: Vec<(Criterion, Points)>,
}

impl Row {
    /// Its tie-breaks in words.
    pub fn working(&self) -> String {
        let values = self
            .tiebreaks
            .iter()
            .map(|(criterion, value)| format!("{criterion} {value}"));
        values.collect::<Vec<_>>().join(", ")
    }
}

pub(crate) fn players(record: &Record) -> BySeat<&str> {
    BySeat::from_fn(|seat| record.players[seat].as_deref().unwrap_or("?"))
}

/// The results so far. A forfeit counts as any other win or loss.
#[derive(Clone, Debug, Default)]
pub struct Scoreboard {
    rows: BTreeMap<String, Row>,
    playoffs: BTreeMap<u32, Scoreboard>,
    withdrawn: BTreeSet<String>,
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

    /// A tournament's table before any game is counted.
    pub fn of(definition: &Definition, course: &Course) -> Self {
        let mut board = Self::new(
            definition
                .entrants
                .iter()
                .map(|entrant| entrant.name.as_str()),
        );
        let withdrawn = definition
            .entrants
            .iter()
            .filter(|entrant| entrant.is_withdrawn);
        board.withdrawn = withdrawn.map(|entrant| entrant.name.clone()).collect();
        for (round, name) in &course.byes {
            board.add_bye(*round, name);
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

    /// Counts a game of that play-off, or with 0 of the tournament itself.
    pub fn add_in(&mut self, playoff: u32, players: BySeat<&str>, result: GameResult) {
        match playoff {
            0 => self.add(players, result),
            _ => self
                .playoffs
                .entry(playoff)
                .or_default()
                .add(players, result),
        }
    }

    /// A Swiss bye scores as two wins, but counts for no tie-break of the player's own. Adding it
    /// again changes nothing.
    pub fn add_bye(&mut self, round: u32, name: &str) {
        let row = self.row(name);
        if row.byes.insert(round) {
            row.points.0 += Points::BYE.0;
        }
    }

    /// Counts a record, unless it is superseded or has no result.
    pub fn add_record(&mut self, record: &Record) {
        if !record.counts() {
            return;
        }
        let playoff = record
            .tags
            .get(PLAYOFF_TAG)
            .and_then(|number| number.parse().ok());
        self.add_in(playoff.unwrap_or(0), players(record), record.result);
        if let Some((round, name)) = record.round.zip(record.tags.get(BYE_TAG)) {
            self.add_bye(round, name);
        }
    }

    /// The table, best first. Players who stay level share a rank, and are listed by name.
    pub fn ranked(&self, tiebreaks: &[Tiebreak]) -> Vec<Row> {
        let mut rows: Vec<_> = self.rows.values().cloned().collect();
        rows.sort_by_key(|row| Reverse(row.points));
        let playoffs = self.playoffs.keys().copied().map(Criterion::Playoff);
        let criteria: Vec<_> = playoffs
            .chain(tiebreaks.iter().copied().map(Criterion::Tiebreak))
            .collect();
        let mut rank = 1;
        for tied in rows.chunk_by_mut(|a, b| a.points == b.points) {
            self.break_ties(tied, &criteria, &mut rank);
        }
        rows
    }

    fn row(&mut self, name: &str) -> &mut Row {
        self.rows.entry(name.to_owned()).or_insert_with(|| Row {
            name: name.to_owned(),
            ..Row::default()
        })
    }

    fn break_ties(&self, tied: &mut [Row], criteria: &[Criterion], rank: &mut usize) {
        let Some((&criterion, later)) = criteria.split_first().filter(|_| tied.len() > 1) else {
            for row in &mut *tied {
                row.rank = *rank;
            }
            *rank += tied.len();
            return;
        };
        let values = tied.iter().map(|row| match criterion {
            Criterion::Playoff(number) => {
                let played = self.playoffs[&number]
                    .rows
                    .get(&row.name)
                    .map(|row| row.points);
                played.or_else(|| self.withdrawn.contains(&row.name).then(Points::default))
            }
            Criterion::Tiebreak(tiebreak) => Some(self.value(tiebreak, row, tied)),
        });
        // A play-off separates only players who all took part in it, or have withdrawn.
        let Some(values) = values.collect::<Option<Vec<_>>>() else {
            return self.break_ties(tied, later, rank);
        };
        for (row, value) in tied.iter_mut().zip(values) {
            row.tiebreaks.push((criterion, value));
        }
        let value = |row: &Row| row.tiebreaks.last().map(|&(_, value)| value);
        tied.sort_by_key(|row| Reverse(value(row)));
        for still_tied in tied.chunk_by_mut(|a, b| value(a) == value(b)) {
            self.break_ties(still_tied, later, rank);
        }
    }

    fn value(&self, tiebreak: Tiebreak, row: &Row, tied: &[Row]) -> Points {
        match tiebreak {
            Tiebreak::HeadToHead => tied
                .iter()
                .filter_map(|other| row.against.get(&other.name))
                .copied()
                .sum(),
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
