//! A choice of games.

use std::collections::BTreeSet;

use banqi_formats::{PLAYOFF_TAG, Record, normal_name};
use banqi_rules::{GameId, GameResult, Reason, Seat};
use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

/// How a game ended for one of its players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlayerOutcome {
    Won,
    Drawn,
    Lost,
}

impl PlayerOutcome {
    /// The results that give this outcome to the player in `seat`.
    pub const fn results(self, seat: Seat) -> &'static [GameResult] {
        match (self, seat) {
            (Self::Won, Seat::First) => &[GameResult::FirstWins],
            (Self::Won, Seat::Second) => &[GameResult::SecondWins],
            (Self::Drawn, _) => &[GameResult::Draw],
            (Self::Lost, Seat::First) => &[GameResult::SecondWins, GameResult::BothLose],
            (Self::Lost, Seat::Second) => &[GameResult::FirstWins, GameResult::BothLose],
        }
    }
}

/// A part of a tournament that is counted by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Main,
    Playoff,
}

/// Which games are wanted. A game must meet every condition that is set, so the default takes all.
///
/// The command line and the web only parse into this type, and the store turns it into SQL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GameQuery {
    /// The game is of one of these tournaments.
    pub tournaments: Vec<String>,
    /// Each of these has a seat of its own in the game. No game matches more than two.
    pub players: Vec<String>,
    /// The seat of the first of `players`. Without a player it has no effect.
    pub seat: Option<Seat>,
    /// How the game ended for the first of `players`. Without a player it has no effect.
    pub outcome: Option<PlayerOutcome>,
    pub stage: Option<Stage>,
    /// The game has one of these ids.
    pub ids: Vec<GameId>,
    /// The game's id is lower than this.
    pub before: Option<GameId>,
    pub result: Option<GameResult>,
    pub reason: Option<Reason>,
    /// The game started at this time or later.
    pub since: Option<Timestamp>,
    /// The game started at this time or earlier.
    pub until: Option<Timestamp>,
}

impl GameQuery {
    /// Returns whether the game is wanted. `id` stands in for the record's own, which may be missing.
    pub fn matches(&self, id: GameId, record: &Record) -> bool {
        self.matches_tournament(record)
            && self.matches_players(record)
            && self.matches_start(record)
            && self.stage.is_none_or(|stage| stage == stage_of(record))
            && (record.counts() || !self.keeps_only_games_that_count())
            && (self.ids.is_empty() || self.ids.contains(&id))
            && self.before.is_none_or(|before| id < before)
            && self.result.is_none_or(|result| record.result == result)
            && (self.reason.is_none() || record.reason == self.reason)
    }

    /// Returns whether this query may keep only part of a tournament's games, which is so if it has
    /// any condition but the tournament.
    pub fn keeps_part_of_a_tournament(&self) -> bool {
        let whole_tournaments = Self {
            tournaments: self.tournaments.clone(),
            ..Self::default()
        };
        *self != whole_tournaments
    }

    /// Returns whether superseded games and those without a result are left out. They have no
    /// outcome, and are in the count of no stage.
    pub const fn keeps_only_games_that_count(&self) -> bool {
        self.stage.is_some() || (self.outcome.is_some() && !self.players.is_empty())
    }

    /// Returns the seats that the first of `players` may have.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        let wanted = self.seat;
        Seat::ALL
            .into_iter()
            .filter(move |&seat| wanted.is_none_or(|wanted| seat == wanted))
    }

    fn matches_tournament(&self, record: &Record) -> bool {
        let is_listed = |name: &String| self.tournaments.iter().any(|listed| is_same(listed, name));
        self.tournaments.is_empty() || record.tournament.as_ref().is_some_and(is_listed)
    }

    fn matches_players(&self, record: &Record) -> bool {
        let sits = |name: &String, seat: Seat| {
            let player = record.players[seat].as_ref();
            player.is_some_and(|player| is_same(player, name))
        };
        let has_outcome = |&seat: &Seat| {
            let results = self.outcome.map(|outcome| outcome.results(seat));
            results.is_none_or(|results| results.contains(&record.result))
        };
        let mut seats = self.seats().filter(has_outcome);
        match &self.players[..] {
            [] => true,
            [player] => seats.any(|seat| sits(player, seat)),
            [player, opponent] => seats.any(|seat| sits(player, seat) && sits(opponent, !seat)),
            _ => false,
        }
    }

    /// Compares whole milliseconds, as the database does.
    fn matches_start(&self, record: &Record) -> bool {
        let Some(started) = record.started.map(Timestamp::as_millisecond) else {
            return self.since.is_none() && self.until.is_none();
        };
        self.since
            .is_none_or(|since| started >= since.as_millisecond())
            && self
                .until
                .is_none_or(|until| started <= until.as_millisecond())
    }
}

fn stage_of(record: &Record) -> Stage {
    if record.tags.contains_key(PLAYOFF_TAG) {
        Stage::Playoff
    } else {
        Stage::Main
    }
}

/// `name` as it is, composed and decomposed, each once. A database may hold any of them.
pub fn unicode_forms(name: &str) -> BTreeSet<String> {
    [name.into(), normal_name(name).into(), name.nfd().collect()].into()
}

/// Whether two names differ at most in their Unicode form.
fn is_same(one: &str, other: &str) -> bool {
    normal_name(one) == normal_name(other)
}
