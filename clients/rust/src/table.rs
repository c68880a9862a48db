//! One game as its player sees it, with lost connections and repeated messages hidden.

use std::time::Duration;

use banqi_protocol::{GameStart, Move, Resign};
use banqi_rules::{BySeat, Game, GameId, Info, Ply};
use tokio::sync::mpsc;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum TableEvent {
    /// A ply by either player, which the game already holds.
    Moved(Ply),
    /// Comes once for each turn.
    YourTurn(BySeat<Duration>),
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

pub(crate) type Answers = mpsc::UnboundedSender<(TableKey, Answer)>;

/// Dropping a table before its game has ended gives the game up as crashed.
#[derive(Debug)]
pub(crate) struct Table {
    key: TableKey,
    start: GameStart,
    game: Game,
    events: mpsc::UnboundedReceiver<TableEvent>,
    answers: Answers,
}

impl Table {
    pub(crate) const fn new(
        key: TableKey,
        start: GameStart,
        game: Game,
        events: mpsc::UnboundedReceiver<TableEvent>,
        answers: Answers,
    ) -> Self {
        Self { key, start, game, events, answers }
    }

    pub(crate) const fn start(&self) -> &GameStart {
        &self.start
    }

    pub(crate) const fn game(&self) -> &Game {
        &self.game
    }

    /// `None` once the game has ended.
    pub(crate) async fn next(&mut self) -> Option<TableEvent> {
        let event = self.events.recv().await?;
        if let TableEvent::Moved(ply) = event {
            self.game.play(ply).ok()?;
        }
        Some(event)
    }

    pub(crate) fn ready(&self) {
        self.answer(Answer::Ready);
    }

    pub(crate) fn play(&self, action: String, info: Info) {
        let mut play = Move::new(self.key.game, self.game.plies().len() + 1, action);
        play.info = Some(info).filter(|info| !info.is_empty());
        if let Some(comment) = play.info.as_mut().and_then(|info| info.comment.as_mut()) {
            // A long comment would make the line too long for the server.
            *comment = banqi_protocol::clean_text(comment);
        }
        self.answer(Answer::Move(play));
    }

    pub(crate) fn resign(&self, crashed: bool, note: Option<&str>) {
        let mut resign = Resign::new(self.key.game);
        (resign.crashed, resign.note) = (crashed, note.map(banqi_protocol::clean_text));
        self.answer(Answer::Resign(resign));
    }

    fn answer(&self, answer: Answer) {
        let _ = self.answers.send((self.key, answer));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        if !self.events.is_closed() {
            self.resign(true, Some("the bot stopped in mid-game"));
        }
    }
}
