//! The platform's protocols up to 2020: the engine connects to the bridge, and moves unprompted.

use std::io;

use banqi_protocol::GameEnd;
use banqi_rules::Ply;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::dialect::{Answer, Dialect, Launch, View};
use super::port::Port;
use super::socket_messages::Notation;
use crate::fault::Fault;
use crate::process::{Process, without_byte_order_mark};
use crate::protocol::Protocol;
use crate::transcript::{Transcript, quote};

#[derive(Debug)]
pub(crate) struct Socket {
    process: Process,
    notation: Notation,
    transcript: Transcript,
    port: Option<Port>,
    stream: Option<TcpStream>,
    has_sent_turn: bool,
}

impl Socket {
    async fn send(&mut self, message: &str) -> Result<(), Fault> {
        self.transcript.sent(message);

        // A frame starts with its length in base 128, the low digit first.
        let length = [message.len() % 128, message.len() / 128];
        let mut frame = length
            .map(|byte| u8::try_from(byte).unwrap_or(u8::MAX))
            .to_vec();
        frame.extend(message.as_bytes());
        let stream = self.stream.as_mut().ok_or(Fault::Closed("socket"))?;
        match stream.write_all(&frame).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.process.why_closed("socket").await),
        }
    }

    async fn receive(&mut self) -> Result<Vec<u8>, Fault> {
        let stream = self.stream.as_mut().ok_or(Fault::Closed("socket"))?;
        let frame = tokio::select! {
            biased;
            frame = read_frame(stream) => frame,
            status = self.process.exit() => return Err(Fault::Ended(status?)),
        };
        let Ok(frame) = frame else {
            return Err(self.process.why_closed("socket").await);
        };
        self.transcript.answered(&frame);
        Ok(without_byte_order_mark(&frame).to_vec())
    }

    async fn exchange(&mut self, message: &str, wanted: &'static str) -> Result<(), Fault> {
        self.send(message).await?;
        match self.receive().await? {
            frame if frame.starts_with(wanted.as_bytes()) => Ok(()),
            frame => Err(Fault::Unexpected {
                got: quote(&frame),
                wanted,
            }),
        }
    }

    async fn send_turn(&mut self, view: View<'_>) -> Result<(), Fault> {
        if self.has_sent_turn {
            return Ok(());
        }
        self.has_sent_turn = true;
        self.exchange(&Notation::turn(view), "/turn").await
    }
}

impl Dialect for Socket {
    const NEEDS_HISTORY: bool = false;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let port = Port::open()?;
        let address = [
            port.address.ip().to_string(),
            port.address.port().to_string(),
        ];
        let is_text = launch.engine.protocol == Protocol::SocketText;
        Ok(Self {
            process: Process::spawn(&launch.engine, &address, |_| false, &launch.transcript)?,
            notation: if is_text {
                Notation::Text
            } else {
                Notation::Numeric
            },
            transcript: launch.transcript.clone(),
            port: Some(port),
            stream: None,
            has_sent_turn: false,
        })
    }

    async fn handshake(&mut self, view: View<'_>) -> Result<(), Fault> {
        if let Some(port) = self.port.take() {
            self.stream = Some(port.accept(&mut self.process).await?);
        }

        self.exchange(&self.notation.start(view), "/start").await?;
        // An engine on turn starts to think at `/turn`, so it gets that only once its clock runs.
        if view.is_on_turn() {
            Ok(())
        } else {
            self.send_turn(view).await
        }
    }

    async fn report(&mut self, ply: Ply, view: View<'_>) -> Result<(), Fault> {
        self.send(&self.notation.ply(ply, view)).await
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        self.send_turn(view).await?;
        let frame = self.receive().await?;
        let malformed = || Answer::Malformed(format!("frame: {}", quote(&frame)));
        Ok(self.notation.parse_answer(&frame).unwrap_or_else(malformed))
    }

    async fn quit(&mut self, _: Option<GameEnd>) {
        if self.notation == Notation::Text && self.send("/exit").await.is_ok() {
            let _ = self.process.exit().await;
        }
    }

    async fn stop(&mut self) {
        self.process.stop().await;
    }
}

async fn read_frame(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut length = [0; 2];
    stream.read_exact(&mut length).await?;
    let mut frame = vec![0; usize::from(length[0]) + 128 * usize::from(length[1])];
    stream.read_exact(&mut frame).await?;
    Ok(frame)
}
