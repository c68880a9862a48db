//! What an event stream sends.

use banqi_host::LiveGame;
use banqi_host::admin::{State, Status};
use banqi_protocol::Clock;
use banqi_rules::{GameId, Ply, Position, Seat};
use serde::Serialize;

/// One event. It is complete, so a spectator needs none of those before it.
#[derive(Serialize)]
pub(crate) struct Snapshot {
    pub(crate) paused: bool,
    /// `None` in a game's own stream, and if this server does not host the tournament.
    pub(crate) tournament: Option<Progress>,
    pub(crate) games: Vec<Board>,
}

/// How far a tournament has come.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) struct Progress {
    finished: bool,
    games_ended: usize,
    games_left: usize,
    /// The number of players who are connected.
    connected: usize,
}

/// An open game.
#[derive(Serialize)]
pub(crate) struct Board {
    id: GameId,
    round: u32,
    first: String,
    second: String,
    plies: usize,
    #[serde(rename = "move")]
    last_ply: Option<Ply>,
    position: Position,
    quiet_plies: usize,
    clock: Clock,
    on_turn: Option<Seat>,
}

impl Snapshot {
    /// Returns whether nothing but the running clocks has changed, which a page advances by itself.
    pub(crate) fn differs_only_in_clocks(&self, earlier: &Self) -> bool {
        let state = |game: &Board| (game.id, game.plies, game.on_turn);
        self.paused == earlier.paused
            && self.tournament == earlier.tournament
            && self
                .games
                .iter()
                .map(state)
                .eq(earlier.games.iter().map(state))
    }
}

impl From<Status> for Progress {
    fn from(status: Status) -> Self {
        let players = status.players.iter();
        Self {
            finished: status.state == State::Finished,
            games_ended: status.games_ended,
            games_left: status.games_left,
            connected: players.filter(|player| player.address.is_some()).count(),
        }
    }
}

impl From<LiveGame> for Board {
    fn from(game: LiveGame) -> Self {
        Self {
            on_turn: game.on_turn(),
            id: game.id,
            round: game.round,
            first: game.players.first,
            second: game.players.second,
            plies: game.plies,
            last_ply: game.last_ply,
            position: game.position,
            quiet_plies: game.quiet_plies,
            clock: Clock::from(game.clocks),
        }
    }
}
