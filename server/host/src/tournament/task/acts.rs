//! How a tournament's task carries out the organizer's acts.

use banqi_store::{StoreError, StoredAct};
use banqi_tournament::{Act, Command, ScheduledGame};
use tokio::sync::oneshot;

use super::TournamentTask;
use crate::admin::AdminError;
use crate::error::HostError;
use crate::lock::lock;
use crate::tournament::event::Event;
use crate::tournament::forgotten;
use crate::tournament::ladder::recount;

impl TournamentTask {
    /// Carries out an act, and tells the organizer what came of it. It fails only if the tournament
    /// cannot go on.
    pub(super) async fn answer_act(
        &mut self,
        act: Act,
        reason: Option<String>,
        reply: oneshot::Sender<Result<StoredAct, AdminError>>,
    ) -> Result<(), HostError> {
        let answer = match self.context.journal.failure() {
            Some(fault) => Err(AdminError::not_attempted(&fault)),
            None => match self.act(act, reason).await {
                Ok(stored) => Ok(stored),
                Err(HostError::Refused(refusal)) => Err(refusal.into()),
                Err(HostError::Store(error)) if error.has_changed_nothing() => {
                    tracing::error!("an act has failed, and has changed nothing: {error}");
                    *lock(&self.context.fault_of_an_act) = Some(error.fault.clone());
                    Err(error.into())
                }
                Err(error) => {
                    let _ = reply.send(Err(AdminError::Unavailable(error.to_string())));
                    return Err(error);
                }
            },
        };
        self.games.release_halted();
        let _ = reply.send(answer);
        Ok(())
    }

    async fn act(&mut self, act: Act, reason: Option<String>) -> Result<StoredAct, HostError> {
        if self.tournament.forgets() {
            forgotten::recall(&self.context.store, &mut self.tournament, act.concern()).await?;
        }
        let Some(game) = self.forgotten_game_of(&act).await? else {
            return self.act_on_schedule(act, reason).await;
        };

        let id = game.id;
        self.tournament.recall(game);
        let acted = self.act_on_schedule(act, reason).await;
        self.tournament.forget(id);
        if acted.is_ok() {
            let counted = recount(&self.context.store, &mut self.tournament).await;
            // The act is stored, so the ladder cannot go on with the old count.
            counted.map_err(HostError::Game)?;
        }
        acted
    }

    /// Reads the game that an act is to correct, if that is one which a ladder has forgotten.
    async fn forgotten_game_of(&self, act: &Act) -> Result<Option<ScheduledGame>, StoreError> {
        let is_endless = self.context.terms.format.is_endless();
        match *act {
            Act::Adjudicate { game, .. }
                if is_endless && self.tournament.schedule().get(game).is_none() =>
            {
                let stored = self.tournament.stored();
                self.context.store.games().scheduled(stored, game).await
            }
            _ => Ok(None),
        }
    }

    async fn act_on_schedule(
        &mut self,
        act: Act,
        reason: Option<String>,
    ) -> Result<StoredAct, HostError> {
        let change = self.decide(&Command::Act { act, reason }).await?;
        let mut commit = self.prepare(&change).await?;

        let stored = commit
            .act
            .take()
            .expect("the change of an act has its entry for the log");
        self.commit_and_apply(change, commit).await?;
        tracing::info!(reason = stored.reason, "{}", stored.summary);
        self.tell(Event::Acted {
            summary: stored.summary.clone(),
            games_left: self.tournament.games_left(),
        });
        Ok(stored)
    }
}
