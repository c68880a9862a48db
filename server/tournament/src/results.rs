//! A tournament's results, gathered from its records.

use std::collections::{BTreeMap, BTreeSet};

use banqi_formats::Record;
use banqi_ratings::{Rating, Ratings};
use banqi_rules::GameResult;

use crate::course::Course;
use crate::definition::{Definition, Entrant, Format};
use crate::standings::{PLAYOFF_TAG, Row, Scoreboard, Tiebreak};
use crate::time_text::format_clock;

#[derive(Clone, Debug)]
pub struct Results {
    pub name: Option<String>,
    pub games: usize,
    pub is_finished: bool,
    /// `None` for records that were not played here.
    definition: Option<Definition>,
    /// Whether the games are of several tournaments, whose byes and play-offs mean nothing here.
    is_combined: bool,
    scoreboard: Scoreboard,
    ratings: Ratings,
    /// Each different setting that the games were played under.
    conditions: BTreeSet<String>,
}

impl Results {
    pub fn of_records(name: Option<String>) -> Self {
        Self {
            name,
            games: 0,
            is_finished: true,
            definition: None,
            is_combined: false,
            scoreboard: Scoreboard::default(),
            ratings: Ratings::default(),
            conditions: BTreeSet::new(),
        }
    }

    pub fn combined() -> Self {
        Self {
            is_combined: true,
            ..Self::of_records(None)
        }
    }

    pub fn of_hosted(definition: &Definition, course: &Course) -> Self {
        Self {
            is_finished: course.is_finished,
            definition: Some(definition.clone()),
            scoreboard: Scoreboard::of(definition, course),
            ..Self::of_records(Some(definition.name.clone()))
        }
    }

    pub fn add(&mut self, record: &Record) {
        self.is_finished &= record.result != GameResult::Unfinished || record.reason.is_some();
        if !record.counts() {
            return;
        }
        if self.is_combined {
            self.scoreboard
                .add(crate::standings::players(record), record.result);
        } else {
            self.scoreboard.add_record(record);
        }
        let players = crate::standings::players(record);
        self.ratings.add(players, record.result, record.reason);
        self.games += 1;
        if record.tags.contains_key(PLAYOFF_TAG) {
            return;
        }
        let conditions = [
            record
                .time_control
                .map(|clock| format!("clock {}", format_clock(clock))),
            record
                .no_progress
                .map(|limit| format!("no_progress {limit}")),
            record
                .repetition
                .map(|rule| format!("repetition by {rule}")),
        ];
        self.conditions.insert(
            conditions
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
        );
    }

    pub fn rows(&self) -> Vec<Row> {
        let chosen = self
            .definition
            .as_ref()
            .map(|definition| &definition.terms.tiebreaks[..]);
        self.scoreboard.ranked(chosen.unwrap_or(&Tiebreak::ALL))
    }

    pub fn ratings(&self) -> BTreeMap<String, Rating> {
        self.ratings.fit()
    }

    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.conditions
            .iter()
            .map(String::as_str)
            .filter(|text| !text.is_empty())
    }

    pub fn entrant(&self, name: &str) -> Option<&Entrant> {
        self.definition.as_ref()?.entrant(name)
    }

    /// The first three ranks of a finished round-robin or Swiss have one, unless they withdrew.
    pub fn medal(&self, row: &Row) -> Option<&'static str> {
        let format = self
            .definition
            .as_ref()
            .filter(|_| self.is_finished)?
            .terms
            .format;
        let is_contest = matches!(format, Format::DoubleRoundRobin | Format::Swiss { .. });
        let is_eligible = is_contest && !self.entrant(&row.name)?.is_withdrawn;
        ["gold", "silver", "bronze"]
            .get(row.rank - 1)
            .copied()
            .filter(|_| is_eligible)
    }
}
