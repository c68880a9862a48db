//! Which game starts next, and who forfeits by staying away.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use banqi_rules::{BySeat, GameId, GameResult, Seat};

use crate::definition::PlayerId;

/// A game that is still to start. Fixtures sort in the order of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    /// Its place in the schedule.
    pub number: usize,
    pub id: GameId,
    pub players: BySeat<PlayerId>,
}

/// How many games may run at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Concurrency {
    pub all: usize,
    /// Of those with a player that runs on the server's machine.
    pub local: usize,
}

#[derive(Clone, Copy, Debug)]
enum Presence {
    Absent { since: Instant },
    Present { max_games: usize },
}

#[derive(Debug)]
struct Player {
    presence: Presence,
    is_local: bool,
    playing: usize,
    /// Those whom it has yet to play.
    opponents: BTreeSet<PlayerId>,
}

impl Player {
    const fn absent(is_local: bool, since: Instant) -> Self {
        Self {
            presence: Presence::Absent { since },
            is_local,
            playing: 0,
            opponents: BTreeSet::new(),
        }
    }

    const fn is_free(&self) -> bool {
        matches!(self.presence, Presence::Present { max_games } if self.playing < max_games)
    }

    fn is_awaited(&self) -> bool {
        !self.is_present() && !self.opponents.is_empty()
    }

    const fn is_present(&self) -> bool {
        matches!(self.presence, Presence::Present { .. })
    }
}

type Pair = (PlayerId, PlayerId);

fn pair(a: PlayerId, b: PlayerId) -> Pair {
    (a.min(b), a.max(b))
}

/// Starts each game as soon as both its players are free, earlier rounds first.
///
/// After any change, call [`Scheduler::start_next`] until it gives nothing, then
/// [`Scheduler::take_forfeits`], and both again at [`Scheduler::deadline`].
#[derive(Debug)]
pub struct Scheduler {
    players: Vec<Player>,
    queues: BTreeMap<Pair, VecDeque<Fixture>>,
    /// The next fixture of each pair that is free, so that a start never searches the schedule.
    playable_local: BTreeSet<Fixture>,
    playable_remote: BTreeSet<Fixture>,
    running: Concurrency,
    limit: Concurrency,
    no_show: Duration,
    has_begun: bool,
    /// Whether only [`Scheduler::begin`] starts play.
    is_held: bool,
    /// Since when no game has run. A tournament to which nobody has come yet is not idle.
    idle_since: Option<Instant>,
}

impl Scheduler {
    /// A scheduler for players who are all absent. `is_local` has an entry for each.
    pub fn new(
        is_local: impl IntoIterator<Item = bool>,
        limit: Concurrency,
        no_show: Duration,
        now: Instant,
    ) -> Self {
        Self {
            players: is_local
                .into_iter()
                .map(|is_local| Player::absent(is_local, now))
                .collect(),
            queues: BTreeMap::new(),
            playable_local: BTreeSet::new(),
            playable_remote: BTreeSet::new(),
            running: Concurrency { all: 0, local: 0 },
            limit,
            no_show,
            has_begun: false,
            is_held: false,
            idle_since: None,
        }
    }

    /// Adds a game. Those of one pair are played in the order in which they are added.
    pub fn schedule(&mut self, fixture: Fixture) {
        let BySeat { first, second } = fixture.players;
        self.players[first.0].opponents.insert(second);
        self.players[second.0].opponents.insert(first);
        self.queues
            .entry(pair(first, second))
            .or_default()
            .push_back(fixture);
        self.refresh(pair(first, second));
    }

    /// Takes a game that is still to start out of the schedule.
    pub fn cancel(&mut self, fixture: Fixture) {
        let pair = pair(fixture.players.first, fixture.players.second);
        let mut others = Vec::new();
        while let Some(queued) = self.pop(pair) {
            others.extend((queued != fixture).then_some(queued));
        }
        for other in others {
            self.schedule(other);
        }
    }

    /// Enters a remote player, who gets the next id.
    pub fn add_player(&mut self, now: Instant) {
        self.players.push(Player::absent(false, now));
    }

    /// Goes back to waiting for the start, which if `is_held` does not come by itself.
    pub const fn rewind(&mut self, is_held: bool) {
        (self.has_begun, self.is_held, self.idle_since) = (false, is_held, None);
    }

    /// Starts play, whoever is absent. If nothing is being played, `no_show` runs anew.
    pub fn begin(&mut self, now: Instant) {
        (self.has_begun, self.is_held) = (true, false);
        self.idle_since = self.is_idle().then_some(now);
    }

    /// Takes over a tournament that began before the server restarted, with its open games.
    pub fn resume(&mut self, open: impl IntoIterator<Item = BySeat<PlayerId>>, now: Instant) {
        self.begin(now);
        open.into_iter().for_each(|players| self.occupy(players));
    }

    pub fn arrive(&mut self, player: PlayerId, max_games: usize, now: Instant) {
        self.update(player, |player| {
            player.presence = Presence::Present { max_games }
        });
        if !self.has_begun && !self.is_held {
            self.idle_since.get_or_insert(now);
        }
    }

    pub fn leave(&mut self, player: PlayerId, now: Instant) {
        self.update(player, |player| {
            player.presence = Presence::Absent { since: now }
        });
    }

    pub fn game_ended(&mut self, players: BySeat<PlayerId>, now: Instant) {
        self.running.all -= 1;
        self.running.local -= usize::from(self.is_local(players));
        for seat in Seat::ALL {
            self.update(players[seat], |player| player.playing -= 1);
        }
        if self.running.all == 0 {
            self.idle_since = Some(now);
        }
    }

    /// The next game that can start, which from now on counts as running.
    ///
    /// The first starts once every player has connected, or `no_show` after the first did.
    pub fn start_next(&mut self, now: Instant) -> Option<Fixture> {
        if !self.has_begun
            && let Some(since) = self.idle_since
        {
            self.has_begun =
                now >= since + self.no_show || !self.players.iter().any(Player::is_awaited);
        }
        if !self.has_begun || self.running.all >= self.limit.all {
            return None;
        }
        let local = self
            .playable_local
            .first()
            .filter(|_| self.running.local < self.limit.local);
        let fixture = *local
            .into_iter()
            .chain(self.playable_remote.first())
            .min()?;
        self.pop(pair(fixture.players.first, fixture.players.second));
        self.occupy(fixture.players);
        Some(fixture)
    }

    /// The games of players for whom play has waited `no_show`, in the order of the schedule.
    ///
    /// A game against an opponent who left later stays until that one's time is up too.
    pub fn take_forfeits(&mut self, now: Instant) -> Vec<(Fixture, GameResult)> {
        let mut forfeits = Vec::new();
        if self.idle_since.is_none() {
            return forfeits;
        }
        let is_out = |this: &Self, player| this.expiry(player).is_some_and(|expiry| now >= expiry);
        for absentee in self.awaited() {
            if !is_out(self, absentee) {
                continue;
            }
            for opponent in self.players[absentee.0].opponents.clone() {
                let is_present = self.players[opponent.0].is_present();
                if !is_present && !is_out(self, opponent) {
                    continue;
                }
                while let Some(fixture) = self.pop(pair(absentee, opponent)) {
                    let seat = if fixture.players.first == opponent {
                        Seat::First
                    } else {
                        Seat::Second
                    };
                    let result = if is_present {
                        GameResult::win_for(seat)
                    } else {
                        GameResult::BothLose
                    };
                    forfeits.push((fixture, result));
                }
            }
        }
        forfeits.sort_by_key(|&(fixture, _)| fixture);
        forfeits
    }

    /// When time alone next changes something.
    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let idle_since = self.idle_since?;
        if !self.has_begun {
            return Some(idle_since + self.no_show);
        }
        self.awaited()
            .into_iter()
            .filter_map(|player| self.expiry(player))
            .filter(|&at| at > now)
            .min()
    }

    /// The absent players who still have games to start.
    pub fn awaited(&self) -> Vec<PlayerId> {
        (0..self.players.len())
            .filter(|&index| self.players[index].is_awaited())
            .map(PlayerId)
            .collect()
    }

    pub const fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub const fn is_held(&self) -> bool {
        self.is_held
    }

    pub const fn is_idle(&self) -> bool {
        self.running.all == 0
    }

    pub fn is_done(&self) -> bool {
        self.is_idle() && self.queues.is_empty()
    }

    fn expiry(&self, player: PlayerId) -> Option<Instant> {
        let Presence::Absent { since } = self.players[player.0].presence else {
            return None;
        };
        Some(self.idle_since?.max(since) + self.no_show)
    }

    fn is_local(&self, players: BySeat<PlayerId>) -> bool {
        self.players[players.first.0].is_local || self.players[players.second.0].is_local
    }

    fn occupy(&mut self, players: BySeat<PlayerId>) {
        self.idle_since = None;
        self.running.all += 1;
        self.running.local += usize::from(self.is_local(players));
        for seat in Seat::ALL {
            self.update(players[seat], |player| player.playing += 1);
        }
    }

    fn update(&mut self, id: PlayerId, change: impl FnOnce(&mut Player)) {
        let player = &mut self.players[id.0];
        let was_free = player.is_free();
        change(player);
        if player.is_free() != was_free {
            let opponents = std::mem::take(&mut player.opponents);
            for &opponent in &opponents {
                if self.players[opponent.0].is_free() {
                    self.refresh(pair(id, opponent));
                }
            }
            self.players[id.0].opponents = opponents;
        }
    }

    fn pop(&mut self, pair @ (a, b): Pair) -> Option<Fixture> {
        let queue = self.queues.get_mut(&pair)?;
        let fixture = queue.pop_front()?;
        if queue.is_empty() {
            self.queues.remove(&pair);
            self.players[a.0].opponents.remove(&b);
            self.players[b.0].opponents.remove(&a);
        }
        self.playable(fixture).remove(&fixture);
        self.refresh(pair);
        Some(fixture)
    }

    fn refresh(&mut self, pair @ (a, b): Pair) {
        let Some(&next) = self.queues.get(&pair).and_then(VecDeque::front) else {
            return;
        };
        if self.players[a.0].is_free() && self.players[b.0].is_free() {
            self.playable(next).insert(next);
        } else {
            self.playable(next).remove(&next);
        }
    }

    fn playable(&mut self, fixture: Fixture) -> &mut BTreeSet<Fixture> {
        if self.is_local(fixture.players) {
            &mut self.playable_local
        } else {
            &mut self.playable_remote
        }
    }
}
