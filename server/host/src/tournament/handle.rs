//! One hosted tournament, as the rest of the program holds it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use banqi_formats::RecordedPly;
use banqi_rules::GameId;
use banqi_store::StoredAct;
use banqi_tournament::{Act, Credential, Entrant, PlayerId, Terms, TournamentId};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::ladder::LadderStatus;
use crate::admin::{AdminError, Status};
use crate::answer::await_answer;
use crate::context::Context;
use crate::game::live::LiveGame;
use crate::mailbox::{Mailbox, Message};
use crate::net::logins::Admission;

/// How long the server may take to set a tournament aside, once its task has stopped.
const PATIENCE: Duration = Duration::from_secs(20);

/// A handle for steering and watching a hosted tournament.
#[derive(Clone, Debug)]
pub struct TournamentHandle {
    pub(crate) context: Arc<Context>,
    pub(super) mailbox: Mailbox,
    /// It is cancelled once the server has set the tournament aside.
    pub(crate) set_aside: CancellationToken,
}

impl TournamentHandle {
    pub fn id(&self) -> TournamentId {
        self.context.id
    }

    pub fn name(&self) -> &str {
        &self.context.name
    }

    pub fn terms(&self) -> &Terms {
        &self.context.terms
    }

    pub fn is_paused(&self) -> bool {
        self.context.clock.is_paused()
    }

    /// A count that rises after each change. While it stays the same, so do the stored results.
    pub fn changes(&self) -> u64 {
        self.context.changes.load(Ordering::Acquire)
    }

    /// The first `most` open games.
    pub fn live_games(&self, most: usize) -> Vec<LiveGame> {
        self.context
            .live_games
            .first(most, self.context.clock.now())
    }

    pub fn live_game(&self, game: GameId) -> Option<LiveGame> {
        self.context.live_games.get(game, self.context.clock.now())
    }

    /// An open game, with those of its plies that follow the first `skipped`.
    pub fn live_game_with_plies(
        &self,
        game: GameId,
        skipped: usize,
    ) -> Option<(LiveGame, Vec<RecordedPly>)> {
        let now = self.context.clock.now();
        self.context.live_games.with_plies(game, skipped, now)
    }

    pub async fn status(&self) -> Result<Status, AdminError> {
        self.ask(Message::Status).await
    }

    /// It is `None` for a format with a schedule.
    pub async fn ladder_status(&self) -> Result<Option<LadderStatus>, AdminError> {
        self.ask(Message::LadderStatus).await
    }

    /// Whether the tournament has failed. If its task has just stopped, this waits until the server
    /// has been told the cause.
    pub(crate) async fn has_failed(&self) -> bool {
        let may_have_failed = self.mailbox.is_closed() && !self.context.is_finished();
        may_have_failed && timeout(PATIENCE, self.set_aside.cancelled()).await.is_ok()
    }

    /// Carries out an organizer's act, and returns once it is stored.
    pub async fn act(&self, act: Act, reason: Option<String>) -> Result<StoredAct, AdminError> {
        let act = Box::new(act);
        self.ask(|reply| Message::Act { act, reason, reply })
            .await?
    }

    /// The acts so far, oldest first.
    pub async fn acts(&self) -> Result<Vec<StoredAct>, AdminError> {
        Ok(self.context.store.acts().of(self.context.id).await?)
    }

    /// The right to log in to this tournament as `player`.
    pub(super) fn admission(
        &self,
        player: PlayerId,
        entrant: &Entrant,
        credential: Credential,
    ) -> Admission {
        Admission::new(
            Arc::clone(&self.context),
            self.mailbox.clone(),
            player,
            entrant,
            credential,
        )
    }

    async fn ask<T>(
        &self,
        message: impl FnOnce(oneshot::Sender<T>) -> Message,
    ) -> Result<T, AdminError> {
        let (reply, answer) = oneshot::channel();
        let _ = self.mailbox.send(message(reply));
        await_answer(&self.context.store, answer).await
    }
}
