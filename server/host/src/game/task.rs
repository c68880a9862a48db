//! One game's task. It stores the game's start and end, and watches its deadlines and pauses.

use std::panic::resume_unwind;
use std::pin::pin;
use std::sync::{Arc, Weak};

use banqi_formats::Record;
use banqi_protocol::ServerMessage;
use banqi_rules::{GameId, Reason, Secret};
use banqi_store::{Entry, Fault, StoreError};
use banqi_tournament::{Deals, Ending, GameTerms, ScheduledGame};
use tokio::sync::watch;
use tracing::Level;

use super::hosted::{Duty, HostedGame, Next};
use super::resume::referee_for;
use super::shared::SharedGame;
use crate::clock::{PauseState, real_now};
use crate::context::Context;
use crate::net::session::GameInbox;

#[derive(Debug)]
pub(crate) struct GameTask {
    context: Arc<Context>,
    id: GameId,
    secret: Secret,
    game: Arc<SharedGame>,
    pauses: watch::Receiver<PauseState>,
}

/// How a game's task ends.
pub(crate) enum GameExit {
    /// The game is over, stored and announced. This is its public record.
    Ended(GameId, Box<Record>),
    /// The tournament has asked for it back. It may end the game, or let it go on.
    Halted(Box<GameTask>),
}

impl GameExit {
    pub(crate) const fn game(&self) -> GameId {
        match self {
            Self::Ended(id, _) => *id,
            Self::Halted(task) => task.id,
        }
    }
}

impl GameTask {
    /// Takes a game up from `record`, which is a bare heading or what has been stored of the game.
    pub(crate) fn new(
        context: Arc<Context>,
        game: &ScheduledGame,
        terms: GameTerms,
        record: Record,
    ) -> Result<Self, StoreError> {
        let now = context.clock.now();
        let referee = referee_for(&record, terms, &game.secret, now).map_err(|cause| {
            context
                .store
                .error(Fault::Damaged(format!("game {}: {cause}", game.id)))
        })?;

        let pauses = context.clock.watch_pauses();
        let shared = Arc::new_cyclic(|shared: &Weak<SharedGame>| {
            let context = Arc::clone(&context);
            SharedGame::new(HostedGame::new(
                context,
                game,
                record,
                referee,
                shared.clone(),
            ))
        });
        context
            .live_games
            .add(game.id, Arc::<SharedGame>::downgrade(&shared));
        Ok(Self {
            id: game.id,
            secret: game.secret.clone(),
            game: shared,
            pauses,
            context,
        })
    }

    pub(crate) const fn id(&self) -> GameId {
        self.id
    }

    pub(crate) fn inbox(&self) -> GameInbox {
        Arc::<SharedGame>::downgrade(&self.game)
    }

    pub(crate) fn record(&self) -> Record {
        self.game.lock().record.clone()
    }

    /// Plays the game until it ends or is halted. If it `is_new`, its start is stored first.
    pub(crate) async fn play(mut self, is_new: bool) -> Result<GameExit, StoreError> {
        if is_new {
            let entry = Entry::opened(self.id, &self.game.lock().record);
            self.commit(entry).await?;
        }
        self.go_on(if is_new { "started" } else { "resumed" });

        loop {
            match self.next_duty().await {
                Duty::Begin(nonces) => {
                    let entry = Entry::begun(self.id, &self.game.lock().record);
                    self.commit(entry).await?;
                    let mut game = self.game.lock();
                    game.announce_begin(nonces);
                    game.go_on();
                }
                // This is boxed, since it would make every open game's task four times as large.
                Duty::End { ending, last_ply } => {
                    return Box::pin(self.end(ending, last_ply.map(|ply| *ply))).await;
                }
                Duty::Halt => return Ok(GameExit::Halted(Box::new(self))),
                Duty::Fail(error) => return Err(error),
                Duty::Panic(panic) => resume_unwind(panic),
            }
        }
    }

    /// Tells the players that the game has ended as `record`, which has been stored. Returns that
    /// record as the public may see it.
    pub(crate) async fn announce_end(
        self,
        mut record: Record,
        last_ply: Option<ServerMessage>,
    ) -> Record {
        if self.may_reveal_secret().await {
            record.reveal(self.secret.clone());
        }
        self.context.live_games.remove(self.id);

        let mut game = self.game.lock();
        game.log(Level::INFO, || {
            tracing::info!(
                result = %record.result,
                reason = record.reason.map(Reason::as_str),
                plies = record.plies.len(),
                note = record.note,
                "ended"
            );
        });
        game.announce_end(&record, last_ply.as_ref());
        record
    }

    async fn may_reveal_secret(&self) -> bool {
        if self.context.terms.deals == Deals::Independent {
            return true;
        }
        // A worker's games reach the database only after their pair has ended.
        let records = self.context.store.records();
        !self.context.is_shared && records.is_revealed(self.id).await.unwrap_or(false)
    }

    fn go_on(&self, verb: &str) {
        let mut game = self.game.lock();
        let plies = game.record.plies.len();
        game.log(Level::INFO, || tracing::info!(plies, "{verb}"));
        game.go_on();
    }

    async fn next_duty(&mut self) -> Duty {
        loop {
            let alarm = match self.game.lock().next_for_task() {
                Next::Do(duty) => return duty,
                Next::Wait(alarm) => alarm,
            };
            tokio::select! {
                () = self.game.task_is_needed() => {}
                Ok(()) = self.pauses.changed() => {}
                () = self.context.clock.sleep_until(alarm) => {}
            }
        }
    }

    async fn end(
        mut self,
        ending: Ending,
        last_ply: Option<ServerMessage>,
    ) -> Result<GameExit, StoreError> {
        let mut record = self.record();
        record.set_outcome(ending.outcome);
        record.note = ending.note;
        self.context.engine_usage.add_to(&mut record);
        self.commit(Entry::ended(self.id, &record, &self.secret))
            .await?;

        let id = self.id;
        let public = self.announce_end(record, last_ply).await;
        Ok(GameExit::Ended(id, Box::new(public)))
    }

    /// Waits for the database, and tells the players if that becomes a pause.
    async fn commit(&mut self, entry: Entry) -> Result<(), StoreError> {
        if self.context.is_shared {
            return Ok(());
        }
        let began = real_now();
        let mut commit = pin!(self.context.journal.commit(entry));
        loop {
            tokio::select! {
                biased;
                committed = &mut commit => {
                    self.context.metrics.note_commit(began);
                    return committed;
                }
                Ok(()) = self.pauses.changed() => self.game.lock().announce_pauses(),
            }
        }
    }
}
