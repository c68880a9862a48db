//! The open games as anyone may see them. A game keeps no reader up to date, and so a ply costs
//! the same however many watch.

use std::collections::BTreeMap;
use std::sync::{Mutex, Weak};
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
    pub(super) fn update(&mut self, referee: &Referee, now: Instant) {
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

/// An open game, for spectators.
pub(super) trait Watchable: Send + Sync {
    /// Shows what has been announced, with all the plies. The game waits meanwhile.
    fn look(&self, look: &mut dyn FnMut(&LiveGame, &[RecordedPly]));
}

/// Returns `None` if the game is gone.
fn read<T>(game: &Weak<dyn Watchable>, read: impl Fn(&LiveGame, &[RecordedPly]) -> T) -> Option<T> {
    let mut seen = None;
    game.upgrade()?
        .look(&mut |live, plies| seen = Some(read(live, plies)));
    seen
}

fn has_player(game: &Weak<dyn Watchable>, player: &str) -> bool {
    read(game, |live, _| live.has_player(player)) == Some(true)
}

/// The open games of one tournament.
#[derive(Debug, Default)]
pub(crate) struct LiveGames(Mutex<BTreeMap<GameId, Weak<dyn Watchable>>>);

impl LiveGames {
    pub(super) fn add(&self, id: GameId, game: Weak<impl Watchable + 'static>) {
        lock(&self.0).insert(id, game);
    }

    pub(super) fn remove(&self, game: GameId) {
        lock(&self.0).remove(&game);
    }

    pub(crate) fn count(&self) -> usize {
        lock(&self.0).len()
    }

    pub(crate) fn is_playing(&self, game: GameId, player: &str) -> bool {
        self.find(game)
            .is_some_and(|game| has_player(&game, player))
    }

    pub(crate) fn has_player(&self, player: &str) -> bool {
        lock(&self.0).values().any(|game| has_player(game, player))
    }

    /// The first `most` games, with their clocks as they stand at `now`.
    pub(crate) fn first(&self, most: usize, now: Instant) -> Vec<LiveGame> {
        let games: Vec<_> = lock(&self.0).values().take(most).cloned().collect();
        let as_of_now = |game| read(game, |live, _| live.as_of(now));
        games.iter().filter_map(as_of_now).collect()
    }

    pub(crate) fn get(&self, game: GameId, now: Instant) -> Option<LiveGame> {
        read(&self.find(game)?, |live, _| live.as_of(now))
    }

    /// The plies come without `info`, which would help the opponent.
    pub(crate) fn with_plies(
        &self,
        game: GameId,
        skipped: usize,
        now: Instant,
    ) -> Option<(LiveGame, Vec<RecordedPly>)> {
        let without_info = |recorded: &RecordedPly| {
            let mut public = RecordedPly::from(recorded.ply);
            public.clock = recorded.clock;
            public
        };
        read(&self.find(game)?, |live, plies| {
            let plies = plies.iter().skip(skipped).map(without_info).collect();
            (live.as_of(now), plies)
        })
    }

    fn find(&self, game: GameId) -> Option<Weak<dyn Watchable>> {
        lock(&self.0).get(&game).cloned()
    }
}
