//! One connection to a server.

use std::time::Duration;

use banqi_protocol::{ClientMessage, DEFAULT_PORT, Hello, LineCodec, ServerMessage, Welcome};
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_rustls::client::TlsStream;
use tokio_util::codec::FramedRead;
use tokio_util::either::Either;

use crate::error::Error;
use crate::in_process::Channels;
use crate::tls::Trust;

const TIME_TO_LOG_IN: Duration = Duration::from_secs(10);
const WHERE_TO_CONNECT: &str = "players connect to the HOST:PORT that the tournament's page shows";

/// Why a connection ended.
#[derive(Debug)]
pub(crate) enum Disconnect {
    /// Connecting again may help.
    Lost(String),
    /// Connecting again cannot help.
    Fatal(Error),
}

impl From<Error> for Disconnect {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

fn lost(cause: impl std::fmt::Display) -> Disconnect {
    Disconnect::Lost(cause.to_string())
}

fn closed() -> Disconnect {
    lost("the server closed it")
}

#[derive(Debug)]
pub(crate) enum Connection {
    Socket(Box<Socket>),
    InProcess(Channels),
}

#[derive(Debug)]
pub(crate) struct Socket {
    lines: FramedRead<Either<TcpStream, Box<TlsStream<TcpStream>>>, LineCodec>,
    longest_silence: Duration,
    last_heard: Instant,
}

/// `address` with the default port, if it names none.
pub(crate) fn with_port(address: &str) -> String {
    match address.parse() {
        Ok(ip) => std::net::SocketAddr::new(ip, DEFAULT_PORT).to_string(),
        Err(_) if address.ends_with(']') || !address.contains(':') => {
            format!("{address}:{DEFAULT_PORT}")
        }
        Err(_) => address.to_owned(),
    }
}

pub(crate) async fn dial(address: &str) -> Result<TcpStream, Disconnect> {
    if address.contains('/') {
        return Err(Error::Unreachable {
            address: address.into(),
            cause: format!("this is the address of a web page; {WHERE_TO_CONNECT}"),
        }
        .into());
    }
    let dialled = timeout(TIME_TO_LOG_IN, TcpStream::connect(address)).await;
    let socket = dialled.map_err(|_| lost("no answer"))?.map_err(lost)?;
    // Without this a move may wait 40 ms for an acknowledgement, on the bot's clock.
    socket.set_nodelay(true).map_err(lost)?;
    Ok(socket)
}

async fn start_tls(
    trust: &Trust,
    address: &str,
    socket: TcpStream,
) -> Result<TlsStream<TcpStream>, Disconnect> {
    match timeout(TIME_TO_LOG_IN, trust.secure(address, socket)).await {
        Ok(Ok(stream)) => Ok(stream),
        Ok(Err(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
            Err(Error::Tls(cause.to_string()).into())
        }
        Ok(Err(cause)) => Err(lost(cause)),
        Err(_) => Err(lost("no TLS handshake; check that the server uses TLS")),
    }
}

impl Connection {
    /// Connects, and sends `hello`.
    pub(crate) async fn dial(
        address: &str,
        trust: Option<&Trust>,
        hello: Hello,
    ) -> Result<Self, Disconnect> {
        let socket = dial(address).await?;
        let stream = match trust {
            None => Either::Left(socket),
            Some(trust) => Either::Right(Box::new(start_tls(trust, address, socket).await?)),
        };
        let mut socket = Socket {
            lines: FramedRead::new(stream, LineCodec::for_client()),
            longest_silence: TIME_TO_LOG_IN,
            last_heard: Instant::now(),
        };
        socket.send(&ClientMessage::Hello(hello)).await?;
        Ok(Self::Socket(Box::new(socket)))
    }

    /// Waits for the answer to `hello`.
    pub(crate) async fn welcome(&mut self) -> Result<Welcome, Disconnect> {
        let welcome = loop {
            match self.next().await? {
                ServerMessage::Welcome(welcome) => break welcome,
                ServerMessage::Error(error) => return Err(Error::Refused(error).into()),
                _ => {}
            }
        };
        if let Self::Socket(socket) = self {
            let heartbeat = Duration::from_millis(welcome.heartbeat_ms.clamp(100, 3_600_000));
            socket.longest_silence = 3 * heartbeat;
        }
        Ok(welcome)
    }

    pub(crate) async fn send(&mut self, message: ClientMessage) -> Result<(), Disconnect> {
        match self {
            Self::Socket(socket) => socket.send(&message).await,
            Self::InProcess((to_server, _)) => {
                // If the server has closed the connection, its last messages are still to be read.
                let _ = to_server.send(message);
                Ok(())
            }
        }
    }

    /// The next message. An `error` that closes the connection is a [`Disconnect`].
    pub(crate) async fn next(&mut self) -> Result<ServerMessage, Disconnect> {
        let message = match self {
            Self::Socket(socket) => socket.next().await?,
            Self::InProcess((_, from_server)) => from_server.recv().await.ok_or_else(closed)?,
        };
        match message {
            ServerMessage::Error(error) if error.retry == Some(true) => Err(lost(error)),
            ServerMessage::Error(error) if error.retry == Some(false) => {
                Err(Error::Refused(error).into())
            }
            message => Ok(message),
        }
    }
}

impl Socket {
    async fn send(&mut self, message: &ClientMessage) -> Result<(), Disconnect> {
        let mut line = Vec::new();
        message.write_line(&mut line);
        let stream = self.lines.get_mut();
        let write = async {
            stream.write_all(&line).await?;
            stream.flush().await
        };
        let written = timeout(self.longest_silence, write).await;
        written
            .map_err(|_| lost("the server stopped reading"))?
            .map_err(lost)
    }

    async fn next(&mut self) -> Result<ServerMessage, Disconnect> {
        let read = timeout_at(self.last_heard + self.longest_silence, self.lines.next()).await;
        let line = read.map_err(|_| lost("the server went silent"))?;
        let line = line.ok_or_else(closed)?.map_err(lost)?;
        self.last_heard = Instant::now();

        if line.starts_with(b"HTTP/") {
            return Err(Error::Protocol(format!("it serves web pages; {WHERE_TO_CONNECT}")).into());
        }
        ServerMessage::parse(&line).map_err(|cause| Error::Protocol(cause.to_string()).into())
    }
}
