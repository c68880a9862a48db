//! What one client says: its login, and then its messages, which are stamped and handed to their
//! games.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::{
    ClientMessage, DecodeError, ErrorCode, Hello, LineCodec, LineError, ServerMessage,
};
use banqi_tournament::{TokenHash, Wishes};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;
use tokio::io::AsyncRead;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use super::connection::Door;
use super::features::Features;
use super::limiter::Ticket;
use super::logins::{Admission, Logins};
use super::outbox::Outbox;
use super::session::{Request, Session};
use crate::listed_games::ListedGames;
use crate::mailbox::{Login, Mailbox, Message};
use crate::wire;

pub(super) const TIME_TO_LOG_IN: Duration = Duration::from_secs(30);
/// A client that sends more bad lines than this is closed.
const BAD_LINES: Quota = Quota::per_second(nonzero!(10_u32)).allow_burst(nonzero!(100_u32));
/// Lines that answer nothing of the server's are read no faster than this.
const UNASKED_LINES: Quota = Quota::per_second(nonzero!(100_u32)).allow_burst(nonzero!(1000_u32));
/// Most lines are short, and a server may have ten thousand connections.
const FIRST_BUFFER: usize = 512;

/// Polls `chore` only when it has been woken itself, and not with every line that wakes its task.
pub(super) fn only_when_woken(chore: impl Future) -> impl Future<Output = ()> {
    FuturesUnordered::from_iter([chore])
        .into_future()
        .map(|_| ())
}

/// The reading side of a connection. Its methods return `None` once the connection is over.
pub(super) struct Conversation<R> {
    lines: FramedRead<R, LineCodec>,
    outbox: Arc<Outbox>,
    peer: SocketAddr,
    door: Door,
    /// The client gives this up when it logs in.
    ticket: Option<Ticket>,
    bad_lines: DefaultDirectRateLimiter,
    unasked_lines: DefaultDirectRateLimiter,
}

/// A session that tells its tournament when it is gone, however its task ends.
struct LoggedIn {
    session: Arc<Session>,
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

impl<R: AsyncRead + Unpin> Conversation<R> {
    pub(super) fn new(
        reader: R,
        outbox: Arc<Outbox>,
        peer: SocketAddr,
        door: Door,
        ticket: Ticket,
    ) -> Self {
        Self {
            lines: FramedRead::with_capacity(reader, LineCodec::for_server(), FIRST_BUFFER),
            outbox,
            peer,
            door,
            ticket: Some(ticket),
            bad_lines: RateLimiter::direct(BAD_LINES),
            unasked_lines: RateLimiter::direct(UNASKED_LINES),
        }
    }

    pub(super) async fn run(&mut self, logins: &Logins, accepted_at: Instant) -> Option<()> {
        let login_deadline = accepted_at + TIME_TO_LOG_IN;
        let outbox = Arc::clone(&self.outbox);
        let Ok(hello) = timeout_at(login_deadline, outbox.while_open(self.hello())).await else {
            let seconds = TIME_TO_LOG_IN.as_secs();
            return self.refuse(
                ErrorCode::Busy,
                format!("no hello came within {seconds} s; send it first"),
            );
        };

        let logged_in = Box::pin(self.log_in(logins, hello.flatten()?, accepted_at)).await?;
        tokio::select! {
            biased;
            _ = self.play(&logged_in.session) => {}
            () = only_when_woken(outbox.while_open(outbox.keep_alive())) => {}
        }
        // Whoever hears of the logout must find that this connection no longer holds the place.
        outbox.close();
        None
    }

    pub(super) const fn take_ticket(&mut self) -> Option<Ticket> {
        self.ticket.take()
    }

    /// Reads to the end of the input.
    pub(super) async fn discard_input(&mut self) {
        let _ = tokio::io::copy(self.lines.get_mut(), &mut tokio::io::sink()).await;
    }

    async fn hello(&mut self) -> Option<Hello> {
        loop {
            match self.next_message().await? {
                ClientMessage::Hello(hello) => return Some(hello),
                ClientMessage::Ping | ClientMessage::Pong => self.slow_down().await,
                _ => self.complain("log in with hello first"),
            }
        }
    }

    async fn log_in(
        &mut self,
        logins: &Logins,
        hello: Hello,
        accepted_at: Instant,
    ) -> Option<LoggedIn> {
        // The token is hashed first, so that an unknown name takes as long as a wrong token.
        let token = hello.token.as_deref().map(TokenHash::of);
        let admission = match logins
            .identify(&hello, token.as_ref(), self.peer, self.door)
            .await
        {
            Ok(admission) => admission,
            Err(refusal) => return self.refuse(refusal.code, refusal.message),
        };
        if let Some(lack) = Features::of(&hello).lack_of(admission.context.needed_features) {
            tracing::warn!("{} was refused: {lack}", admission.name);
            return self.refuse(ErrorCode::UnsupportedProtocol, lack);
        }

        let outbox = Arc::downgrade(&self.outbox);
        let enter = |replaced| self.enter(&admission, &hello, token, replaced);
        let Some(entered) = admission.logins.run(accepted_at, outbox, enter).await else {
            self.outbox.close_with(&wire::replaced());
            return None;
        };
        entered
    }

    /// Gives the player's tournament a session for this connection.
    async fn enter(
        &mut self,
        admission: &Admission,
        hello: &Hello,
        token: Option<TokenHash>,
        replaced: CancellationToken,
    ) -> Option<LoggedIn> {
        // This runs in the connection's task, so that a long list costs only its sender's time.
        let looking_up = ListedGames::look_up(&admission.context, &admission.name, hello);
        let Ok(listed) = looking_up.await else {
            self.outbox.close_with(&wire::database_failed());
            return None;
        };

        self.ticket = None;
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

    async fn play(&mut self, session: &Arc<Session>) -> Option<()> {
        loop {
            let message = self.next_message().await?;
            let at = session.context.clock.now();
            let is_answer = matches!(message, ClientMessage::Ready(_) | ClientMessage::Move(_));
            match message {
                ClientMessage::Ready(ready) => {
                    session.request(ready.game, Request::Ready(ready), at).await
                }
                ClientMessage::Move(play) => {
                    session.request(play.game, Request::Move(play), at).await
                }
                ClientMessage::Resign(resign) => {
                    session
                        .request(resign.game, Request::Resign(resign), at)
                        .await
                }
                ClientMessage::Ping | ClientMessage::Pong => {}
                _ => self.complain("you are logged in already; send ready, move or resign"),
            }

            let was_asked_for = is_answer && session.count_answer();
            if !was_asked_for {
                self.slow_down().await;
            }
        }
    }

    /// Reads the next message that can be parsed. If it is a ping, it has been answered.
    async fn next_message(&mut self) -> Option<ClientMessage> {
        loop {
            // Buffered lines are read without waiting, so a flood would keep this thread.
            tokio::task::coop::consume_budget().await;
            if self.outbox.is_closed() {
                return None;
            }

            let line = match self.lines.next().await? {
                Ok(line) => line,
                Err(fault @ LineError::TooLong(_)) => {
                    let message = format!("{fault}; end each message with a line feed");
                    return self.refuse(ErrorCode::LineTooLong, message);
                }
                Err(_) => return None,
            };
            match ClientMessage::parse(&line) {
                Ok(ClientMessage::Ping) => {
                    self.outbox.send(&ServerMessage::Pong);
                    return Some(ClientMessage::Ping);
                }
                Ok(message) => return Some(message),
                Err(fault @ DecodeError::UnsupportedProtocol(_)) => {
                    return self.refuse(ErrorCode::UnsupportedProtocol, fault.to_string());
                }
                Err(fault) => self.complain(&fault.to_string()),
            }
        }
    }

    async fn slow_down(&mut self) {
        self.unasked_lines.until_ready().await;
    }

    fn refuse<T>(&self, code: ErrorCode, message: impl Into<String>) -> Option<T> {
        self.outbox.close_with(&wire::error(code, message));
        None
    }

    fn complain(&self, message: &str) {
        if self.bad_lines.check().is_ok() {
            self.outbox
                .send(&wire::error(ErrorCode::BadMessage, message));
        } else {
            let message = format!("too many bad lines; the last one: {message}");
            self.outbox
                .close_with(&wire::error(ErrorCode::TooManyErrors, message));
        }
    }
}
