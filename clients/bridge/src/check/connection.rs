//! The checker's connection to its one player.

use std::collections::VecDeque;
use std::time::Duration;

use banqi_protocol::{ClientMessage, LineCodec, LineError, ServerMessage};
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use crate::transcript::quote;

const RECENT_LINES: usize = 6;
/// How long a player may take to read a line, or to hang up after the last.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) enum ReceiveError {
    Silent,
    Closed,
    Garbled(String),
}

#[derive(Debug)]
pub(super) struct Connection {
    socket: FramedRead<TcpStream, LineCodec>,
    recent: VecDeque<String>,
}

impl Connection {
    pub(super) fn new(socket: TcpStream) -> Self {
        let _ = socket.set_nodelay(true);
        Self {
            socket: FramedRead::new(socket, LineCodec::for_server()),
            recent: VecDeque::new(),
        }
    }

    /// A failure to send shows as an error of the next [`Connection::receive`].
    pub(super) async fn send(&mut self, message: &ServerMessage) {
        let mut line = Vec::new();
        message.write_line(&mut line);
        self.remember('>', &line);
        let _ = timeout(LINGER, self.socket.get_mut().write_all(&line)).await;
    }

    /// The next message that is not a ping or a pong.
    pub(super) async fn receive(
        &mut self,
        patience: Duration,
    ) -> Result<ClientMessage, ReceiveError> {
        let receive = async {
            loop {
                let line = match self.socket.next().await {
                    Some(Ok(line)) => line,
                    Some(Err(fault @ LineError::TooLong(_))) => {
                        return Err(ReceiveError::Garbled(fault.to_string()));
                    }
                    _ => return Err(ReceiveError::Closed),
                };
                let message = ClientMessage::parse(&line);

                // A hello may hold a real token.
                if !matches!(message, Ok(ClientMessage::Hello(_))) {
                    self.remember('<', &line);
                }
                match message.map_err(|fault| ReceiveError::Garbled(fault.to_string()))? {
                    ClientMessage::Ping => self.send(&ServerMessage::Pong).await,
                    ClientMessage::Pong => {}
                    message => return Ok(message),
                }
            }
        };

        timeout(patience, receive)
            .await
            .unwrap_or(Err(ReceiveError::Silent))
    }

    pub(super) fn recent(&self) -> Vec<String> {
        self.recent.iter().cloned().collect()
    }

    /// Closing a socket with unread input resets it, and the player could lose the last lines.
    pub(super) async fn close(mut self) {
        let socket = self.socket.get_mut();
        let _ = socket.shutdown().await;
        let _ = timeout(LINGER, tokio::io::copy(socket, &mut tokio::io::sink())).await;
    }

    fn remember(&mut self, mark: char, line: &[u8]) {
        if self.recent.len() == RECENT_LINES {
            self.recent.pop_front();
        }
        self.recent.push_back(format!("{mark} {}", quote(line)));
    }
}
