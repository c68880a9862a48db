//! What an event stream sends.

use banqi_host::LiveGame;
use banqi_protocol::Clock;
use banqi_rules::{GameId, Ply, Position, Seat};
use banqi_store::Ending;
use serde::Serialize;

use crate::ladders::LadderView;
use crate::tournament_views::Current;

/// One event. It is complete, so a spectator needs none of those before it.
#[derive(Serialize)]
pub(crate) struct Snapshot {
    pub(crate) paused: bool,
    /// It changes whenever the tournament's page would, apart from its boards.
    pub(crate) version: Option<String>,
    /// `None` in a game's own stream, and for an unfinished tournament that is not hosted here.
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
            && self.version == earlier.version
            && self.tournament == earlier.tournament
            && self
                .games
                .iter()
                .map(state)
                .eq(earlier.games.iter().map(state))
    }
}

impl Progress {
    pub(crate) fn of(current: &Current) -> Option<Self> {
        let view = &current.view;
        let presence = current.presence.as_ref();
        (presence.is_some() || view.is_finished).then(|| Self {
            finished: view.is_finished,
            games_ended: view.standings.games,
            games_left: if view.is_finished {
                0
            } else {
                view.expected_games.saturating_sub(view.standings.games)
            },
            connected: presence.map_or(0, |presence| presence.connected.len()),
        })
    }

    pub(crate) fn of_ladder(ladder: &LadderView) -> Option<Self> {
        let activity = ladder.activity.as_ref();
        (activity.is_some() || ladder.is_cancelled).then(|| Self {
            finished: ladder.is_cancelled,
            games_ended: ladder.ranking.games,
            games_left: activity.map_or(0, |activity| activity.open_games),
            connected: activity.map_or(0, |activity| activity.connected.len()),
        })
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

/// How a game stands, in one word. Its page is fetched anew when that changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameVersion {
    Live,
    /// It has no result, and is not being played on this server.
    Unfinished,
    Ended,
    Superseded,
}

impl GameVersion {
    pub(crate) const fn of_stored(ending: Ending) -> Self {
        match ending {
            Ending {
                is_superseded: true,
                ..
            } => Self::Superseded,
            Ending {
                has_ended: true, ..
            } => Self::Ended,
            _ => Self::Unfinished,
        }
    }

    pub(crate) const fn as_str(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Unfinished => "unfinished",
            Self::Ended => "ended",
            Self::Superseded => "superseded",
        }
    }
}
