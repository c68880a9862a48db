//! The open games as anyone may see them. A game overwrites its own entry and waits for no reader.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use banqi_formats::RecordedPly;
use banqi_rules::{BySeat, GameId, Ply, Position, Seat};
use banqi_tournament::Referee;

use crate::lock::lock;

/// An open game, with only what has been announced to its players.
#[derive(Clone, Debug)]
pub struct LiveGame {
    pub id: GameId,
    pub round: u32,
    pub players: BySeat<String>,
    pub plies: usize,
    pub last_ply: Option<Ply>,
    pub position: Position,
    pub quiet_plies: usize,
    pub clocks: BySeat<Duration>,
    running: Option<RunningClock>,
}

#[derive(Clone, Copy, Debug)]
struct RunningClock {
    seat: Seat,
    /// The time from which the seat's entry in [`LiveGame::clocks`] runs down.
    since: Instant,
}

impl LiveGame {
    pub(super) fn new(id: GameId, round: u32, players: BySeat<String>) -> Self {
        Self {
            id,
            round,
            players,
            plies: 0,
            last_ply: None,
            position: Position::default(),
            quiet_plies: 0,
            clocks: BySeat::default(),
            running: None,
        }
    }

    /// The seat whose clock runs, unless the tournament is paused.
    pub fn on_turn(&self) -> Option<Seat> {
        self.running.map(|running| running.seat)
    }

    /// Copies how the game stands from its referee.
    fn update(&mut self, referee: &Referee, now: Instant) {
        let game = referee.game();
        self.plies = game.plies().len();
        self.last_ply = game.plies().last().copied();
        self.position = *game.position();
        self.quiet_plies = game.quiet_plies();
        self.clocks = referee.clocks(now);
        self.running = referee.on_turn().and_then(|seat| {
            let since = referee.charged_from()?.max(now);
            Some(RunningClock { seat, since })
        });
    }

    fn has_player(&self, player: &str) -> bool {
        self.players.first == player || self.players.second == player
    }

    /// A copy with the clocks as they stand at `now`.
    fn as_of(&self, now: Instant) -> Self {
        let mut copy = self.clone();
        if let Some(RunningClock { seat, since }) = self.running {
            let elapsed = now.saturating_duration_since(since);
            copy.clocks[seat] = self.clocks[seat].saturating_sub(elapsed);
        }
        copy
    }
}

/// An open game with all its plies. The database has them only if each is committed.
#[derive(Debug)]
pub(super) struct LiveEntry {
    game: LiveGame,
    /// Each ply with its mover's clock in milliseconds, which takes a quarter of a record's room.
    plies: Vec<(Ply, Option<u32>)>,
}

impl LiveEntry {
    /// Copies how the game stands, and the plies that are new.
    pub(super) fn update(&mut self, referee: &Referee, plies: &[RecordedPly], now: Instant) {
        self.game.update(referee, now);
        for recorded in plies.iter().skip(self.plies.len()) {
            let clock = recorded
                .clock
                .and_then(|left| left.as_millis().try_into().ok());
            self.plies.push((recorded.ply, clock));
        }
    }
}

pub(super) type SharedLiveGame = Arc<Mutex<LiveEntry>>;

/// The open games of one tournament.
#[derive(Debug, Default)]
pub(crate) struct LiveGames(Mutex<BTreeMap<GameId, SharedLiveGame>>);

impl LiveGames {
    pub(super) fn add(
        &self,
        game: LiveGame,
        referee: &Referee,
        plies: &[RecordedPly],
        now: Instant,
    ) -> SharedLiveGame {
        let id = game.id;
        let mut entry = LiveEntry {
            game,
            plies: Vec::new(),
        };
        entry.update(referee, plies, now);

        let shared = Arc::new(Mutex::new(entry));
        lock(&self.0).insert(id, Arc::clone(&shared));
        shared
    }

    pub(super) fn remove(&self, game: GameId) {
        lock(&self.0).remove(&game);
    }

    pub(crate) fn count(&self) -> usize {
        lock(&self.0).len()
    }

    pub(crate) fn is_playing(&self, game: GameId, player: &str) -> bool {
        lock(&self.0)
            .get(&game)
            .is_some_and(|entry| lock(entry).game.has_player(player))
    }

    pub(crate) fn has_player(&self, player: &str) -> bool {
        lock(&self.0)
            .values()
            .any(|entry| lock(entry).game.has_player(player))
    }

    /// The first `most` games, with their clocks as they stand at `now`.
    pub(crate) fn first(&self, most: usize, now: Instant) -> Vec<LiveGame> {
        let games: Vec<_> = lock(&self.0).values().take(most).cloned().collect();
        games
            .iter()
            .map(|entry| lock(entry).game.as_of(now))
            .collect()
    }

    pub(crate) fn get(&self, game: GameId, now: Instant) -> Option<LiveGame> {
        let entry = lock(&self.0).get(&game).cloned()?;
        Some(lock(&entry).game.as_of(now))
    }

    pub(crate) fn with_plies(
        &self,
        game: GameId,
        skipped: usize,
        now: Instant,
    ) -> Option<(LiveGame, Vec<RecordedPly>)> {
        let entry = lock(&self.0).get(&game).cloned()?;
        let entry = lock(&entry);
        let recorded = |&(ply, clock): &(Ply, Option<u32>)| {
            let mut recorded = RecordedPly::from(ply);
            recorded.clock = clock.map(|left| Duration::from_millis(left.into()));
            recorded
        };
        let plies = entry.plies.iter().skip(skipped).map(recorded).collect();
        Some((entry.game.as_of(now), plies))
    }
}
