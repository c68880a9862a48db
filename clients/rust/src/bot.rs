use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::GameStart;
use banqi_rules::{Action, BySeat, Game, Info, Position};
use tokio::task::{JoinError, spawn_blocking};

use crate::table::{Table, TableEvent};

/// A player. Each game gets its own, which thinks on a thread where it may block.
///
/// If it panics, it loses that game by `crash`, and the next game gets a new one.
///
/// ```
/// use banqi_client::{Bot, Decision, Turn};
///
/// /// Captures if it can, and otherwise plays the last legal action.
/// struct Hungry;
///
/// impl Bot for Hungry {
///     fn choose(&mut self, turn: &Turn) -> Decision {
///         let captures = turn.position().legal_captures();
///         let actions = turn.position().legal_actions();
///         Decision::play(*captures.first().unwrap_or(&actions[actions.len() - 1]))
///     }
/// }
/// ```
pub trait Bot: Send + 'static {
    /// What to do on this turn. The clock is running, and there is at least one legal action.
    fn choose(&mut self, turn: &Turn) -> Decision;
}

/// All that a player may know on its turn.
#[derive(Debug)]
pub struct Turn<'a> {
    game: &'a Game,
    start: &'a GameStart,
    clocks: BySeat<Duration>,
}

impl Turn<'_> {
    /// The board, with the bot's side to move.
    pub const fn position(&self) -> &Position {
        self.game.position()
    }

    /// The game so far, under the draw rules in force.
    pub const fn game(&self) -> &Game {
        self.game
    }

    /// The bot's seat, its opponent, the rules and the increment.
    pub const fn start(&self) -> &GameStart {
        self.start
    }

    /// The bot's clock when the server sent the turn.
    pub fn time_left(&self) -> Duration {
        self.clocks[self.start.seat]
    }

    /// The limit for this move, if there is one. It holds even if the clock shows more.
    pub fn move_time(&self) -> Option<Duration> {
        self.start.move_time_ms.map(Duration::from_millis)
    }

    /// The opponent's clock.
    pub fn opponent_time_left(&self) -> Duration {
        self.clocks[!self.start.seat]
    }
}

/// A bot's answer to a turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    action: Option<Action>,
    info: Info,
}

impl Decision {
    /// Plays `action`. An illegal one loses the game.
    pub fn play(action: Action) -> Self {
        Self {
            action: Some(action),
            info: Info::default(),
        }
    }

    /// Gives the game up.
    pub fn resign() -> Self {
        Self {
            action: None,
            info: Info::default(),
        }
    }

    /// Adds what the bot thinks of its action, for the record.
    ///
    /// ```
    /// use banqi_client::Decision;
    /// use banqi_client::rules::Info;
    ///
    /// let mut info = Info::default();
    /// info.win_rate = Some(0.62);
    /// let decision = Decision::play("d3-d4".parse()?).with_info(info);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_info(self, info: Info) -> Self {
        Self { info, ..self }
    }
}

/// Plays one game until it ends. A panic drops the table, which gives the game up as crashed.
pub(crate) async fn play<B: Bot>(
    mut table: Table,
    new_bot: Arc<impl Fn() -> B + Send + Sync + 'static>,
) -> Result<(), JoinError> {
    // The bot is made before `ready`, so that a slow start costs no time on the clock.
    let mut bot = spawn_blocking(move || new_bot()).await?;
    table.ready();
    while let Some(event) = table.next().await {
        let TableEvent::YourTurn { clocks } = event else {
            continue;
        };

        // The bot and the table move to the thinking thread, and come back from it.
        let think = move || {
            let decision = bot.choose(&Turn {
                game: table.game(),
                start: table.start(),
                clocks,
            });
            match decision.action {
                Some(action) => table.play(&action.to_string(), decision.info),
                None => table.resign(),
            }
            (bot, table)
        };
        (bot, table) = spawn_blocking(think).await?;
    }
    Ok(())
}
