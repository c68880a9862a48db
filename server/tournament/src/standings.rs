//! The table of a tournament, or of any games, with its ratings and medals.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use banqi_formats::Record;
use banqi_ratings::{Rating, Ratings, Sweep};
use banqi_rules::{BySeat, GameResult, Reason};

use crate::definition::{PlayerId, Profile};
use crate::info::{PlayerInfo, TagError, TournamentInfo, read_tiebreaks};
use crate::ladder::{Field, Ledger, PastGame, Placing, Ranking, is_rated};
use crate::row::{Medal, Row};
use crate::schedule::ScheduledGame;
use crate::score::Score;
use crate::scoreboard::{CountedGame, Scoreboard};
use crate::state::StoredTournament;
use crate::terms::Tiebreak;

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
    has_open_game: bool,
    /// It is `None` for records that do not carry it.
    info: Option<TournamentInfo>,
    /// Where each player is in `info`.
    places: HashMap<String, usize>,
    tiebreaks: Vec<Tiebreak>,
    extent: Extent,
    scoreboard: Scoreboard,
    ratings: Ratings,
    /// The fit is slow in a large field, so it is kept until another game is counted.
    fitted_ratings: OnceLock<BTreeMap<String, Rating>>,
    /// Each different setting that the records were played under.
    conditions: BTreeSet<String>,
    /// A ladder's ratings depend on the order of its games, so each is kept until the table is made.
    ladder_games: Vec<LadderGame>,
    /// The names in those games, each of which is kept once.
    ladder_names: BTreeSet<Arc<str>>,
}

#[derive(Clone, Debug)]
struct LadderGame {
    round: Option<u32>,
    players: BySeat<Arc<str>>,
    result: GameResult,
    reason: Option<Reason>,
}

impl Standings {
    /// An empty table for records of one tournament, of which nothing else is known.
    pub fn for_records(name: Option<String>) -> Self {
        Self {
            name,
            games: 0,
            has_open_game: false,
            info: None,
            places: HashMap::new(),
            tiebreaks: Tiebreak::ALL.into(),
            extent: Extent::Whole,
            scoreboard: Scoreboard::default(),
            ratings: Ratings::default(),
            fitted_ratings: OnceLock::new(),
            conditions: BTreeSet::new(),
            ladder_games: Vec::new(),
            ladder_names: BTreeSet::new(),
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
        let mut standings = Self::for_records(Some(tournament.definition.name.clone()));
        standings
            .tiebreaks
            .clone_from(&tournament.definition.terms.tiebreaks);
        standings.set_info(TournamentInfo::of(tournament));
        standings
    }

    /// The table of a tournament that was played here, from the results in its schedule.
    pub fn of_schedule<'a>(
        tournament: &StoredTournament,
        games: impl IntoIterator<Item = &'a ScheduledGame>,
    ) -> Self {
        let mut standings = Self::for_tournament(tournament);
        for game in games {
            standings.add_scheduled(tournament, game);
        }
        standings
    }

    pub fn add_scheduled(&mut self, tournament: &StoredTournament, game: &ScheduledGame) {
        if let Some(counted) = CountedGame::of(tournament, game) {
            self.count(counted, Some(game.round));
        }
    }

    /// Makes an empty table one for only some of its tournament's games. It will have no byes and
    /// no medals, and a row only for a player who has one of those games.
    #[must_use]
    pub fn for_part(self) -> Self {
        Self {
            extent: Extent::Part,
            ..self
        }
    }

    pub fn is_part(&self) -> bool {
        self.extent == Extent::Part
    }

    /// Whether this is the whole table of a ladder, which goes by ratings.
    pub fn is_ladder(&self) -> bool {
        self.extent == Extent::Whole && self.info.as_ref().is_some_and(|info| info.is_ladder)
    }

    /// Whether the tournament is over, and all its games have been counted.
    pub fn is_finished(&self) -> bool {
        match &self.info {
            Some(info) if info.games.is_some() => self.games_expected().is_none(),
            Some(info) => info.is_finished && !self.has_open_game,
            None => !self.has_open_game,
        }
    }

    /// How many games the finished tournament had, if another number has been counted.
    pub fn games_expected(&self) -> Option<usize> {
        let expected = self.info.as_ref()?.games?;
        (self.extent == Extent::Whole && expected != self.games).then_some(expected)
    }

    /// Takes over what any record, even a superseded one, says of its tournament: the tie-breaks,
    /// and the players if it is the latest to name them.
    pub fn read_tags(&mut self, record: &Record) -> Result<(), TagError> {
        if self.extent == Extent::Combined {
            return Ok(());
        }
        if let Some(tiebreaks) = read_tiebreaks(record)? {
            self.tiebreaks = tiebreaks;
        }

        let known_revision = self.info.as_ref().map(|known| known.revision);
        if let Some(info) = TournamentInfo::in_record(record)?
            && Some(info.revision) > known_revision
        {
            self.set_info(info);
        }
        Ok(())
    }

    /// Counts a record, unless it is superseded or has no result.
    pub fn add_record(&mut self, record: &Record) {
        if record.superseded_by.is_none() {
            self.add(&Score::of(record), record.round);
        }
    }

    /// Counts a game, unless it has no result.
    pub fn add(&mut self, score: &Score, round: Option<u32>) {
        if score.result == GameResult::Unfinished {
            self.has_open_game |= score.reason.is_none();
            return;
        }

        let is_combined = self.extent == Extent::Combined;
        let game = CountedGame {
            players: score.players.as_ref().map(String::as_str),
            result: score.result,
            reason: score.reason,
            playoff: if is_combined { 0 } else { score.playoff },
        };
        self.count(game, round);
        if self.extent == Extent::Whole
            && let Some(bye) = &score.bye
        {
            self.scoreboard.add_bye(bye.round, &bye.player);
        }
        self.conditions.extend(score.conditions.clone());
    }

    /// The rows, best first.
    pub fn rows(&self) -> Vec<Row> {
        let Some(info) = self.info.as_ref().filter(|_| !self.is_part()) else {
            let mut scoreboard = self.scoreboard.clone();
            for player in self.info.iter().flat_map(|info| &info.players) {
                scoreboard.set_baseline(&player.name, player.is_baseline);
            }
            let mut rows = scoreboard.ranked(&self.tiebreaks);
            for row in &mut rows {
                row.is_withdrawn = self.player(&row.name).is_some_and(|own| own.is_withdrawn);
            }
            return rows;
        };

        let mut scoreboard = self.scoreboard.clone();
        scoreboard.add_players(info);
        if info.is_ladder {
            let ranking = self.ranking(info);
            let with_details = |placing: Placing| scoreboard.with_details(placing.into());
            return ranking.placings().map(with_details).collect();
        }
        let mut rows = scoreboard.ranked(&self.tiebreaks);
        if info.awards_medals && self.is_finished() {
            award_medals(&mut rows);
        }
        rows
    }

    pub fn ratings(&self) -> &BTreeMap<String, Rating> {
        self.fitted_ratings.get_or_init(|| self.ratings.fit())
    }

    /// The players who have no rating since they won, or lost, every game with those who have one.
    pub fn sweeps(&self) -> BTreeMap<String, Sweep> {
        self.ratings.sweeps()
    }

    /// Each different setting that the added records were played under, in words.
    pub fn conditions(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().map(String::as_str)
    }

    /// A player's entry in the list of participants. It is empty if the records do not carry it.
    pub fn profile(&self, name: &str) -> Profile {
        self.player(name)
            .map(|player| player.profile.clone())
            .unwrap_or_default()
    }

    fn player(&self, name: &str) -> Option<&PlayerInfo> {
        self.info.as_ref()?.players.get(*self.places.get(name)?)
    }

    fn set_info(&mut self, info: TournamentInfo) {
        let names = info.players.iter().map(|player| player.name.clone());
        self.places = names.zip(0..).collect();
        self.info = Some(info);
    }

    /// Games of players whom `info` lacks are left out. Those were added after it was written.
    fn ranking(&self, info: &TournamentInfo) -> Ranking {
        let mut games: Vec<_> = self.ladder_games.iter().collect();
        games.sort_by_key(|game| game.round);

        let mut ledger = Ledger::of_players(&info.players);
        for (place, game) in games.into_iter().enumerate() {
            let found = game.players.as_ref().map(|name| self.places.get(&**name));
            if let (Some(&first), Some(&second)) = (found.first, found.second) {
                let past = PastGame {
                    place,
                    players: BySeat::new(first, second).map(PlayerId),
                    result: game.result,
                    reason: game.reason,
                };
                ledger.add(past, None);
            }
        }
        Ranking::new(Arc::new(Field::new(info.players.clone())), &ledger)
    }

    fn keep_for_ladder(&mut self, game: CountedGame, round: Option<u32>) {
        let players = game.players.map(|name| {
            let shared = self.ladder_names.get(name).cloned();
            let shared = shared.unwrap_or_else(|| name.into());
            self.ladder_names.insert(Arc::clone(&shared));
            shared
        });
        self.ladder_games.push(LadderGame {
            round,
            players,
            result: game.result,
            reason: game.reason,
        });
    }

    fn count(&mut self, game: CountedGame, round: Option<u32>) {
        self.games += 1;
        if self.is_ladder() {
            if !is_rated(game.result, game.reason) {
                return;
            }
            self.keep_for_ladder(game, round);
        }
        self.scoreboard.add(game);
        self.ratings.add(game.players, game.result, game.reason);
        self.fitted_ratings.take();
    }
}

/// Medals go to the best three of those who have played and have not withdrawn. Players who share
/// a rank share its medal, and the next medal is then not given.
fn award_medals(rows: &mut [Row]) {
    let mut eligible: Vec<_> = rows
        .iter_mut()
        .filter(|row| row.has_played && !row.is_withdrawn && !row.is_baseline)
        .collect();
    let mut ahead = 0;
    for level in eligible.chunk_by_mut(|a, b| a.rank == b.rank) {
        for row in &mut *level {
            row.medal = Medal::ALL.get(ahead).copied();
        }
        ahead += level.len();
    }
}
