//! A bot that speaks banqi's own protocol. The bridge is its server for one game, so that it is
//! started, limited and logged like any engine.

use std::time::Duration;

use banqi_protocol::{
    ClientMessage, ErrorCode, ErrorReply, GameBegin, GameEnd, GameStart, Hello, LineCodec, Moved,
    ServerMessage, TournamentEnd, Welcome, YourTurn,
};
use banqi_rules::{BySeat, DealMode, Info, Nonce, Ply};
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_util::codec::FramedRead;

use super::dialect::{Answer, Dialect, Launch, View};
use super::port::Port;
use crate::fault::Fault;
use crate::process::Process;
use crate::transcript::Transcript;

/// No ping is sent, so none may ever be due.
const HEARTBEAT: Duration = Duration::from_hours(24);

#[derive(Debug)]
pub(crate) struct Banqi {
    process: Process,
    transcript: Transcript,
    port: Option<Port>,
    connection: Option<FramedRead<TcpStream, LineCodec>>,
    token: String,
    start: GameStart,
    wants_legal: bool,
    info: Info,
}

impl Banqi {
    async fn send(&mut self, message: &ServerMessage) -> Result<(), Fault> {
        let mut line = Vec::new();
        message.write_line(&mut line);
        self.transcript
            .sent(String::from_utf8_lossy(&line).trim_end());

        let connection = self.connection.as_mut().ok_or(Fault::Closed("socket"))?;
        match connection.get_mut().write_all(&line).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.process.why_closed("socket").await),
        }
    }

    async fn refuse(&mut self, code: ErrorCode, why: &str) -> Result<(), Fault> {
        let error = ErrorReply::new(code, why);
        self.send(&ServerMessage::Error(error)).await
    }

    /// The next message that needs more than the reply which any server would give.
    async fn receive(&mut self) -> Result<ClientMessage, Fault> {
        loop {
            let connection = self.connection.as_mut().ok_or(Fault::Closed("socket"))?;
            let line = tokio::select! {
                biased;
                line = connection.next() => line,
                status = self.process.exit() => return Err(Fault::Ended(status?)),
            };
            let Some(Ok(line)) = line else {
                return Err(self.process.why_closed("socket").await);
            };

            self.transcript.answered(&line);
            match ClientMessage::parse(&line) {
                Ok(ClientMessage::Ping) => self.send(&ServerMessage::Pong).await?,
                Ok(ClientMessage::Pong) => {}
                Ok(ClientMessage::Resign(resign)) if resign.crashed => {
                    let note = resign.note.unwrap_or_else(|| "the bot has crashed".into());
                    return Err(Fault::Reported(note));
                }
                Ok(message) => return Ok(message),
                Err(cause) => return Err(Fault::BadMessage(cause)),
            }
        }
    }

    async fn log_in(&mut self) -> Result<(), Fault> {
        let ClientMessage::Hello(hello) = self.receive().await? else {
            return Err(Fault::Reported("the bot did not begin with `hello`".into()));
        };
        let refusal = if hello.token.as_ref() != Some(&self.token) {
            Some((
                ErrorCode::Unauthorized,
                "the bot's `hello` lacks the token of BANQI_TOKEN",
            ))
        } else if self.start.start.is_some() && !hello.has_feature(Hello::START) {
            let why =
                "the game has a set position, but the bot's `hello` lacks the feature \"start\"";
            Some((ErrorCode::UnsupportedProtocol, why))
        } else {
            None
        };
        if let Some((code, why)) = refusal {
            self.refuse(code, why).await?;
            return Err(Fault::Reported(why.into()));
        }

        self.wants_legal = hello.legal;
        let server = concat!("banqi ", env!("CARGO_PKG_VERSION")).to_owned();
        let tournament = format!("game {}", self.start.game);
        let welcome = Welcome::new(server, tournament, HEARTBEAT.as_secs() * 1000);
        self.send(&ServerMessage::Welcome(welcome)).await
    }
}

impl Dialect for Banqi {
    const NEEDS_HISTORY: bool = false;

    fn spawn(launch: &Launch) -> Result<Self, Fault> {
        let port = Port::open()?;
        let token = Nonce::from_bytes(rand::random()).to_string();
        let mut engine = launch.engine.clone();
        engine.env.extend([
            ("BANQI_CONNECT".into(), port.address.to_string()),
            ("BANQI_NAME".into(), launch.player.clone()),
            ("BANQI_TOKEN".into(), token.clone()),
        ]);

        // The bridge gives the nonce and checks the deal. In this mode the bot expects to do neither.
        let mut start = launch.start.clone();
        start.deals = DealMode::Paired;
        start.nonces = None;
        start.paused = false;

        Ok(Self {
            process: Process::spawn(&engine, &[], |_| false, &launch.transcript)?,
            transcript: launch.transcript.clone(),
            port: Some(port),
            connection: None,
            token,
            start,
            wants_legal: false,
            info: Info::default(),
        })
    }

    async fn handshake(&mut self, _: View<'_>) -> Result<(), Fault> {
        if let Some(port) = self.port.take() {
            let stream = port.accept(&mut self.process).await?;
            self.connection = Some(FramedRead::new(stream, LineCodec::for_server()));
        }
        self.log_in().await?;

        self.send(&ServerMessage::GameStart(self.start.clone()))
            .await?;
        let ClientMessage::Ready(_) = self.receive().await? else {
            let why = "the bot did not answer `game_start` with `ready`";
            return Err(Fault::Reported(why.into()));
        };
        let begin = GameBegin::new(self.start.game, BySeat::default());
        self.send(&ServerMessage::GameBegin(begin)).await
    }

    async fn report(&mut self, ply: Ply, view: View<'_>) -> Result<(), Fault> {
        let number = view.game.plies().len();
        let moved = Moved::new(self.start.game, number, ply, view.clocks.into());
        self.send(&ServerMessage::Moved(moved)).await
    }

    async fn choose(&mut self, view: View<'_>) -> Result<Answer, Fault> {
        let game = self.start.game;
        let number = view.game.plies().len() + 1;
        let position = view.game.position();
        let mut turn = YourTurn::new(game, number, *position, view.clocks.into());
        turn.legal = self.wants_legal.then(|| position.legal_actions().to_vec());
        self.send(&ServerMessage::YourTurn(turn)).await?;

        loop {
            match self.receive().await? {
                ClientMessage::Move(play) if play.game == game && play.ply == number => {
                    self.info = play.info.unwrap_or_default();
                    let action = play.action.parse();
                    return Ok(action.map_or(Answer::Malformed(play.action), Answer::Action));
                }
                ClientMessage::Move(_) => {
                    let why = format!("the ply to play is {number}, in game {game}");
                    self.refuse(ErrorCode::NotYourTurn, &why).await?;
                }
                ClientMessage::Resign(_) => return Ok(Answer::Resign),
                _ => {}
            }
        }
    }

    fn take_info(&mut self) -> Info {
        std::mem::take(&mut self.info)
    }

    async fn quit(&mut self, end: Option<GameEnd>) {
        if let Some(mut end) = end {
            end.secret = None;
            end.deal = None;
            end.nonces = Some(BySeat::default());
            let _ = self.send(&ServerMessage::GameEnd(end)).await;
        }
        let last_line = ServerMessage::TournamentEnd(TournamentEnd::new(Vec::new()));
        if self.send(&last_line).await.is_ok() {
            let _ = self.process.exit().await;
        }
    }

    async fn stop(&mut self) {
        self.process.stop().await;
    }
}
