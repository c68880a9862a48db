//! A tournament as the public may see it. It holds nothing secret.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, GameResult, Reason};
use banqi_tournament::{
    Bye, GameState, Row, ScheduledGame, Score, Standings, StoredTournament, TagError, Terms,
    expected_games,
};

use crate::test_course::TestCourse;

pub(crate) struct TournamentView {
    /// It is `None` for imported games that name no tournament.
    pub(crate) name: Option<String>,
    /// It is `None` for a tournament that was imported.
    pub(crate) terms: Option<Terms>,
    pub(crate) is_finished: bool,
    pub(crate) is_cancelled: bool,
    pub(crate) standings: Standings,
    pub(crate) rows: Vec<Row>,
    /// The games that are not superseded, round by round, with the play-offs last.
    pub(crate) fixtures: Vec<Fixture>,
    /// It includes the games of rounds that are yet to be paired.
    pub(crate) expected_games: usize,
    pub(crate) byes: Vec<Bye>,
    pub(crate) test: Option<TestCourse>,
    players: Vec<String>,
}

/// A game of the schedule.
pub(crate) struct Fixture {
    pub(crate) id: GameId,
    pub(crate) round: Option<u32>,
    /// The play-off that it belongs to, or 0 for a game of the tournament itself.
    pub(crate) playoff: u32,
    pub(crate) state: FixtureState,
    /// Their places in the view's players.
    players: BySeat<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FixtureState {
    Waiting,
    Open,
    Ended(GameResult, Option<Reason>),
}

impl TournamentView {
    /// Works out the table and its ratings, which is slow in a large field.
    pub(crate) fn of_schedule(tournament: &StoredTournament, games: &[ScheduledGame]) -> Self {
        let definition = &tournament.definition;
        let fixture = |game: &ScheduledGame| Fixture {
            id: game.id,
            round: Some(game.round),
            playoff: game.playoff,
            players: game.players.map(|player| player.0),
            state: match game.state {
                GameState::Waiting => FixtureState::Waiting,
                GameState::Open => FixtureState::Open,
                GameState::Ended(end) => FixtureState::Ended(end.result, Some(end.reason)),
            },
        };
        let mut fixtures: Vec<_> = games.iter().map(fixture).collect();
        fixtures.sort_by_key(|fixture| fixture.playoff);

        let standings = Standings::of_schedule(tournament, games);
        // The standings keep them, so that no page has to work them out.
        standings.ratings();
        Self {
            name: Some(definition.name.clone()),
            terms: Some(definition.terms.clone()),
            is_finished: tournament.state.is_finished,
            is_cancelled: tournament.state.is_cancelled,
            rows: standings.rows(),
            standings,
            fixtures,
            expected_games: expected_games(tournament, games),
            byes: tournament.state.byes.iter().cloned().collect(),
            test: TestCourse::of(definition, games),
            players: definition
                .entrants
                .iter()
                .map(|entrant| entrant.name.clone())
                .collect(),
        }
    }

    pub(crate) fn players_of(&self, fixture: &Fixture) -> BySeat<&str> {
        fixture.players.map(|player| self.players[player].as_str())
    }
}

/// A hash of all that [`TournamentView::of_schedule`] shows. It takes in no secret and no token.
pub(crate) fn digest(tournament: &StoredTournament, games: &[ScheduledGame]) -> u64 {
    let definition = &tournament.definition;
    let mut hasher = DefaultHasher::new();
    let entrants: Vec<_> = definition
        .entrants
        .iter()
        .map(|entrant| {
            (
                &entrant.name,
                &entrant.profile,
                entrant.is_withdrawn,
                entrant.is_baseline,
            )
        })
        .collect();
    let facts = serde_json::to_vec(&(entrants, &tournament.state, definition.terms.cycles));
    facts.unwrap_or_default().hash(&mut hasher);
    for game in games {
        (game.id, game.round, game.playoff, game.players, game.state).hash(&mut hasher);
    }
    hasher.finish()
}

/// The view of a tournament of which only its records tell, while they are being read.
pub(crate) struct ImportedTournament {
    standings: Standings,
    fixtures: Vec<Fixture>,
    places: HashMap<String, usize>,
    players: Vec<String>,
}

impl ImportedTournament {
    pub(crate) fn new(name: Option<String>) -> Self {
        Self {
            standings: Standings::for_records(name),
            fixtures: Vec::new(),
            places: HashMap::new(),
            players: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, id: GameId, record: &Record) -> Result<(), TagError> {
        self.standings.read_tags(record)?;
        if record.superseded_by.is_some() {
            return Ok(());
        }

        let score = Score::of(record);
        self.standings.add(&score, record.round);
        let players = score.players.map(|name| {
            *self.places.entry(name).or_insert_with_key(|name| {
                self.players.push(name.clone());
                self.players.len() - 1
            })
        });
        self.fixtures.push(Fixture {
            id,
            round: record.round,
            playoff: score.playoff,
            players,
            state: match record.result {
                GameResult::Unfinished => FixtureState::Open,
                result => FixtureState::Ended(result, record.reason),
            },
        });
        Ok(())
    }

    pub(crate) fn into_view(mut self) -> TournamentView {
        self.fixtures
            .sort_by_key(|fixture| (fixture.playoff, fixture.round));
        let rows = self.standings.rows();
        let mut byes = Vec::new();
        for row in &rows {
            byes.extend(
                row.byes
                    .iter()
                    .map(|&round| Bye::from((round, row.name.clone()))),
            );
        }

        TournamentView {
            name: self.standings.name.clone(),
            terms: None,
            is_cancelled: false,
            is_finished: self.standings.is_finished(),
            expected_games: self
                .standings
                .games_expected()
                .unwrap_or(self.fixtures.len()),
            standings: self.standings,
            rows,
            fixtures: self.fixtures,
            byes,
            test: None,
            players: self.players,
        }
    }
}
