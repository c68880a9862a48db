//! A listening port, with TLS and a limit on strangers. Players and HTTP each have one.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::Instant;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use super::limiter::{ConnectionLimiter, Ticket};
use super::tls::Tls;

const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(10);
/// The first byte of every TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;

pub type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    tls: Option<Tls>,
    limiter: Arc<ConnectionLimiter>,
    /// A file descriptor to give up when there is no other, so that a refusal can be sent.
    spare_descriptor: Option<UdpSocket>,
    has_warned: bool,
}

/// A connection that has been accepted, before any TLS handshake.
#[derive(Debug)]
pub struct Incoming {
    pub address: SocketAddr,
    pub(super) accepted_at: Instant,
    socket: TcpStream,
    tls: Option<Tls>,
}

/// Raises this process's limit on open files as far as it may, and returns that limit.
pub fn raise_file_limit() -> usize {
    rlimit::increase_nofile_limit(1 << 20)
        .map_or(1024, |files| files.try_into().unwrap_or(usize::MAX))
}

impl Listener {
    /// Whatever `most_strangers` is, they never get more than a quarter of the file descriptors.
    pub fn new(socket: TcpListener, tls: Option<Tls>, most_strangers: usize) -> Self {
        Self {
            socket,
            tls,
            limiter: ConnectionLimiter::new(most_strangers.min(raise_file_limit() / 4)),
            spare_descriptor: take_descriptor(),
            has_warned: false,
        }
    }

    /// Waits for the next connection. One for which there is no file descriptor is sent `refusal`.
    pub async fn accept(&mut self, refusal: &[u8]) -> (Incoming, Ticket) {
        let (socket, address) = loop {
            self.spare_descriptor = self.spare_descriptor.take().or_else(take_descriptor);
            match self.socket.accept().await {
                Ok(accepted) => break accepted,
                Err(cause) if cause.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(cause) => match self.accept_with_spare(&cause, refusal) {
                    Some(accepted) => break accepted,
                    None => tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await,
                },
            }
        };

        // Without this a small write may wait 40 ms for an acknowledgement, on a player's clock.
        let _ = socket.set_nodelay(true);
        let ticket = self.limiter.admit(address.ip(), CancellationToken::new());
        let tls = self.tls.clone();
        (
            Incoming {
                address,
                accepted_at: Instant::now(),
                socket,
                tls,
            },
            ticket,
        )
    }

    /// Accepts a connection with the spare descriptor. It may stay if a stranger can be evicted in
    /// its place, and is refused otherwise.
    fn accept_with_spare(
        &mut self,
        cause: &io::Error,
        refusal: &[u8],
    ) -> Option<(TcpStream, SocketAddr)> {
        let spare = self.spare_descriptor.take()?;
        drop(spare);
        let (socket, address) = self.socket.accept().now_or_never()?.ok()?;
        if self.limiter.evict() {
            return Some((socket, address));
        }

        if !self.has_warned {
            self.has_warned = true;
            tracing::warn!("refusing connections: {cause}; raise the limit with `ulimit -n`");
        }
        if self.tls.is_none()
            && let Ok(mut socket) = socket.into_std()
        {
            // Closing a socket with unread input resets it, and the refusal could be lost.
            let _ = socket.read(&mut [0; 4096]);
            let _ = socket.write_all(refusal);
        }
        None
    }
}

fn take_descriptor() -> Option<UdpSocket> {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).ok()
}

impl Incoming {
    /// Completes the TLS handshake, if the port has TLS. A client that does not begin one is sent
    /// `without_tls`, and closed.
    pub async fn secure(self, without_tls: &[u8]) -> Option<Stream> {
        let Self {
            mut socket, tls, ..
        } = self;
        let Some(Tls(acceptor)) = tls else {
            return Some(Either::Left(socket));
        };

        let mut first = [0];
        if socket.peek(&mut first).await.ok()? == 1 && first == [TLS_HANDSHAKE] {
            let secured = acceptor.accept(socket).await.ok()?;
            return Some(Either::Right(Box::new(secured)));
        }
        socket.write_all(without_tls).await.ok()?;
        socket.shutdown().await.ok()?;
        let _ = tokio::io::copy(&mut socket, &mut tokio::io::sink()).await;
        None
    }
}
