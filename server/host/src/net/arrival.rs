//! From a client's `hello` to its session, by whichever way it has come.

use std::net::SocketAddr;
use std::sync::Arc;

use banqi_protocol::{ErrorCode, Hello, ServerMessage};
use banqi_tournament::{TokenHash, Wishes};
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::connection::Door;
use super::features::Features;
use super::limiter::Ticket;
use super::logins::{Admission, Logins};
use super::outbox::Outbox;
use super::session::Session;
use crate::listed_games::ListedGames;
use crate::mailbox::{Login, Mailbox, Message};
use crate::wire;

/// A client that has said `hello`.
pub(super) struct Arrival {
    pub(super) hello: Hello,
    pub(super) peer: SocketAddr,
    pub(super) door: Door,
    pub(super) accepted_at: Instant,
    pub(super) outbox: Arc<Outbox>,
}

/// A session that tells its tournament when it is gone, however its task ends.
pub(super) struct LoggedIn {
    pub(super) session: Arc<Session>,
    mailbox: Mailbox,
}

impl LoggedIn {
    fn new(session: Session, mailbox: Mailbox) -> Self {
        session.context.metrics.players.inc();
        Self {
            session: Arc::new(session),
            mailbox,
        }
    }
}

impl Drop for LoggedIn {
    fn drop(&mut self) {
        self.session.context.metrics.players.dec();
        let _ = self
            .mailbox
            .send(Message::Logout(Arc::clone(&self.session)));
    }
}

impl Arrival {
    /// Returns `None` if the client does not get in. One that does gives up its `ticket`.
    pub(super) async fn log_in(
        self,
        logins: &Logins,
        ticket: &mut Option<Ticket>,
    ) -> Option<LoggedIn> {
        // The token is hashed first, so that an unknown name takes as long as a wrong token.
        let token = self.hello.token.as_deref().map(TokenHash::of);
        let identified = logins.identify(&self.hello, token.as_ref(), self.peer, self.door);
        let admission = match identified.await {
            Ok(admission) => admission,
            Err(refusal) => return self.refuse(&wire::error(refusal.code, refusal.message)),
        };
        if let Some(lack) = Features::of(&self.hello).lack_of(admission.context.needed_features) {
            tracing::warn!("{} was refused: {lack}", admission.name);
            return self.refuse(&wire::error(ErrorCode::UnsupportedProtocol, lack));
        }

        let outbox = Arc::downgrade(&self.outbox);
        let enter = |replaced| self.enter(&admission, token, ticket, replaced);
        let entered = admission.logins.run(self.accepted_at, outbox, enter).await;
        entered.unwrap_or_else(|| self.refuse(&wire::replaced()))
    }

    /// Gives the player's tournament a session for this connection.
    async fn enter(
        &self,
        admission: &Admission,
        token: Option<TokenHash>,
        ticket: &mut Option<Ticket>,
        replaced: CancellationToken,
    ) -> Option<LoggedIn> {
        let hello = &self.hello;
        // This runs in the connection's task, so that a long list costs only its sender's time.
        let looking_up = ListedGames::look_up(&admission.context, &admission.name, hello);
        let Ok(listed) = looking_up.await else {
            return self.refuse(&wire::database_failed());
        };

        *ticket = None;
        self.outbox.enlarge(listed.endings.len());
        let context = Arc::clone(&admission.context);
        let outbox = Arc::clone(&self.outbox);
        let session = Session::new(context, admission.player, hello, self.peer, outbox);
        let logged_in = LoggedIn::new(session, admission.mailbox.clone());

        let (seated, is_seated) = oneshot::channel();
        let login = Login {
            session: Arc::clone(&logged_in.session),
            token,
            listed,
            wishes: Wishes {
                opponent: hello.opponent.clone(),
                games: hello.stop_after.map(|games| games as usize),
            },
            replaced,
            seated,
        };
        logged_in.mailbox.send(Message::Login(login)).ok()?;
        // The next lines may be for open games, which the session must know first.
        is_seated.await.ok()?;
        Some(logged_in)
    }

    fn refuse(&self, why: &ServerMessage) -> Option<LoggedIn> {
        self.outbox.close_with(why);
        None
    }
}
