//! Who is connected, which game can start next, and who has stayed away for too long.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use banqi_rules::{BySeat, Seat};

use crate::definition::{Definition, PlayerId};
use crate::hosting::Concurrency;
use crate::schedule::{GameState, ScheduledGame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Absent { since: Instant },
    Connected { max_games: usize },
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Player {
    presence: Presence,
    is_local: bool,
    is_withdrawn: bool,
    /// Whether play has waited for it in vain, and does not wait again until it has connected.
    is_given_up: bool,
    games_open: usize,
    games_waiting: usize,
    /// The players against whom it has a game that is still to start.
    opponents: BTreeSet<PlayerId>,
}

impl Player {
    const fn has_room(&self) -> bool {
        matches!(self.presence, Presence::Connected { max_games } if self.games_open < max_games)
    }

    const fn is_free(&self) -> bool {
        self.has_room() && !self.is_withdrawn
    }
}

/// Two players, whichever of them moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Opponents(PlayerId, PlayerId);

impl Opponents {
    fn new(a: PlayerId, b: PlayerId) -> Self {
        Self(a.min(b), a.max(b))
    }

    fn of(players: BySeat<PlayerId>) -> Self {
        Self::new(players.first, players.second)
    }
}

/// An index over the games that are open or still to start, so that no event searches the schedule.
/// It names a game by its place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scheduler {
    players: Vec<Player>,
    withdrawn: BTreeSet<PlayerId>,
    /// The players who could start a game now. While play is in full swing, they are few.
    free: BTreeSet<PlayerId>,
    waiting: BTreeSet<(Opponents, usize)>,
    /// The earliest waiting game of every two players who are both free, and both remote.
    playable_remote: BTreeSet<usize>,
    /// The same for two players of whom at least one runs on the server's machine.
    playable_local: BTreeSet<usize>,
    running: Concurrency,
    /// Since when play has been waiting for players. It is `None` while a game runs, and in a
    /// tournament to which nobody has come yet.
    idle_since: Option<Instant>,
}

impl Scheduler {
    pub const fn is_idle(&self) -> bool {
        self.running.all == 0
    }

    pub fn is_connected(&self, player: PlayerId) -> bool {
        matches!(self.players[player.0].presence, Presence::Connected { .. })
    }

    /// Whether `player` is connected, and playing as many games as it can.
    pub fn is_busy(&self, player: PlayerId) -> bool {
        self.is_connected(player) && !self.players[player.0].has_room()
    }

    pub fn games_open(&self, player: PlayerId) -> usize {
        self.players[player.0].games_open
    }

    /// How many more games `player` may start.
    pub(crate) fn room(&self, player: PlayerId) -> usize {
        let player = &self.players[player.0];
        match player.presence {
            Presence::Connected { max_games } if player.is_free() => max_games - player.games_open,
            _ => 0,
        }
    }

    pub(crate) const fn running(&self) -> Concurrency {
        self.running
    }

    pub(crate) const fn idle_since(&self) -> Option<Instant> {
        self.idle_since
    }

    /// The earliest game whose players are both free, if `limit` allows another.
    pub(crate) fn next_game(&self, limit: Concurrency) -> Option<usize> {
        if self.running.all >= limit.all {
            return None;
        }
        let has_local_room = self.running.local < limit.local;
        let local = self.playable_local.first().filter(|_| has_local_room);
        let remote = self.playable_remote.first();
        local.into_iter().chain(remote).min().copied()
    }

    /// The absent players who still have games to start, and have not been withdrawn.
    pub(crate) fn awaited(&self) -> impl Iterator<Item = PlayerId> {
        (0..self.players.len()).map(PlayerId).filter(|&id| {
            let player = &self.players[id.0];
            !self.is_connected(id) && !player.is_withdrawn && !player.opponents.is_empty()
        })
    }

    /// How many waiting games the absent remote players have. One between two of them counts twice.
    /// A local player is absent only for the moment that it takes to log in.
    pub(crate) fn games_awaiting_absentees(&self) -> usize {
        let is_absent = |player: &&Player| {
            !player.is_local && matches!(player.presence, Presence::Absent { .. })
        };
        let absent = self.players.iter().filter(is_absent);
        absent.map(|player| player.games_waiting).sum()
    }

    pub(crate) fn withdrawn(&self) -> impl Iterator<Item = PlayerId> {
        self.withdrawn.iter().copied()
    }

    /// The players against whom `player` has a game that is still to start.
    pub(crate) fn opponents(&self, player: PlayerId) -> impl Iterator<Item = PlayerId> {
        self.players[player.0].opponents.iter().copied()
    }

    /// The games between two players that are still to start.
    pub(crate) fn waiting_between(&self, a: PlayerId, b: PlayerId) -> impl Iterator<Item = usize> {
        let opponents = Opponents::new(a, b);
        self.waiting
            .range((opponents, 0)..=(opponents, usize::MAX))
            .map(|&(_, place)| place)
    }

    /// When play will have waited `no_show` for `player`. It is `None` if the player is connected,
    /// or if play is not waiting.
    pub(crate) fn no_show_deadline(&self, player: PlayerId, no_show: Duration) -> Option<Instant> {
        let Presence::Absent { since } = self.players[player.0].presence else {
            return None;
        };
        let is_given_up = self.players[player.0].is_given_up;
        let wait = if is_given_up { Duration::ZERO } else { no_show };
        Some(self.idle_since?.max(since) + wait)
    }

    /// Takes over the definition's new players, who are absent, and its withdrawals.
    pub(crate) fn set_players(&mut self, definition: &Definition, now: Instant) {
        for entrant in definition.entrants.iter().skip(self.players.len()) {
            self.players.push(Player {
                presence: Presence::Absent { since: now },
                is_local: !entrant.kind.is_remote(),
                is_withdrawn: false,
                is_given_up: false,
                games_open: 0,
                games_waiting: 0,
                opponents: BTreeSet::new(),
            });
        }

        self.withdrawn.clear();
        for id in definition.players() {
            let is_withdrawn = definition[id].is_withdrawn;
            self.update(id, |player| player.is_withdrawn = is_withdrawn);
            if is_withdrawn {
                self.withdrawn.insert(id);
            }
        }
    }

    pub(crate) fn connect(&mut self, id: PlayerId, max_games: usize) {
        self.update(id, |player| {
            player.presence = Presence::Connected { max_games };
            player.is_given_up = false;
        });
    }

    pub(crate) fn disconnect(&mut self, id: PlayerId, now: Instant) {
        if self.is_connected(id) {
            self.update(id, |player| {
                player.presence = Presence::Absent { since: now };
            });
        }
    }

    pub(crate) fn give_up_on(&mut self, id: PlayerId) {
        self.players[id.0].is_given_up = true;
    }

    /// Lets `no_show` run from `now`, unless a game is being played.
    pub(crate) fn restart_wait(&mut self, now: Instant) {
        self.idle_since = self.is_idle().then_some(now);
    }

    /// Goes back to waiting without limit, as before anybody had come.
    pub(crate) const fn stop_waiting(&mut self) {
        self.idle_since = None;
    }

    pub(crate) fn add_game(&mut self, game: &ScheduledGame) {
        let opponents = Opponents::of(game.players);
        match game.state {
            GameState::Waiting => self.change_waiting(opponents, |waiting| {
                waiting.insert((opponents, game.place));
            }),
            GameState::Open => {
                self.running.all += 1;
                self.running.local += usize::from(self.is_local(opponents));
                for seat in Seat::ALL {
                    self.update(game.players[seat], |player| player.games_open += 1);
                }
                self.idle_since = None;
            }
            GameState::Ended(_) => {}
        }
    }

    /// Undoes [`Scheduler::add_game`]. If no game runs after that, `no_show` starts to run.
    pub(crate) fn remove_game(&mut self, game: &ScheduledGame, now: Instant) {
        let opponents = Opponents::of(game.players);
        match game.state {
            GameState::Waiting => self.change_waiting(opponents, |waiting| {
                waiting.remove(&(opponents, game.place));
            }),
            GameState::Open => {
                self.running.all -= 1;
                self.running.local -= usize::from(self.is_local(opponents));
                for seat in Seat::ALL {
                    self.update(game.players[seat], |player| player.games_open -= 1);
                }
                self.restart_wait(now);
            }
            GameState::Ended(_) => {}
        }
    }

    /// Changes the waiting games of two players, and brings the other indexes up to date.
    fn change_waiting(
        &mut self,
        opponents: Opponents,
        change: impl FnOnce(&mut BTreeSet<(Opponents, usize)>),
    ) {
        let Opponents(a, b) = opponents;
        self.set_playable(opponents, false);
        let before = self.waiting.len();
        change(&mut self.waiting);
        for player in [a, b] {
            let own = &mut self.players[player.0].games_waiting;
            *own = *own + self.waiting.len() - before;
        }
        self.set_playable(opponents, self.is_free(a) && self.is_free(b));

        let have_games = self.waiting_between(a, b).next().is_some();
        for (own, other) in [(a, b), (b, a)] {
            let known = &mut self.players[own.0].opponents;
            if have_games {
                known.insert(other);
            } else {
                known.remove(&other);
            }
        }
    }

    /// Changes one player. If that frees it or makes it busy, so it does to its next games.
    fn update(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) {
        let was_free = self.is_free(id);
        change(&mut self.players[id.0]);
        let is_free = self.is_free(id);
        if is_free == was_free {
            return;
        }

        if is_free {
            self.free.insert(id);
        } else {
            self.free.remove(&id);
        }
        let opponents = &self.players[id.0].opponents;
        let free_opponents: Vec<_> = opponents.intersection(&self.free).copied().collect();
        for opponent in free_opponents {
            self.set_playable(Opponents::new(id, opponent), is_free);
        }
    }

    /// Marks the earliest waiting game of two players.
    fn set_playable(&mut self, opponents: Opponents, is_playable: bool) {
        let Some(place) = self.waiting_between(opponents.0, opponents.1).next() else {
            return;
        };
        let playable = if self.is_local(opponents) {
            &mut self.playable_local
        } else {
            &mut self.playable_remote
        };
        if is_playable {
            playable.insert(place);
        } else {
            playable.remove(&place);
        }
    }

    fn is_free(&self, player: PlayerId) -> bool {
        self.players[player.0].is_free()
    }

    fn is_local(&self, Opponents(a, b): Opponents) -> bool {
        self.players[a.0].is_local || self.players[b.0].is_local
    }

    /// A copy in which all waiting began at `now`, as it does after a restart.
    #[cfg(test)]
    pub(crate) fn as_if_restarted(&self, now: Instant) -> Self {
        let mut copy = self.clone();
        copy.restart_wait(now);
        for player in &mut copy.players {
            player.is_given_up = false;
            if let Presence::Absent { since } = &mut player.presence {
                *since = now;
            }
        }
        copy
    }
}
