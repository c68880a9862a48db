//! What one client says: its login, and then its messages, which are stamped and handed to their
//! games.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::{
    ClientMessage, DecodeError, ErrorCode, Hello, LineCodec, LineError, ServerMessage,
};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use nonzero_ext::nonzero;
use tokio::io::AsyncRead;
use tokio::time::{Instant, timeout_at};
use tokio_util::codec::FramedRead;

use super::arrival::Arrival;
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

        let arrival = Arrival {
            hello: hello.flatten()?,
            peer: self.peer,
            door: self.door,
            accepted_at,
            outbox: Arc::clone(&outbox),
        };
        let logged_in = Box::pin(arrival.log_in(logins, &mut self.ticket)).await?;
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
