//! What one client says: its login, and then its messages, which are stamped and handed to their
//! games.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::{
    ClientMessage, DecodeError, ErrorCode, Hello, LineCodec, LineError, ServerMessage,
};
use futures_util::StreamExt;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;
use tokio::io::AsyncRead;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};
use tokio_util::codec::FramedRead;
use tokio_util::task::AbortOnDropHandle;

use super::arrival::{Arrival, LoggedIn};
use super::connection::Door;
use super::limiter::Ticket;
use super::logins::Logins;
use super::outbox::Outbox;
use super::session::Session;
use crate::wire;

pub(super) const TIME_TO_LOG_IN: Duration = Duration::from_secs(30);
/// A client that sends more bad lines than this is closed.
const BAD_LINES: Quota = Quota::per_second(nonzero!(10_u32)).allow_burst(nonzero!(100_u32));
/// Lines that answer nothing of the server's are read no faster than this.
const UNASKED_LINES: Quota = Quota::per_second(nonzero!(100_u32)).allow_burst(nonzero!(1000_u32));
/// Most lines are short, and a server may have ten thousand connections.
const FIRST_BUFFER: usize = 512;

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

impl<R: AsyncRead + Unpin + Send + 'static> Conversation<R> {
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

    /// Reads until the connection is over.
    pub(super) async fn run(shared: &Arc<Mutex<Self>>, logins: &Logins, accepted_at: Instant) {
        let mut conversation = Arc::clone(shared).lock_owned().await;
        let outbox = Arc::clone(&conversation.outbox);
        let Some(logged_in) = Box::pin(conversation.log_in(logins, accepted_at)).await else {
            return;
        };

        // Each move wakes the reader. In a task of its own, it wakes none of a connection's chores.
        let session = Arc::clone(&logged_in.session);
        let reader = tokio::spawn(async move { conversation.play(&session).await });
        tokio::select! {
            _ = AbortOnDropHandle::new(reader) => {}
            _ = outbox.while_open(outbox.keep_alive()) => {}
        }

        // Whoever hears of the logout must find that this connection no longer holds the place, and
        // that its reader has stopped.
        outbox.close();
        drop(shared.lock().await);
    }

    async fn log_in(&mut self, logins: &Logins, accepted_at: Instant) -> Option<LoggedIn> {
        let login_deadline = accepted_at + TIME_TO_LOG_IN;
        let outbox = Arc::clone(&self.outbox);
        let Ok(hello) = timeout_at(login_deadline, outbox.while_open(self.hello())).await else {
            let seconds = TIME_TO_LOG_IN.as_secs();
            return self.refuse(
                ErrorCode::Busy,
                format!("no hello came within {seconds} s; send it first"),
            );
        };

        let arrival = Arrival {
            hello: hello.flatten()?,
            peer: self.peer,
            door: self.door,
            accepted_at,
            outbox,
        };
        arrival.log_in(logins, &mut self.ticket).await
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

    async fn play(&mut self, session: &Arc<Session>) -> Option<()> {
        loop {
            let message = self.next_message().await?;
            let is_answer = matches!(message, ClientMessage::Ready(_) | ClientMessage::Move(_));
            if matches!(message, ClientMessage::Hello(_)) {
                self.complain("you are logged in already; send ready, move or resign");
            }
            session.receive(message).await;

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

            // Otherwise a line would be read in two parts whenever it reaches the buffer's end.
            self.lines.read_buffer_mut().reserve(FIRST_BUFFER / 2);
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
