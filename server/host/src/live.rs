//! The open games as anyone may see them. A game overwrites its own entry and waits for no reader.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use banqi_rules::{BySeat, GameId, Ply, Position, Seat};

/// Only what has been announced to the players.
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
    /// The seat whose clock runs, and from when it is charged.
    pub(crate) running: Option<(Seat, Instant)>,
}

impl LiveGame {
    /// The seat whose clock runs, unless the tournament is paused.
    pub fn on_turn(&self) -> Option<Seat> {
        self.running.map(|(seat, _)| seat)
    }
}

pub(crate) type Board = Arc<Mutex<LiveGame>>;

#[derive(Debug, Default)]
pub(crate) struct Boards(Mutex<BTreeMap<GameId, Board>>);

impl Boards {
    pub(crate) fn add(&self, game: LiveGame) -> Board {
        let (id, board) = (game.id, Arc::new(Mutex::new(game)));
        crate::lock(&self.0).insert(id, Arc::clone(&board));
        board
    }

    pub(crate) fn remove(&self, game: GameId) {
        crate::lock(&self.0).remove(&game);
    }

    pub(crate) fn len(&self) -> usize {
        crate::lock(&self.0).len()
    }

    pub(crate) fn is_playing(&self, game: GameId, player: &str) -> bool {
        crate::lock(&self.0)
            .get(&game)
            .is_some_and(|board| seats(board, player))
    }

    pub(crate) fn has_player(&self, player: &str) -> bool {
        crate::lock(&self.0)
            .values()
            .any(|board| seats(board, player))
    }

    /// The first `most` games, with their clocks as they stand at `now`.
    pub(crate) fn at(&self, now: Instant, most: usize) -> Vec<LiveGame> {
        let boards: Vec<_> = crate::lock(&self.0).values().take(most).cloned().collect();
        boards.iter().map(|board| as_of(board, now)).collect()
    }

    pub(crate) fn one_at(&self, game: GameId, now: Instant) -> Option<LiveGame> {
        let board = crate::lock(&self.0).get(&game).cloned()?;
        Some(as_of(&board, now))
    }
}

fn seats(board: &Board, player: &str) -> bool {
    let players = &crate::lock(board).players;
    players.first == player || players.second == player
}

fn as_of(board: &Board, now: Instant) -> LiveGame {
    let mut game = crate::lock(board).clone();
    if let Some((seat, since)) = game.running {
        game.clocks[seat] = game.clocks[seat].saturating_sub(now.saturating_duration_since(since));
    }
    game
}
