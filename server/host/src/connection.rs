//! One client's socket: its login, then its messages, stamped and handed to their games.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::{
    ClientMessage, DecodeError, ErrorCode, Hello, LineCodec, LineError, ServerMessage,
};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::codec::FramedRead;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use crate::allowance::Allowance;
use crate::crowd::Ticket;
use crate::door::{Admission, Door};
use crate::gate::Visitor;
use crate::link::{Link, Request};
use crate::lobby::{Arrival, Visit};
use crate::outbox::Outbox;
use crate::wire;

const TIME_TO_LOG_IN: Duration = Duration::from_secs(30);
/// How long a closing connection may take to read its last lines.
const LINGER: Duration = Duration::from_secs(2);
const BAD_LINES: Allowance = Allowance::new(100, Duration::from_millis(100));
/// Lines that answer nothing of the server's. More than this are read no faster.
const UNASKED_LINES: Allowance = Allowance::new(1000, Duration::from_millis(10));
/// Most lines are short, and a server may have ten thousand connections.
const FIRST_BUFFER: usize = 512;

pub(crate) async fn serve(
    visitor: Visitor,
    ticket: Ticket,
    door: Arc<Door>,
    closing: CancellationToken,
) {
    let (peer, deadline) = (visitor.address, Instant::now() + TIME_TO_LOG_IN);
    let message = "this server takes only TLS; put tls:// before its address";
    let without_tls = wire::line(&wire::error(ErrorCode::UnsupportedProtocol, message));
    let evicted = ticket.evicted();
    let stream = tokio::select! {
        // Boxed, since a handshake's state is larger than all the rest.
        stream = Box::pin(timeout_at(deadline, visitor.secure(&without_tls))) => stream.ok().flatten(),
        () = evicted.cancelled() => None,
        () = closing.cancelled() => None,
    };
    let visit = Guest {
        peer,
        deadline,
        ticket,
        door,
        closing,
    };
    match stream {
        Some(Either::Left(plain)) => visit.serve(plain.into_split()).await,
        Some(Either::Right(secure)) => visit.serve(tokio::io::split(secure)).await,
        None => {}
    }
}

struct Guest {
    peer: SocketAddr,
    deadline: Instant,
    ticket: Ticket,
    door: Arc<Door>,
    closing: CancellationToken,
}

impl Guest {
    async fn serve(
        self,
        (reader, writer): (impl AsyncRead + Unpin, impl AsyncWrite + Send + 'static),
    ) {
        let Self {
            peer,
            deadline,
            ticket,
            door,
            closing,
        } = self;
        let outbox = Arc::new(Outbox::new(closing));
        let (evicted, reentry) = (ticket.evicted(), ticket.reentry());
        let mut client = Client {
            lines: FramedRead::with_capacity(reader, LineCodec::for_server(), FIRST_BUFFER),
            outbox: Arc::clone(&outbox),
            peer,
            ticket: Some(ticket),
            bad_lines: BAD_LINES,
            unasked_lines: UNASKED_LINES,
        };
        let listen = async {
            client.converse(&door, deadline).await;
            outbox.close();
            let _ticket = client.ticket.take().unwrap_or_else(reentry);
            // Closing a socket with unread input resets it, and the client could lose the last lines.
            let _ = tokio::io::copy(client.lines.get_mut(), &mut tokio::io::sink()).await;
        };
        let speak = async {
            let _ = outbox.write_to(writer).await;
            outbox.close();
        };
        let linger = async {
            outbox.closed().await;
            sleep(LINGER).await;
        };
        let make_room = async {
            evicted.cancelled().await;
            door.metrics.evictions.inc();
            let message = "too many connections have not logged in; send hello at once";
            outbox.close_with(&wire::error(ErrorCode::Busy, message));
            // One turn for the writer, and no wait for a client that may never read.
            tokio::task::yield_now().await;
        };
        tokio::select! {
            biased;
            _ = async { tokio::join!(listen, seldom(speak)) } => {}
            () = seldom(async { tokio::select! { biased; () = linger => {} () = make_room => {} } }) => {}
        }
    }
}

/// Polls `chore` only when it was woken itself, and not with every line that wakes its task.
fn seldom(chore: impl Future) -> impl Future<Output = ()> {
    FuturesUnordered::from_iter([chore]).into_future().map(drop)
}

struct Client<R> {
    lines: FramedRead<R, LineCodec>,
    outbox: Arc<Outbox>,
    peer: SocketAddr,
    /// Until the login.
    ticket: Option<Ticket>,
    bad_lines: Allowance,
    unasked_lines: Allowance,
}

/// Tells the lobby that a link is gone, however its task ends.
struct Presence(Admission, Arc<Link>);

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.context.metrics.players.dec();
        let _ = self.0.lobby.send(Visit::Leave(Arc::clone(&self.1)));
    }
}

impl<R: AsyncRead + Unpin> Client<R> {
    async fn converse(&mut self, door: &Door, deadline: Instant) -> Option<()> {
        let outbox = Arc::clone(&self.outbox);
        let Ok(hello) = timeout_at(deadline, outbox.while_open(self.hello())).await else {
            let message = format!(
                "no hello came within {} s; send it first",
                TIME_TO_LOG_IN.as_secs()
            );
            return self.refuse(ErrorCode::Busy, message);
        };
        let presence = Box::pin(self.log_in(door, hello??)).await?;
        tokio::select! {
            biased;
            ended = self.play(&presence.1) => ended,
            () = seldom(outbox.while_open(outbox.keep_alive())) => None,
        }
    }

    async fn hello(&mut self) -> Option<Hello> {
        loop {
            match self.next().await? {
                ClientMessage::Hello(hello) => return Some(hello),
                ClientMessage::Ping | ClientMessage::Pong => self.slow_down().await,
                _ => self.complain("log in with hello first"),
            }
        }
    }

    async fn log_in(&mut self, door: &Door, hello: Hello) -> Option<Presence> {
        let admission = match door.identify(&hello, self.peer).await {
            Ok(admission) => admission,
            Err((code, message)) => return self.refuse(code, message),
        };
        // Looked up here, so that a long list costs only its sender's time.
        let context = &admission.context;
        let (mut open, mut ended) = (BTreeSet::new(), Vec::new());
        for game in hello.open.iter().copied().collect::<BTreeSet<_>>() {
            if context.boards.is_playing(game, &hello.name) {
                open.insert(game);
                continue;
            }
            self.slow_down().await;
            let Ok(record) = context.own_record(game, &hello.name).await else {
                return self.refuse(ErrorCode::Busy, "the database failed; log in again");
            };
            // A lobby that is still starting has set up no board yet.
            if record.id.is_some() && record.reason.is_none() {
                open.insert(game);
            } else {
                ended.push(wire::game_end(game, &record));
            }
        }
        self.ticket = None;
        self.outbox.enlarge();
        let link = Arc::new(Link::new(
            &admission,
            &hello,
            self.peer,
            Arc::clone(&self.outbox),
        ));
        context.metrics.players.inc();
        let presence = Presence(admission, Arc::clone(&link));
        let (done, seated) = oneshot::channel();
        let token = presence.0.token.clone();
        presence
            .0
            .lobby
            .send(Visit::Arrive(Arrival {
                link,
                token,
                open,
                ended,
                done,
            }))
            .ok()?;
        // The next lines may be for open games, which the link must know first.
        seated.await.ok().map(|()| presence)
    }

    async fn play(&mut self, link: &Arc<Link>) -> Option<()> {
        loop {
            let message = self.next().await?;
            let at = link.context.pace.now();
            let is_asked_for = matches!(message, ClientMessage::Ready(_) | ClientMessage::Move(_));
            match message {
                ClientMessage::Ready(ready) => {
                    link.request(ready.game, Request::Ready(ready), at).await;
                }
                ClientMessage::Move(play) => link.request(play.game, Request::Move(play), at).await,
                ClientMessage::Resign(resign) => {
                    link.request(resign.game, Request::Resign(resign), at).await;
                }
                ClientMessage::Ping | ClientMessage::Pong => {}
                _ => self.complain("you are logged in already; send ready, move or resign"),
            }
            if !(is_asked_for && link.take_prompt()) {
                self.slow_down().await;
            }
        }
    }

    /// The next message, with any ping already answered. `None` at the end.
    async fn next(&mut self) -> Option<ClientMessage> {
        loop {
            // Buffered lines are read without waiting, so a flood would keep this thread.
            tokio::task::coop::consume_budget().await;
            if self.outbox.is_closed() {
                return None;
            }
            let line = self.lines.next().await?;
            match line.map(|line| ClientMessage::parse(&line)) {
                Ok(Ok(message)) => {
                    if message == ClientMessage::Ping {
                        self.outbox.send(&ServerMessage::Pong);
                    }
                    return Some(message);
                }
                Ok(Err(fault @ DecodeError::UnsupportedProtocol(_))) => {
                    return self.refuse(ErrorCode::UnsupportedProtocol, fault.to_string());
                }
                Ok(Err(fault)) => self.complain(&fault.to_string()),
                Err(fault @ LineError::TooLong(_)) => {
                    let message = format!("{fault}; end each message with a line feed");
                    return self.refuse(ErrorCode::LineTooLong, message);
                }
                Err(_) => return None,
            }
        }
    }

    async fn slow_down(&mut self) {
        let early = self.unasked_lines.spend(crate::real_now());
        if !early.is_zero() {
            sleep(early).await;
        }
    }

    fn refuse<T>(&self, code: ErrorCode, message: impl Into<String>) -> Option<T> {
        self.outbox.close_with(&wire::error(code, message));
        None
    }

    fn complain(&mut self, message: &str) {
        if self.bad_lines.allows(crate::real_now()) {
            self.outbox
                .send(&wire::error(ErrorCode::BadMessage, message));
        } else {
            let message = format!("too many bad lines; the last one: {message}");
            self.refuse::<()>(ErrorCode::TooManyErrors, message);
        }
    }
}
