//! One game as its player sees it, with lost connections and repeated messages hidden.

use std::time::Duration;

use banqi_protocol::{GameEnd, GameStart, Move, Resign, clean_text};
use banqi_rules::{BySeat, Game, GameId, Info, Ply};
use tokio::sync::{mpsc, watch};

/// What happens at a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableEvent {
    /// Either player has played.
    #[non_exhaustive]
    Moved {
        /// The ply, which [`Table::game`] already holds.
        ply: Ply,
        /// The clocks after it, or for a ply missed while away, the clocks on coming back.
        clocks: BySeat<Duration>,
    },
    /// The player's clock is running. This comes once for each turn.
    #[non_exhaustive]
    YourTurn {
        /// The clocks when the server sent the turn.
        clocks: BySeat<Duration>,
    },
}

#[derive(Debug)]
pub(crate) enum Answer {
    Ready,
    Move(Move),
    Resign(Resign),
}

/// Tells a table from an earlier one that had the same game id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableKey {
    pub(crate) game: GameId,
    pub(crate) serial: u64,
}

pub(crate) type AnswerSender = mpsc::UnboundedSender<(TableKey, Answer)>;

/// The client's end of a table.
#[derive(Debug)]
pub(crate) struct TableSender {
    pub(crate) events: mpsc::UnboundedSender<TableEvent>,
    pub(crate) end: watch::Sender<Option<GameEnd>>,
}

/// One game, for a player that is asynchronous or must hear of every ply as it is played.
///
/// [`Client::play_tables`](crate::Client::play_tables) hands them out. Call [`Table::ready`], then
/// answer each [`TableEvent::YourTurn`]. Dropping a table in mid-game gives it up as crashed.
///
/// ```
/// use banqi_client::rules::Info;
/// use banqi_client::{Table, TableEvent};
///
/// async fn play(mut table: Table) {
///     table.ready();
///     while let Some(event) = table.next().await {
///         match event {
///             TableEvent::Moved { ply, .. } => println!("{ply}"),
///             TableEvent::YourTurn { .. } => {
///                 let action = table.game().position().legal_actions()[0];
///                 table.play(&action.to_string(), Info::default());
///             }
///             _ => {}
///         }
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Table {
    key: TableKey,
    start: GameStart,
    game: Game,
    events: mpsc::UnboundedReceiver<TableEvent>,
    end: watch::Receiver<Option<GameEnd>>,
    answers: AnswerSender,
}

impl Table {
    pub(crate) fn new(
        key: TableKey,
        start: GameStart,
        game: Game,
        answers: AnswerSender,
    ) -> (Self, TableSender) {
        let (to_table, events) = mpsc::unbounded_channel();
        let (to_end, end) = watch::channel(None);
        let table = Self {
            key,
            start,
            game,
            events,
            end,
            answers,
        };
        let sender = TableSender {
            events: to_table,
            end: to_end,
        };
        (table, sender)
    }

    /// How the game stood when the player came to it. It holds the opening's plies, and after
    /// a restart the later ones too.
    pub const fn start(&self) -> &GameStart {
        &self.start
    }

    /// The game, up to the last event taken.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The next event, or `None` after the last one of the game. It is safe to cancel.
    pub async fn next(&mut self) -> Option<TableEvent> {
        let event = self.events.recv().await?;
        if let TableEvent::Moved { ply, .. } = event {
            self.game.play(ply).ok()?;
        }
        Some(event)
    }

    /// Waits for the game's end, however many events are still to be taken. It gives `None` if
    /// the client has stopped, or the server has started the game anew.
    ///
    /// ```
    /// async fn print_result(table: &banqi_client::Table) {
    ///     if let Some(end) = table.ending().await {
    ///         println!("{}", end.outcome());
    ///     }
    /// }
    /// ```
    pub fn ending(&self) -> impl Future<Output = Option<GameEnd>> + Send + use<> {
        let mut end = self.end.clone();
        async move { end.wait_for(Option::is_some).await.ok()?.clone() }
    }

    /// Says that the player has started up, so that its clock may run.
    pub fn ready(&self) {
        self.answer(Answer::Ready);
    }

    /// Answers the turn. The server judges `action`, so text that is no legal action loses.
    pub fn play(&self, action: &str, mut info: Info) {
        // Long text would make the line too long for the server.
        let action = clean_text(action);
        info.comment = info.comment.as_deref().map(clean_text);

        let mut play = Move::new(self.key.game, self.game.plies().len() + 1, action);
        play.info = (!info.is_empty()).then_some(info);
        self.answer(Answer::Move(play));
    }

    /// Gives the game up, in or out of turn.
    pub fn resign(&self) {
        self.answer(Answer::Resign(Resign::new(self.key.game)));
    }

    /// Gives the game up as crashed. The opponent and the record get `note`.
    pub fn crash(&self, note: &str) {
        self.answer(Answer::Resign(self.crash_report(note)));
    }

    /// Works like [`Table::crash`], but loses by `forfeit` if the game has not begun.
    pub fn forfeit(&self, note: &str) {
        let mut resign = self.crash_report(note);
        resign.forfeit = true;
        self.answer(Answer::Resign(resign));
    }

    fn crash_report(&self, note: &str) -> Resign {
        let mut resign = Resign::new(self.key.game);
        resign.crashed = true;
        resign.note = Some(clean_text(note));
        resign
    }

    fn answer(&self, answer: Answer) {
        let _ = self.answers.send((self.key, answer));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        if !self.events.is_closed() {
            self.crash("the bot stopped in mid-game");
        }
    }
}
