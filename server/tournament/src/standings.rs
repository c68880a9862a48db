//! The table of a tournament, or of any games, with its ratings and medals.

use std::collections::{BTreeMap, BTreeSet};

use banqi_formats::Record;
use banqi_ratings::{Rating, Ratings, Sweep};
use banqi_rules::{BySeat, GameResult};

use crate::definition::{Definition, Entrant, Profile};
use crate::formats;
use crate::row::{Medal, Row};
use crate::schedule::ScheduledGame;
use crate::scoreboard::{CountedGame, Scoreboard};
use crate::state::StoredTournament;
use crate::terms::Tiebreak;
use crate::time_text::format_clock;

/// The tag that gives the number of a game's play-off.
pub const PLAYOFF_TAG: &str = "Playoff";
/// The tag that names who scored the bye in a game's round, so that records alone give the table.
pub const BYE_TAG: &str = "Bye";

/// Which games a table is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Some of one tournament's games. Byes and medals belong to the whole, and are left out.
    Part,
    /// The games of several tournaments. A game of a play-off counts like any other.
    Combined,
}

#[derive(Clone, Debug)]
pub struct Standings {
    pub name: Option<String>,
    /// The number of games that have been counted.
    pub games: usize,
    pub is_finished: bool,
    /// It is `None` for records that were not played here.
    definition: Option<Definition>,
    extent: Extent,
    scoreboard: Scoreboard,
    ratings: Ratings,
    /// Each different setting that the records were played under.
    conditions: BTreeSet<String>,
}

impl Standings {
    /// An empty table for records of one tournament, of which nothing else is known.
    pub fn for_records(name: Option<String>) -> Self {
        Self {
            name,
            games: 0,
            is_finished: true,
            definition: None,
            extent: Extent::Whole,
            scoreboard: Scoreboard::default(),
            ratings: Ratings::default(),
            conditions: BTreeSet::new(),
        }
    }

    /// An empty table for records of several tournaments.
    pub fn combined() -> Self {
        Self {
            extent: Extent::Combined,
            ..Self::for_records(None)
        }
    }

    /// The table of a tournament that was played here, before any of its records is added.
    pub fn for_tournament(tournament: &StoredTournament) -> Self {
        Self {
            is_finished: tournament.state.is_finished,
            definition: Some(tournament.definition.clone()),
            scoreboard: Scoreboard::of_entrants(tournament),
            ..Self::for_records(Some(tournament.definition.name.clone()))
        }
    }

    /// The table of a tournament that was played here, from the results in its schedule.
    pub fn of_schedule<'a>(
        tournament: &StoredTournament,
        games: impl IntoIterator<Item = &'a ScheduledGame>,
    ) -> Self {
        let mut standings = Self::for_tournament(tournament);
        for game in games {
            if let Some(game) = CountedGame::of(tournament, game) {
                standings.count(game);
            }
        }
        standings
    }

    /// Makes an empty table one for only some of its tournament's games. It will have no byes and
    /// no medals, and a row only for a player who has one of those games.
    #[must_use]
    pub fn for_part(self) -> Self {
        Self {
            extent: Extent::Part,
            scoreboard: Scoreboard::default(),
            ..self
        }
    }

    pub fn is_part(&self) -> bool {
        self.extent == Extent::Part
    }

    /// Counts a record, unless it is superseded or has no result.
    pub fn add_record(&mut self, record: &Record) {
        let is_open = record.result == GameResult::Unfinished && record.reason.is_none();
        self.is_finished &= !is_open;
        if !record.counts() {
            return;
        }

        let playoff = record.tags.get(PLAYOFF_TAG);
        let playoff_number = playoff
            .filter(|_| self.extent != Extent::Combined)
            .and_then(|number| number.parse().ok());
        self.count(CountedGame {
            players: BySeat::from_fn(|seat| record.players[seat].as_deref().unwrap_or("?")),
            result: record.result,
            reason: record.reason,
            playoff: playoff_number.unwrap_or(0),
        });

        if self.extent == Extent::Whole
            && let Some((round, name)) = record.round.zip(record.tags.get(BYE_TAG))
        {
            self.scoreboard.add_bye(round, name);
        }
        if playoff.is_none() {
            self.conditions.extend(conditions_of(record));
        }
    }

    /// The rows, best first.
    pub fn rows(&self) -> Vec<Row> {
        let Some(definition) = &self.definition else {
            return self.scoreboard.ranked(&Tiebreak::ALL);
        };
        let mut rows = self.scoreboard.ranked(&definition.terms.tiebreaks);
        if self.is_part() {
            for row in &mut rows {
                row.is_withdrawn = self.entrant(&row.name).is_some_and(|own| own.is_withdrawn);
            }
        } else if self.is_finished && formats::rules_of(definition.terms.format).awards_medals() {
            award_medals(&mut rows);
        }
        rows
    }

    pub fn ratings(&self) -> BTreeMap<String, Rating> {
        self.ratings.fit()
    }

    /// The players who have no rating since they won, or lost, every game with those who have one.
    pub fn sweeps(&self) -> BTreeMap<String, Sweep> {
        self.ratings.sweeps()
    }

    /// Each different setting that the added records were played under, in words.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().map(String::as_str)
    }

    /// A player's entry in the list of participants. It is empty for records from elsewhere.
    pub fn profile(&self, name: &str) -> Profile {
        self.entrant(name)
            .map(|entrant| entrant.profile.clone())
            .unwrap_or_default()
    }

    fn entrant(&self, name: &str) -> Option<&Entrant> {
        self.definition.as_ref()?.entrant(name)
    }

    fn count(&mut self, game: CountedGame) {
        self.scoreboard.add(game);
        self.ratings.add(game.players, game.result, game.reason);
        self.games += 1;
    }
}

/// Medals go to the best three of those who have played and have not withdrawn. Players who share
/// a rank share its medal, and the next medal is then not given.
fn award_medals(rows: &mut [Row]) {
    let mut eligible: Vec<_> = rows
        .iter_mut()
        .filter(|row| row.has_played && !row.is_withdrawn)
        .collect();
    let mut ahead = 0;
    for level in eligible.chunk_by_mut(|a, b| a.rank == b.rank) {
        for row in &mut *level {
            row.medal = Medal::ALL.get(ahead).copied();
        }
        ahead += level.len();
    }
}

fn conditions_of(record: &Record) -> Option<String> {
    let clock = record.time_control.map(format_clock);
    let conditions = [
        clock.map(|clock| format!("clock {clock}")),
        record
            .no_progress
            .map(|limit| format!("no_progress {limit}")),
        record
            .repetition
            .map(|rule| format!("repetition by {rule}")),
    ];
    let known: Vec<_> = conditions.into_iter().flatten().collect();
    (!known.is_empty()).then(|| known.join(", "))
}
