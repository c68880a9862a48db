//! A tournament's games, and how far each has come.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use banqi_rules::{BySeat, GameId, GameResult, Outcome, Reason, Seat, Secret};

use crate::cycles::Meetings;
use crate::definition::PlayerId;

/// How an open game ends when it is to be played anew, or its tournament is cancelled.
pub const ABORTED: Outcome = Outcome {
    result: GameResult::Unfinished,
    reason: Reason::Aborted,
};

/// A game of a schedule. It holds the secret, and so is for the server's eyes only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    pub id: GameId,
    /// Its position in the schedule. A game that is played again hands this on to its successor.
    pub place: usize,
    /// Rounds count from 1, and rise with the places.
    pub round: u32,
    /// See [`Cycles`](crate::Cycles).
    pub cycle: u32,
    /// The play-off that it belongs to, from 1, or 0 for a game of the tournament itself.
    pub playoff: u32,
    pub players: BySeat<PlayerId>,
    pub secret: Secret,
    pub state: GameState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameState {
    Waiting,
    Open,
    Ended(Outcome),
}

impl ScheduledGame {
    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        Seat::ALL
            .into_iter()
            .find(|&seat| self.players[seat] == player)
    }

    pub const fn outcome(&self) -> Option<Outcome> {
        match self.state {
            GameState::Ended(outcome) => Some(outcome),
            GameState::Waiting | GameState::Open => None,
        }
    }

    /// `in_use` has the secrets of the games that have not ended. A game that shares one stays, since
    /// a replay must know that the deal has been played. A play-off's game is no ordinary meeting.
    pub(crate) fn can_be_forgotten(&self, in_use: &HashSet<Secret>) -> bool {
        self.outcome().is_some() && self.playoff == 0 && !in_use.contains(&self.secret)
    }

    /// Whether the game has ended because the player in `seat` did not play it.
    pub(crate) fn is_forfeited_by(&self, seat: Seat) -> bool {
        self.outcome().is_some_and(|outcome| {
            outcome.reason == Reason::Forfeit && outcome.result.winner() != Some(seat)
        })
    }

    /// The players who are known to have come to this game. An adjudication shows nothing, since the
    /// organizer may set the result of a game that never started.
    fn attendees(&self) -> impl Iterator<Item = PlayerId> {
        let has_come = |seat| match self.state {
            GameState::Waiting => false,
            GameState::Open => true,
            GameState::Ended(outcome) => {
                outcome.reason != Reason::Adjudication && !self.is_forfeited_by(seat)
            }
        };
        Seat::ALL
            .into_iter()
            .filter(move |&seat| has_come(seat))
            .map(|seat| self.players[seat])
    }
}

/// One game for each place. Games that were superseded are not in it, nor are those of a ladder that
/// have ended. A large round-robin has only a count of most that have ended.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    /// They are boxed, since a map that is filled in order leaves its nodes half empty.
    games: BTreeMap<usize, Box<ScheduledGame>>,
    places: HashMap<GameId, usize>,
    waiting: BTreeSet<usize>,
    open: BTreeSet<usize>,
    /// How many games each player has come to. A player who has come to none has no entry.
    attendance: HashMap<PlayerId, usize>,
    forgotten: Forgotten,
}

/// What is still known of the games that a large round-robin has forgotten.
#[derive(Debug, Default, Eq)]
struct Forgotten {
    games: usize,
    meetings: Meetings,
    next_place: usize,
    last_round: u32,
}

/// The place and the round may be those of a game that has been recalled since, so they do not count.
impl PartialEq for Forgotten {
    fn eq(&self, other: &Self) -> bool {
        self.games == other.games && self.meetings == other.meetings
    }
}

impl Schedule {
    /// Every game, in the order of the schedule.
    pub fn games(&self) -> impl DoubleEndedIterator<Item = &ScheduledGame> + ExactSizeIterator {
        self.games.values().map(|game| &**game)
    }

    pub fn waiting(&self) -> impl DoubleEndedIterator<Item = &ScheduledGame> + ExactSizeIterator {
        self.waiting.iter().map(|&place| self.at(place))
    }

    pub fn open(&self) -> impl ExactSizeIterator<Item = &ScheduledGame> {
        self.open.iter().map(|&place| self.at(place))
    }

    pub(crate) fn games_ended(&self) -> usize {
        self.forgotten.games + self.ended_in_memory()
    }

    pub(crate) fn ended_in_memory(&self) -> usize {
        self.games.len() - self.games_left()
    }

    /// The number of games that are open or still to start.
    pub(crate) fn games_left(&self) -> usize {
        self.waiting.len() + self.open.len()
    }

    pub fn get(&self, id: GameId) -> Option<&ScheduledGame> {
        self.places.get(&id).map(|&place| self.at(place))
    }

    pub(crate) fn at(&self, place: usize) -> &ScheduledGame {
        &self.games[&place]
    }

    pub fn first_place(&self) -> Option<usize> {
        self.games.keys().next().copied()
    }

    pub fn has_place(&self, place: usize) -> bool {
        self.games.contains_key(&place)
    }

    /// The place after that of the last game.
    pub(crate) fn next_place(&self) -> usize {
        let after_last = self.games().next_back().map_or(0, |game| game.place + 1);
        after_last.max(self.forgotten.next_place)
    }

    /// The last round that has been scheduled, or 0 if there is none.
    pub(crate) fn last_round(&self) -> u32 {
        let of_last = self.games().next_back().map_or(0, |game| game.round);
        of_last.max(self.forgotten.last_round)
    }

    /// Whether `player` is known to have come to a game.
    pub(crate) fn has_attended(&self, player: PlayerId) -> bool {
        self.attendance.contains_key(&player)
    }

    /// Adds a game at a place that is free.
    pub(crate) fn insert(&mut self, game: ScheduledGame) {
        if game.state == GameState::Waiting {
            self.waiting.insert(game.place);
        } else if game.state == GameState::Open {
            self.open.insert(game.place);
        }
        self.count_attendees(&game);
        self.places.insert(game.id, game.place);
        self.games.insert(game.place, Box::new(game));
    }

    pub(crate) fn remove(&mut self, id: GameId) -> Option<ScheduledGame> {
        let place = self.places.remove(&id)?;
        let game = self.games.remove(&place)?;
        self.waiting.remove(&place);
        self.open.remove(&place);
        for player in game.attendees() {
            let others = self.attendance.remove(&player).unwrap_or(1) - 1;
            if others > 0 {
                self.attendance.insert(player, others);
            }
        }
        Some(*game)
    }

    /// Forgets the games that have ended.
    pub(crate) fn forget_ended(&mut self) {
        let unended = self.waiting().chain(self.open());
        let in_use: HashSet<_> = unended.map(|game| game.secret.clone()).collect();
        let is_past = |_: &usize, game: &mut Box<ScheduledGame>| game.can_be_forgotten(&in_use);
        for (_, game) in self.games.extract_if(.., is_past) {
            self.places.remove(&game.id);
            self.forgotten.add(&game);
        }
    }

    /// Adds a game, and forgets it at once.
    pub(crate) fn insert_forgotten(&mut self, game: &ScheduledGame) {
        self.count_attendees(game);
        self.forgotten.add(game);
    }

    /// Takes a game back into memory, unless it is there.
    pub(crate) fn recall(&mut self, game: ScheduledGame) {
        if !self.has_place(game.place) {
            self.forgotten.games -= 1;
            self.forgotten.meetings.remove(game.players);
            self.places.insert(game.id, game.place);
            self.games.insert(game.place, Box::new(game));
        }
    }

    /// How many forgotten games each two players have had in the same seats.
    pub(crate) fn forgotten_meetings(&self) -> impl Iterator<Item = (BySeat<PlayerId>, u32)> {
        self.forgotten.meetings.all()
    }

    pub(crate) fn forgotten_meetings_of(&self, players: BySeat<PlayerId>) -> u32 {
        self.forgotten.meetings.of(players)
    }

    fn count_attendees(&mut self, game: &ScheduledGame) {
        for player in game.attendees() {
            *self.attendance.entry(player).or_default() += 1;
        }
    }
}

impl Forgotten {
    fn add(&mut self, game: &ScheduledGame) {
        self.games += 1;
        self.meetings.add(game.players);
        self.next_place = self.next_place.max(game.place + 1);
        self.last_round = self.last_round.max(game.round);
    }
}
