//! Players coming and going.

use std::collections::BTreeSet;
use std::sync::Arc;

use banqi_protocol::{ErrorCode, ServerMessage, Welcome};
use banqi_rules::GameId;
use banqi_store::StoredAct;
use banqi_tournament::{PlayerId, TokenHash};
use tokio::sync::oneshot;

use super::Lobby;
use crate::admin::{Act, AdminError, Status};
use crate::error::HostError;
use crate::link::Link;
use crate::outbox::HEARTBEAT;
use crate::tournament::Event;
use crate::wire;

#[derive(Debug)]
pub(crate) enum Visit {
    Arrive(Arrival),
    Leave(Arc<Link>),
    Status(oneshot::Sender<Status>),
    Act {
        act: Box<Act>,
        reason: Option<String>,
        done: oneshot::Sender<Result<StoredAct, AdminError>>,
    },
}

/// A login, with the games that the client believes unfinished.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) link: Arc<Link>,
    /// What it was let in with, which the organizer may have changed meanwhile.
    pub(crate) token: Option<TokenHash>,
    /// Those that were still open a moment ago.
    pub(crate) open: BTreeSet<GameId>,
    /// The endings of the others.
    pub(crate) ended: Vec<ServerMessage>,
    pub(crate) done: oneshot::Sender<()>,
}

impl Lobby {
    pub(super) async fn receive(&mut self, visit: Visit) -> Result<(), HostError> {
        match visit {
            Visit::Arrive(arrival) => self.arrive(arrival).await,
            Visit::Leave(link) => {
                let player = &mut self.players[link.player.0];
                if player
                    .link
                    .take_if(|current| Arc::ptr_eq(current, &link))
                    .is_some()
                {
                    self.scheduler.leave(link.player, self.context.pace.now());
                    tracing::info!(player = self.name_of(link.player), "disconnected");
                    self.report(link.player, Event::Disconnected);
                }
            }
            Visit::Status(done) => drop(done.send(self.status())),
            // Whoever asked has been told that there was no answer, and may have asked again.
            Visit::Act { done, .. } if done.is_closed() => {}
            Visit::Act { act, reason, done } => {
                drop(done.send(self.carry_out(*act, reason).await?));
            }
        }
        Ok(())
    }

    async fn arrive(
        &mut self,
        Arrival {
            link,
            token,
            mut open,
            ended,
            done,
        }: Arrival,
    ) {
        let key = self.tournament.hosting.keys.get(self.name_of(link.player));
        if key.is_some_and(|key| key.token != token) {
            return link.outbox.close_with(&wire::token_changed());
        }
        let player = &mut self.players[link.player.0];
        if let Some(old) = player.link.replace(Arc::clone(&link)) {
            let message = "this player has logged in again, and the new connection takes over";
            old.outbox
                .close_with(&wire::error(ErrorCode::Replaced, message));
        }
        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        let welcome = Welcome::new(
            server,
            self.context.name.clone(),
            wire::milliseconds(HEARTBEAT),
        );
        link.outbox
            .send_all([&ServerMessage::Welcome(welcome)].into_iter().chain(&ended));
        for (&game, (seat, inbox)) in &player.games {
            if link.sit(game, *seat, inbox) {
                open.remove(&game);
            }
        }
        for game in open {
            match self
                .context
                .own_record(game, self.name_of(link.player))
                .await
            {
                Ok(record) => link.outbox.send(&wire::game_end(game, &record)),
                Err(_) => link.outbox.close_with(&wire::error(
                    ErrorCode::Busy,
                    "the database failed; log in again",
                )),
            }
        }
        self.scheduler
            .arrive(link.player, link.max_games, self.context.pace.now());
        tracing::info!(player = self.name_of(link.player), address = %link.address, "connected");
        self.report(link.player, Event::Connected);
        if let Some(farewell) = &self.farewell {
            link.outbox.close_with(farewell);
        }
        let _ = done.send(());
    }

    pub(super) fn name_of(&self, player: PlayerId) -> &str {
        self.tournament.definition.name_of(player)
    }

    pub(super) fn is_remote(&self, player: PlayerId) -> bool {
        self.tournament.definition.entrants[player.0]
            .local
            .is_none()
    }

    fn report(&self, player: PlayerId, event: fn(String) -> Event) {
        if self.is_remote(player) {
            self.tell(event(self.name_of(player).into()));
        }
    }
}
