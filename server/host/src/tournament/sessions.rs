//! The players who are connected to one tournament.

use std::collections::HashMap;
use std::sync::Arc;

use banqi_protocol::{ServerMessage, Welcome};
use banqi_tournament::PlayerId;

use super::games::GameTasks;
use crate::listed_games::{ListedGames, read_own_records};
use crate::mailbox::Login;
use crate::net::outbox::HEARTBEAT;
use crate::net::session::Session;
use crate::wire;

#[derive(Debug, Default)]
pub(super) struct Sessions(HashMap<PlayerId, Arc<Session>>);

impl Sessions {
    pub(super) fn get(&self, player: PlayerId) -> Option<&Arc<Session>> {
        self.0.get(&player)
    }

    /// Welcomes a session in place of any older one of its player, and seats it at that player's
    /// open games. Every game that the client has asked about gets its start or its end.
    pub(super) async fn welcome(&mut self, login: Login, name: &str, games: &GameTasks) {
        let Login {
            session,
            listed: ListedGames {
                mut open, endings, ..
            },
            seated,
            ..
        } = login;
        if let Some(older) = self.0.insert(session.player, Arc::clone(&session)) {
            older.outbox.close_with(&wire::replaced());
        }

        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        let tournament = session.context.name.clone();
        let welcome = Welcome::new(server, tournament, wire::milliseconds(HEARTBEAT));
        session.outbox.send(&ServerMessage::Welcome(welcome));
        session.outbox.send_lines(&endings);

        for (&game, seat) in games.seats_of(session.player) {
            if session.sit(game, seat.clone()) {
                open.remove(&game);
            }
        }
        // These have ended since the connection's task looked them up.
        let read = read_own_records(&session.context, name, &open, |game, record| {
            session
                .outbox
                .send(&wire::game_end(game, record, session.features));
        });
        if read.await.is_err() {
            session.outbox.close_with(&wire::database_failed());
        }
        let _ = seated.send(());
    }

    /// Forgets a session that has ended. Returns whether it was still its player's current one.
    pub(super) fn remove(&mut self, session: &Arc<Session>) -> bool {
        let is_current = self
            .get(session.player)
            .is_some_and(|own| Arc::ptr_eq(own, session));
        if is_current {
            self.0.remove(&session.player);
            session.leave_all_games();
        }
        is_current
    }

    /// Sends a player `last_line`, and closes its connection, if it has one.
    pub(super) fn close(&mut self, player: PlayerId, last_line: &[u8]) {
        if let Some(session) = self.0.remove(&player) {
            session.outbox.send_lines(last_line);
            session.outbox.close();
            session.leave_all_games();
        }
    }
}

/// A tournament that stops, for whatever cause, leaves nobody connected to nothing.
impl Drop for Sessions {
    fn drop(&mut self) {
        for session in self.0.values() {
            session.outbox.close();
        }
    }
}
