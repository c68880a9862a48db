//! The games of a large round-robin that are not scheduled yet.
//!
//! Storing a million games would take minutes, and holding them hundreds of megabytes. So such a
//! tournament schedules a few rounds at a time, and forgets the games that have ended.

use std::collections::VecDeque;

use banqi_rules::BySeat;
use serde::{Deserialize, Serialize};

use crate::definition::{Definition, PlayerId};
use crate::formats::{Pairing, berger_round, planned_games, rounds_to_meet_all, there_and_back};
use crate::terms::{Deals, Format};
use crate::view::View;

/// A round-robin with more games than this has a backlog.
pub const LARGEST_SCHEDULE: usize = 100_000;
/// The largest schedule has room for this many batches.
const BATCHES_IN_A_SCHEDULE: usize = 25;
/// The games of absent players may pile up to this many batches, before play waits for them.
const MOST_BATCHES_WAITING: usize = 12;

/// It is stored as JSON, with the tournament's state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Backlog {
    /// About this many games are scheduled at a time.
    batch_size: usize,
    legs: VecDeque<Leg>,
}

/// Some cycles among one field. Raising the cycles adds a leg, since the field may have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Leg {
    players: Vec<usize>,
    /// Each of these rounds stands for itself and its return round.
    rounds: usize,
    rounds_scheduled: usize,
}

impl Leg {
    fn rounds_left(&self) -> impl Iterator<Item = Vec<BySeat<PlayerId>>> {
        let players: Vec<_> = self.players.iter().copied().map(PlayerId).collect();
        (self.rounds_scheduled..self.rounds).map(move |round| berger_round(&players, round))
    }

    const fn games_a_round(&self) -> usize {
        self.players.len() / 2 * 2
    }
}

impl Backlog {
    /// An empty backlog, if this is a round-robin of more than `largest_schedule` games. One with
    /// shared deals has none, since a deal must stay secret until its whole cycle has been played.
    pub(crate) fn if_large(definition: &Definition, largest_schedule: usize) -> Option<Self> {
        let terms = &definition.terms;
        let is_large = terms.format == Format::DoubleRoundRobin
            && terms.deals != Deals::Shared
            && planned_games(definition) > largest_schedule;
        is_large.then(|| Self {
            batch_size: largest_schedule.div_ceil(BATCHES_IN_A_SCHEDULE),
            legs: VecDeque::new(),
        })
    }

    pub(crate) const fn batch_size(&self) -> usize {
        self.batch_size
    }

    pub(crate) fn clear(&mut self) {
        self.legs.clear();
    }

    /// Adds the games that the active players of `definition` play in its cycles.
    pub(crate) fn add(&mut self, definition: &Definition) {
        let players: Vec<_> = definition.active_players().map(|player| player.0).collect();
        let rounds = rounds_to_meet_all(players.len()) * definition.terms.cycles as usize;
        if rounds > 0 {
            self.legs.push_back(Leg {
                players,
                rounds,
                rounds_scheduled: 0,
            });
        }
    }

    pub(crate) fn games(&self) -> usize {
        let games = |leg: &Leg| (leg.rounds - leg.rounds_scheduled) * leg.games_a_round();
        self.legs.iter().map(games).sum()
    }

    /// The players of each pair of games.
    pub(crate) fn meetings(&self) -> impl Iterator<Item = BySeat<PlayerId>> {
        self.legs.iter().flat_map(Leg::rounds_left).flatten()
    }

    /// Takes the next rounds, followed by their return rounds, so that a pair's deal is never
    /// revealed before both its games are scheduled.
    pub(crate) fn take_batch(&mut self) -> Vec<Pairing> {
        let Some(leg) = self.legs.front_mut() else {
            return Vec::new();
        };
        // In an odd field, it takes two rounds until every player has a game.
        let wanted = (self.batch_size / leg.games_a_round()).max(2);
        let rounds: Vec<_> = leg.rounds_left().take(wanted).collect();
        leg.rounds_scheduled += rounds.len();
        self.legs
            .pop_front_if(|leg| leg.rounds_scheduled == leg.rounds);
        there_and_back(&rounds, 1)
    }

    /// Whether those who are there are running out of games.
    pub(crate) fn is_batch_due(&self, view: View) -> bool {
        let waiting = view.schedule.waiting().len();
        if self.legs.is_empty() || waiting >= MOST_BATCHES_WAITING * self.batch_size {
            return false;
        }
        if !view.stored.state.is_started {
            return waiting == 0;
        }
        waiting.saturating_sub(view.scheduler.games_awaiting_absentees()) < self.batch_size
    }
}
