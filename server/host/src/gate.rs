//! A listening port, with TLS and a limit on strangers. The players' port and HTTP each have one.

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use crate::crowd::{Crowd, Ticket};
use crate::tls::Tls;

const ACCEPT_RETRY: Duration = Duration::from_millis(10);
const TLS_HANDSHAKE: u8 = 0x16;

pub type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

#[derive(Debug)]
pub struct Gate {
    listener: TcpListener,
    tls: Option<Tls>,
    crowd: Arc<Crowd>,
    /// A file descriptor to give up when there is no other, so that a refusal can be sent.
    spare: Option<UdpSocket>,
    has_warned: bool,
}

#[derive(Debug)]
pub struct Visitor {
    pub address: SocketAddr,
    socket: TcpStream,
    tls: Option<Tls>,
}

/// Raises this process's limit on open files as far as it may, and gives that limit.
pub fn raise_file_limit() -> usize {
    rlimit::increase_nofile_limit(1 << 20)
        .map_or(1024, |files| files.try_into().unwrap_or(usize::MAX))
}

impl Gate {
    /// Strangers never get more than a quarter of the file descriptors.
    pub fn new(listener: TcpListener, tls: Option<Tls>, most_strangers: usize) -> Self {
        let crowd = Crowd::new(most_strangers.min(raise_file_limit() / 4));
        Self {
            listener,
            tls,
            crowd,
            spare: spare(),
            has_warned: false,
        }
    }

    /// The next connection. One for which there is no file descriptor is sent `refusal`.
    pub async fn accept(&mut self, refusal: &[u8]) -> (Visitor, Ticket) {
        let (socket, address) = loop {
            self.spare = self.spare.take().or_else(spare);
            match self.listener.accept().await {
                Ok(accepted) => break accepted,
                Err(cause) if cause.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(cause) => match self.accept_with_spare(&cause, refusal) {
                    Some(accepted) => break accepted,
                    None => tokio::time::sleep(ACCEPT_RETRY).await,
                },
            }
        };
        // Without this a small write may wait 40 ms for an acknowledgement, on a player's clock.
        let _ = socket.set_nodelay(true);
        let ticket = self.crowd.enter(address.ip(), CancellationToken::new());
        (
            Visitor {
                address,
                socket,
                tls: self.tls.clone(),
            },
            ticket,
        )
    }

    fn accept_with_spare(
        &mut self,
        cause: &io::Error,
        refusal: &[u8],
    ) -> Option<(TcpStream, SocketAddr)> {
        drop(self.spare.take()?);
        let (socket, address) = self.listener.accept().now_or_never()?.ok()?;
        if self.crowd.evict() {
            return Some((socket, address));
        }
        if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!("refusing connections: {cause}; raise the limit with `ulimit -n`");
        }
        if let (Ok(mut socket), None) = (socket.into_std(), &self.tls) {
            // Closing a socket with unread input resets it, and the refusal could be lost.
            let _ = io::Read::read(&mut socket, &mut [0; 4096]);
            let _ = socket.write_all(refusal);
        }
        None
    }
}

fn spare() -> Option<UdpSocket> {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).ok()
}

impl Visitor {
    /// Completes any TLS handshake. One who does not begin it is sent `without_tls`.
    pub async fn secure(self, without_tls: &[u8]) -> Option<Stream> {
        let Self {
            mut socket, tls, ..
        } = self;
        let Some(Tls(acceptor)) = tls else {
            return Some(Either::Left(socket));
        };
        let mut first = [0];
        if socket.peek(&mut first).await.ok()? == 1 && first == [TLS_HANDSHAKE] {
            return Some(Either::Right(Box::new(acceptor.accept(socket).await.ok()?)));
        }
        socket.write_all(without_tls).await.ok()?;
        socket.shutdown().await.ok()?;
        let _ = tokio::io::copy(&mut socket, &mut tokio::io::sink()).await;
        None
    }
}
