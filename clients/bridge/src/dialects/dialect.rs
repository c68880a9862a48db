//! What all dialects have in common.

use std::time::Duration;

use banqi_protocol::{GameEnd, GameStart};
use banqi_rules::{Action, BySeat, Color, Game, Info, Ply, Seat};

use crate::engine::Engine;
use crate::fault::Fault;
use crate::transcript::Transcript;

/// What a game's engine is started from.
#[derive(Debug)]
pub(crate) struct Launch {
    pub(crate) engine: Engine,
    pub(crate) player: String,
    pub(crate) start: GameStart,
    pub(crate) transcript: Transcript,
    /// Whether other games may be using the engine's folder.
    pub(crate) shares_folder: bool,
}

impl Launch {
    pub(crate) fn log_heading(&self) {
        let Self {
            engine,
            start,
            transcript,
            ..
        } = self;
        transcript.remark(&format!(
            "game {}: {}, {}, against {}",
            start.game, self.player, start.seat, start.opponent
        ));
        transcript.remark(&format!(
            "{}: {} {:?} in {}",
            engine.protocol,
            engine.program.display(),
            engine.args,
            engine.dir.display()
        ));
        if let Some(core) = engine.core {
            transcript.remark(&format!("pinned to core {core}"));
        }
    }
}

/// The game as it stands for the engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    pub(crate) game: &'a Game,
    pub(crate) seat: Seat,
    pub(crate) clocks: BySeat<Duration>,
}

impl View<'_> {
    pub(crate) fn color(&self) -> Option<Color> {
        self.game.color_of(self.seat)
    }

    pub(crate) fn is_on_turn(&self) -> bool {
        self.game.seat_to_move() == self.seat
    }

    pub(crate) fn milliseconds(&self, seat: Seat) -> u128 {
        self.clocks[seat].as_millis()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Action(Action),
    Resign,
    /// What the engine wrote, with enough of its framing that no server takes it for an action.
    Malformed(String),
}

/// One engine in one game. Any call may wait for ever; the caller gives up when the game ends.
pub(crate) trait Dialect: Sized + Send {
    /// Whether a game in progress must be reported ply by ply after [`Dialect::handshake`].
    const NEEDS_HISTORY: bool;

    fn spawn(launch: &Launch) -> Result<Self, Fault>;

    /// Returns once the engine has started up, and before it thinks.
    fn handshake(&mut self, view: View) -> impl Future<Output = Result<(), Fault>> + Send;

    /// Tells of `ply`, the last one in `view`.
    fn report(&mut self, ply: Ply, view: View) -> impl Future<Output = Result<(), Fault>> + Send;

    fn choose(&mut self, view: View) -> impl Future<Output = Result<Answer, Fault>> + Send;

    /// What the engine has said of its last answer.
    fn take_info(&mut self) -> Info {
        Info::default()
    }

    /// Tells an idle engine that the game is over, and waits for it to take that in.
    fn quit(&mut self, _end: Option<GameEnd>) -> impl Future<Output = ()> + Send {
        async {}
    }

    fn stop(&mut self) -> impl Future<Output = ()> + Send;
}

/// Starts the engine up, and brings it to the position of `game`.
pub(crate) async fn bring_to_position<D: Dialect>(
    engine: &mut D,
    start: &GameStart,
    game: &Game,
) -> Result<(), Fault> {
    let view = View {
        game,
        seat: start.seat,
        clocks: start.clock.into(),
    };
    engine.handshake(view).await?;

    if D::NEEDS_HISTORY {
        let mut replay = start.game_at_start();
        for &ply in &start.plies {
            if replay.play(ply).is_ok() {
                let view = View {
                    game: &replay,
                    ..view
                };
                engine.report(ply, view).await?;
            }
        }
    }
    Ok(())
}

/// The platform's number for a colour that may not be known yet.
pub(super) const fn color_number(color: Option<Color>) -> u8 {
    match color {
        Some(Color::Red) => 0,
        Some(Color::Black) => 1,
        None => 2,
    }
}

/// The words of an answer, in lower case.
pub(super) fn words(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes)
        .split_whitespace()
        .map(str::to_ascii_lowercase)
        .collect()
}
