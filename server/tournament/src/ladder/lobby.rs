//! What each player has asked for, and how its last games went. None of it outlasts a restart.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};
use std::time::{Duration, Instant};

use crate::definition::PlayerId;

/// Meeting any of this many last opponents again is avoided.
const RECENT_GAMES: usize = 4;
/// A player waits about as long for a fitting opponent as its last game took, within these bounds.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);
const MOST_PATIENCE: Duration = Duration::from_mins(2);
/// A visitor who has been given a seat logs in within this time.
const RESERVATION: Duration = Duration::from_secs(10);

/// What a player asks of a ladder when it logs in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wishes {
    /// The only player that it is to meet.
    pub opponent: Option<String>,
    /// How many more games it wants, those that are open included.
    pub games: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Attendee {
    pub(super) opponent: Option<String>,
    /// How many more of its games may start.
    pub(super) games_left: Option<usize>,
    /// For how many games in a row it has not got ready.
    pub(super) failures: u32,
    /// When it logged in, or when one of its games last started or ended.
    pub(super) waiting_since: Instant,
    pub(super) patience: Duration,
    pub(super) recent_opponents: VecDeque<PlayerId>,
    /// When it last logged out.
    pub(super) last_seen: Instant,
    reserved_until: Option<Instant>,
}

impl Attendee {
    pub(super) fn arrive(&mut self, wishes: &Wishes, open_games: usize, now: Instant) {
        self.opponent.clone_from(&wishes.opponent);
        self.games_left = wishes.games.map(|games| games.saturating_sub(open_games));
        self.failures = 0;
        self.waiting_since = now;
        self.reserved_until = None;
    }

    pub(super) fn reserve(&mut self, now: Instant) {
        self.reserved_until = Some(now + RESERVATION);
    }

    pub(super) fn is_reserved(&self, now: Instant) -> bool {
        self.reserved_until.is_some_and(|end| now < end)
    }

    pub(super) fn start_game(&mut self, opponent: PlayerId, now: Instant) {
        self.games_left = self.games_left.map(|games| games.saturating_sub(1));
        self.waiting_since = now;
        self.recent_opponents.push_front(opponent);
        self.recent_opponents.truncate(RECENT_GAMES);
    }

    pub(super) fn end_game(&mut self, now: Instant) {
        self.patience = self.waited(now).clamp(LEAST_PATIENCE, MOST_PATIENCE);
        self.waiting_since = now;
    }

    pub(super) fn waited(&self, now: Instant) -> Duration {
        now.saturating_duration_since(self.waiting_since)
    }
}

/// An entry for each player, whether it is there or not.
#[derive(Debug, Default)]
pub(super) struct Lobby(Vec<Attendee>);

impl Lobby {
    pub(super) fn grow_to(&mut self, players: usize, now: Instant) {
        let absent = Attendee {
            opponent: None,
            games_left: None,
            failures: 0,
            waiting_since: now,
            patience: LEAST_PATIENCE,
            recent_opponents: VecDeque::new(),
            last_seen: now,
            reserved_until: None,
        };
        self.0.resize(players, absent);
    }
}

impl Index<PlayerId> for Lobby {
    type Output = Attendee;

    fn index(&self, player: PlayerId) -> &Attendee {
        &self.0[player.0]
    }
}

impl IndexMut<PlayerId> for Lobby {
    fn index_mut(&mut self, player: PlayerId) -> &mut Attendee {
        &mut self.0[player.0]
    }
}
