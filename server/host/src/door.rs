//! Accepting connections, and deciding who may log in.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::Hello;
use banqi_tournament::{PlayerId, TokenHash};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::lobby::Visit;
use crate::{Setup, connection};

/// Running out of file descriptors passes only as connections close, so do not spin on it.
const ACCEPT_RETRY: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct Door {
    tournament: String,
    players: HashMap<String, (PlayerId, Option<TokenHash>)>,
    pub(crate) lobby: mpsc::UnboundedSender<Visit>,
}

impl Door {
    pub(crate) fn new(setup: &Setup, lobby: mpsc::UnboundedSender<Visit>) -> Self {
        let names = setup.definition.entrants.iter().map(|entrant| entrant.name.clone());
        let players = names.zip((0..).map(PlayerId).zip(setup.tokens.iter().cloned())).collect();
        Self { tournament: setup.definition.name.clone(), players, lobby }
    }

    pub(crate) fn identify(&self, hello: &Hello) -> Option<PlayerId> {
        // Hashed first, so that an unknown name takes as long as a wrong token.
        let offered = hello.token.as_deref().map(TokenHash::of);
        let (player, token) = self.players.get(&hello.name)?;
        let is_here = hello.tournament.as_ref().is_none_or(|name| *name == self.tournament);
        (is_here && (token.is_none() || *token == offered)).then_some(*player)
    }

    /// Serves connections until `closing`, then waits for their last lines to leave.
    pub(crate) async fn admit(self, listener: TcpListener, closing: &CancellationToken) {
        let door = Arc::new(self);
        let mut connections = JoinSet::new();
        let mut is_failing = false;
        while let Some(accepted) = closing.run_until_cancelled(listener.accept()).await {
            while connections.try_join_next().is_some() {}
            let was_failing = std::mem::replace(&mut is_failing, accepted.is_err());
            match accepted {
                Ok((socket, peer)) => {
                    connections.spawn(connection::serve(
                        socket,
                        peer,
                        Arc::clone(&door),
                        closing.child_token(),
                    ));
                }
                Err(cause) => {
                    if !was_failing {
                        tracing::warn!("cannot accept connections: {cause}");
                    }
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            }
        }
        drop(listener);
        while connections.join_next().await.is_some() {}
    }
}
