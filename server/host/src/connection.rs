//! One client's socket: its login, then its messages, stamped and handed to their games.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banqi_protocol::{
    ClientMessage, DecodeError, ErrorCode, LineCodec, LineError, ServerMessage, clean_text,
};
use futures_util::StreamExt;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio::sync::oneshot;
use tokio_util::codec::FramedRead;
use tokio_util::sync::CancellationToken;

use crate::door::Door;
use crate::link::{Act, Link};
use crate::lobby::Visit;
use crate::outbox::Outbox;
use crate::wire;

const TIME_TO_LOG_IN: Duration = Duration::from_secs(30);
/// How long a closing connection may take to read its last lines.
const LINGER: Duration = Duration::from_secs(2);
/// A client may send this many bad lines in a burst, and one more every `BAD_LINE_FORGIVEN`.
const BAD_LINES: u32 = 100;
const BAD_LINE_FORGIVEN: Duration = Duration::from_millis(100);

pub(crate) async fn serve(
    socket: TcpStream,
    peer: SocketAddr,
    door: Arc<Door>,
    closed: CancellationToken,
) {
    // Without this a small write may wait 40 ms for an acknowledgement, on a player's clock.
    let _ = socket.set_nodelay(true);
    let (reader, writer) = socket.into_split();
    let outbox = Arc::new(Outbox::new(closed));
    let mut client = Client {
        lines: FramedRead::new(reader, LineCodec::for_server()),
        outbox: Arc::clone(&outbox),
        peer,
        all_forgiven_at: crate::now(),
    };
    let listen = async {
        client.converse(&door).await;
        outbox.close();
        // Closing a socket with unread input resets it, and the client could lose the last lines.
        let _ = tokio::io::copy(client.lines.get_mut(), &mut tokio::io::sink()).await;
    };
    let speak = async {
        let _ = outbox.write_to(writer).await;
        outbox.close();
    };
    let linger = async {
        outbox.closed().await;
        tokio::time::sleep(LINGER).await;
    };
    tokio::select! {
        biased;
        _ = async { tokio::join!(listen, speak) } => {}
        () = linger => {}
    }
}

struct Client {
    lines: FramedRead<OwnedReadHalf, LineCodec>,
    outbox: Arc<Outbox>,
    peer: SocketAddr,
    /// Each bad line moves this later.
    all_forgiven_at: Instant,
}

/// Tells the lobby that a link is gone, however its task ends.
struct Presence<'a>(&'a Door, Arc<Link>);

impl Drop for Presence<'_> {
    fn drop(&mut self) {
        let _ = self.0.lobby.send(Visit::Leave(Arc::clone(&self.1)));
    }
}

impl Client {
    async fn converse(&mut self, door: &Door) -> Option<()> {
        let Ok(login) = tokio::time::timeout(TIME_TO_LOG_IN, self.log_in(door)).await else {
            let message =
                format!("no hello came within {} s; send it first", TIME_TO_LOG_IN.as_secs());
            self.outbox.close_with(&wire::error(ErrorCode::Busy, message));
            return None;
        };
        let (presence, seated) = login?;
        // The next lines may be for open games, which the link must know first.
        seated.await.ok()?;
        let outbox = Arc::clone(&self.outbox);
        tokio::select! {
            biased;
            ended = self.play(&presence.1) => ended,
            never = outbox.keep_alive() => match never {},
        }
    }

    async fn log_in<'a>(
        &mut self,
        door: &'a Door,
    ) -> Option<(Presence<'a>, oneshot::Receiver<()>)> {
        let hello = loop {
            match self.next().await? {
                (ClientMessage::Hello(hello), _) => break hello,
                (_, at) => self.complain("log in with hello first", at),
            }
        };
        let Some(player) = door.identify(&hello) else {
            tracing::warn!(
                "{} was refused as {:?}: unknown name or wrong token",
                self.peer,
                clean_text(&hello.name)
            );
            let message =
                "unknown name or wrong token; check both, and the tournament, with the organizer";
            self.outbox.close_with(&wire::error(ErrorCode::Unauthorized, message));
            return None;
        };
        let link = Arc::new(Link::new(player, &hello, Arc::clone(&self.outbox)));
        let (done, seated) = oneshot::channel();
        door.lobby.send(Visit::Arrive { link: Arc::clone(&link), open: hello.open, done }).ok()?;
        Some((Presence(door, link), seated))
    }

    async fn play(&mut self, link: &Arc<Link>) -> Option<()> {
        loop {
            let (message, at) = self.next().await?;
            match message {
                ClientMessage::Ready(ready) => link.act(ready.game, Act::Ready(ready), at).await,
                ClientMessage::Move(play) => link.act(play.game, Act::Move(play), at).await,
                ClientMessage::Resign(resign) => {
                    link.act(resign.game, Act::Resign(resign), at).await;
                }
                _ => self.complain("you are logged in already; send ready, move or resign", at),
            }
        }
    }

    /// The next message that is not a ping or a pong, and when it was read. `None` at the end.
    async fn next(&mut self) -> Option<(ClientMessage, Instant)> {
        loop {
            // Buffered lines are read without waiting, so a flood would keep this thread.
            tokio::task::coop::consume_budget().await;
            let line = tokio::select! {
                biased;
                () = self.outbox.closed() => return None,
                line = self.lines.next() => line?,
            };
            let at = crate::now();
            match line.map(|line| ClientMessage::parse(&line)) {
                Ok(Ok(ClientMessage::Ping)) => self.outbox.send(&ServerMessage::Pong),
                Ok(Ok(ClientMessage::Pong)) => {}
                Ok(Ok(message)) => return Some((message, at)),
                Ok(Err(fault @ DecodeError::UnsupportedProtocol(_))) => {
                    self.outbox.close_with(&wire::error(
                        ErrorCode::UnsupportedProtocol,
                        fault.to_string(),
                    ));
                }
                Ok(Err(fault)) => self.complain(&fault.to_string(), at),
                Err(fault @ LineError::TooLong(_)) => {
                    let message = format!("{fault}; end each message with a line feed");
                    self.outbox.close_with(&wire::error(ErrorCode::LineTooLong, message));
                }
                Err(_) => return None,
            }
        }
    }

    fn complain(&mut self, message: &str, at: Instant) {
        self.all_forgiven_at = self.all_forgiven_at.max(at) + BAD_LINE_FORGIVEN;
        if self.all_forgiven_at > at + BAD_LINES * BAD_LINE_FORGIVEN {
            let message = format!("too many bad lines; the last one: {message}");
            self.outbox.close_with(&wire::error(ErrorCode::TooManyErrors, message));
        } else {
            self.outbox.send(&wire::error(ErrorCode::BadMessage, message));
        }
    }
}
