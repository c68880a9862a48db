//! Counts games in the order in which they started, whatever the order of their ends. The records
//! have that order too, so a fresh count gives the same numbers.

use std::collections::BTreeMap;

use banqi_rules::{BySeat, GameResult, Reason};

use super::career::Careers;
use crate::definition::PlayerId;
use crate::info::{PlayerInfo, TournamentInfo};
use crate::schedule::ScheduledGame;
use crate::state::StoredTournament;

/// What a ladder needs to know of a game that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PastGame {
    pub place: usize,
    pub players: BySeat<PlayerId>,
    pub result: GameResult,
    pub reason: Option<Reason>,
}

impl PastGame {
    pub fn of(game: &ScheduledGame) -> Option<Self> {
        let outcome = game.outcome()?;
        Some(Self {
            place: game.place,
            players: game.players,
            result: outcome.result,
            reason: Some(outcome.reason),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The careers up to the oldest game that has not ended.
    settled: Careers,
    /// The games that have ended since that one started, by their places.
    pending: BTreeMap<usize, PastGame>,
    games_with_result: usize,
    next_place: usize,
}

impl Ledger {
    /// A ledger without games.
    pub fn new(tournament: &StoredTournament) -> Self {
        Self::of_players(&TournamentInfo::of(tournament).players)
    }

    pub(crate) fn of_players(players: &[PlayerInfo]) -> Self {
        let mut ledger = Self::default();
        ledger.add_newcomers(players);
        ledger
    }

    /// Counts a game. `first_unended` is the lowest place of a game that is yet to be added, if that
    /// may come before this one.
    pub fn add(&mut self, game: PastGame, first_unended: Option<usize>) {
        self.games_with_result += usize::from(game.result != GameResult::Unfinished);
        self.next_place = self.next_place.max(game.place + 1);
        self.pending.insert(game.place, game);

        while let Some(oldest) = self.pending.first_entry()
            && first_unended.is_none_or(|unended| *oldest.key() < unended)
        {
            self.settled.count(&oldest.remove());
        }
    }

    pub(crate) const fn games(&self) -> usize {
        self.games_with_result
    }

    /// The place after all that have been counted.
    pub(crate) const fn next_place(&self) -> usize {
        self.next_place
    }

    pub(super) fn add_newcomers(&mut self, players: &[PlayerInfo]) {
        self.settled.add_newcomers(players);
    }

    /// The careers after every game that has been added.
    pub(super) fn careers(&self) -> Careers {
        let mut careers = self.settled.clone();
        for game in self.pending.values() {
            careers.count(game);
        }
        careers
    }
}
