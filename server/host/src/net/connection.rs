//! The life of one client's socket: its handshake, its two directions, and how it is closed.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use banqi_protocol::ErrorCode;
use futures_util::future::join;
use tokio::io::{AsyncRead, AsyncWrite, DuplexStream};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use super::conversation::{Conversation, TIME_TO_LOG_IN};
use super::limiter::Ticket;
use super::listener::Incoming;
use super::logins::Logins;
use super::outbox::Outbox;
use crate::wire;

/// How long a closing connection may take to read its last lines.
const LINGER: Duration = Duration::from_secs(2);
/// How long an evicted connection keeps its descriptor if its last line cannot be written.
const EVICTION_GRACE: Duration = Duration::from_millis(250);

/// The way by which a client has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Door {
    Players,
    Browser,
}

/// Serves one connection until it ends, is evicted, or `closing` is cancelled.
pub(crate) async fn serve(
    incoming: Incoming,
    ticket: Ticket,
    logins: Arc<Logins>,
    closing: CancellationToken,
) {
    let peer = incoming.address;
    let accepted_at = incoming.accepted_at;
    let login_deadline = accepted_at + TIME_TO_LOG_IN;
    let message = "this server takes only TLS; put tls:// before its address";
    let without_tls = wire::line(&wire::error(ErrorCode::UnsupportedProtocol, message));
    let evicted = ticket.evicted();

    // The handshake is boxed, since its state is larger than all the rest. It is polled first, so
    // that a client which needs none is told why even if it has been evicted already.
    let stream = tokio::select! {
        biased;
        stream = Box::pin(timeout_at(login_deadline, incoming.secure(&without_tls))) => stream.ok().flatten(),
        () = evicted.cancelled() => None,
        () = closing.cancelled() => None,
    };

    let connection = Connection {
        peer,
        door: Door::Players,
        accepted_at,
        ticket,
        logins,
        closing,
    };
    match stream {
        Some(Either::Left(plain)) => connection.run(plain.into_split()).await,
        Some(Either::Right(secure)) => connection.run(tokio::io::split(secure)).await,
        None => {}
    }
}

/// Serves a browser whose lines are relayed through `pipe`.
pub(crate) async fn serve_browser(
    pipe: DuplexStream,
    peer: SocketAddr,
    ticket: Ticket,
    logins: Arc<Logins>,
    closing: CancellationToken,
) {
    let connection = Connection {
        peer,
        door: Door::Browser,
        accepted_at: Instant::now(),
        ticket,
        logins,
        closing,
    };
    connection.run(tokio::io::split(pipe)).await;
}

struct Connection {
    peer: SocketAddr,
    door: Door,
    accepted_at: Instant,
    ticket: Ticket,
    logins: Arc<Logins>,
    closing: CancellationToken,
}

impl Connection {
    async fn run(
        self,
        (reader, writer): (
            impl AsyncRead + Unpin + Send + 'static,
            impl AsyncWrite + Send + 'static,
        ),
    ) {
        let Self {
            peer,
            door,
            accepted_at,
            ticket,
            logins,
            closing,
        } = self;
        let outbox = Arc::new(Outbox::new(closing));
        let evicted = ticket.evicted();
        let renew_ticket = ticket.renewal();
        let all_written = CancellationToken::new();
        let conversation = Conversation::new(reader, Arc::clone(&outbox), peer, door, ticket);
        let conversation = Arc::new(Mutex::new(conversation));

        let read = async {
            Conversation::run(&conversation, &logins, accepted_at).await;
            outbox.close();
            let mut conversation = conversation.lock().await;
            // A client that has logged out counts as a stranger again.
            let _ticket = conversation.take_ticket().unwrap_or_else(renew_ticket);
            // Closing a socket with unread input resets it, and the client could lose the last lines.
            conversation.discard_input().await;
        };
        let write = async {
            let _ = outbox.write_to(writer).await;
            outbox.close();
            all_written.cancel();
        };
        let linger = async {
            outbox.closed().await;
            sleep(LINGER).await;
        };
        let make_room = async {
            evicted.cancelled().await;
            logins.metrics.evictions.inc();
            let message = "too many connections have not logged in; send hello at once";
            outbox.close_with(&wire::error(ErrorCode::Busy, message));
            let _ = timeout(EVICTION_GRACE, all_written.cancelled()).await;
        };

        tokio::select! {
            biased;
            _ = join(read, write) => {}
            () = linger => {}
            () = make_room => {}
        }
    }
}
