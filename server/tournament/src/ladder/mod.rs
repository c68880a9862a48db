//! The formats that have no schedule and no end: the ladder, and people's casual games.
//!
//! Whoever is free is paired in the next round. A game is forgotten once it has been counted, so
//! that the memory does not grow with the games.

mod career;
mod field;
mod ledger;
mod lobby;
mod pairing;
mod ranking;
mod registration;
mod round;

use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_rules::{Outcome, Reason, Seat};

use self::career::Careers;
pub(crate) use self::career::is_rated;
pub use self::career::{Career, Milestone};
pub(crate) use self::field::Field;
pub use self::ledger::{Ledger, PastGame};
use self::lobby::Lobby;
pub use self::lobby::Wishes;
pub use self::ranking::{Placing, Ranking};
pub(crate) use self::registration::register;
pub use self::registration::{Applicant, OpenRegistration, Registration};
pub(crate) use self::round::advance;
use crate::definition::PlayerId;
use crate::info::TournamentInfo;
use crate::schedule::{Schedule, ScheduledGame};
use crate::state::StoredTournament;

/// Players who become free within this time are paired together, which gives each more choice.
const GATHERING: Duration = Duration::from_millis(100);
/// Waiting alone makes players less choosy, so there is a round this often even without news.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(crate) struct Ladder {
    field: Arc<Field>,
    ledger: Ledger,
    /// The careers with the games in the order of their ends. They are for pairing alone, which
    /// needs them at once and need not have them exactly.
    estimates: Careers,
    lobby: Lobby,
    /// It is `None` while nobody is there.
    next_round: Option<Instant>,
}

impl Ladder {
    pub(crate) fn new(stored: &StoredTournament, now: Instant) -> Self {
        let ledger = Ledger::new(stored);
        let mut ladder = Self {
            field: Arc::default(),
            estimates: ledger.careers(),
            lobby: Lobby::default(),
            next_round: None,
            ledger,
        };
        ladder.set_players(stored, now);
        ladder
    }

    pub(crate) const fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub(crate) fn ranking(&self) -> Ranking {
        Ranking::new(Arc::clone(&self.field), &self.ledger)
    }

    pub(crate) fn find_player(&self, name: &str) -> Option<PlayerId> {
        self.field.find(name)
    }

    pub(crate) const fn next_round(&self) -> Option<Instant> {
        self.next_round
    }

    pub(crate) fn set_players(&mut self, stored: &StoredTournament, now: Instant) {
        let info = TournamentInfo::of(stored);
        self.ledger.add_newcomers(&info.players);
        self.estimates.add_newcomers(&info.players);
        self.lobby.grow_to(info.players.len(), now);
        self.field = Arc::new(Field::new(info.players));
        self.call_round(now);
    }

    pub(crate) fn replace_ledger(&mut self, ledger: Ledger) {
        self.estimates = ledger.careers();
        self.ledger = ledger;
    }

    pub(crate) fn log_in(&mut self, player: PlayerId, wishes: &Wishes, open: usize, now: Instant) {
        self.lobby[player].arrive(wishes, open, now);
        self.call_round(now);
    }

    pub(crate) fn log_out(&mut self, player: PlayerId, now: Instant) {
        self.lobby[player].last_seen = now;
    }

    pub(crate) fn reserve_seat(&mut self, player: PlayerId, now: Instant) {
        self.lobby[player].reserve(now);
    }

    pub(crate) fn start_game(&mut self, game: &ScheduledGame, now: Instant) {
        for seat in Seat::ALL {
            self.lobby[game.players[seat]].start_game(game.players[!seat], now);
        }
    }

    /// Notes who has failed to get ready for a game that its referee has ended.
    pub(crate) fn note_readiness(
        &mut self,
        game: &ScheduledGame,
        outcome: Outcome,
        has_plies: bool,
    ) {
        let is_failure = !has_plies && matches!(outcome.reason, Reason::Forfeit | Reason::Crash);
        for seat in Seat::ALL {
            let has_failed = is_failure && outcome.result.winner() != Some(seat);
            let failures = &mut self.lobby[game.players[seat]].failures;
            *failures = if has_failed { *failures + 1 } else { 0 };
        }
    }

    /// Counts a game that has ended. `schedule` has those that have not.
    pub(crate) fn count(&mut self, game: PastGame, schedule: &Schedule, now: Instant) {
        self.ledger.add(game, schedule.first_place());
        self.estimates.count(&game);
        for seat in Seat::ALL {
            self.lobby[game.players[seat]].end_game(now);
        }
        self.call_round(now);
    }

    pub(crate) fn end_round(&mut self, is_anyone_there: bool, now: Instant) {
        self.next_round = is_anyone_there.then(|| now + LONGEST_GAP);
    }

    fn call_round(&mut self, now: Instant) {
        let soon = now + GATHERING;
        self.next_round = Some(self.next_round.map_or(soon, |due| due.min(soon)));
    }
}
