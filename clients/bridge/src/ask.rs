//! Asking an engine for one action, with no server.

use std::path::PathBuf;
use std::time::Duration;

use banqi_protocol::GameStart;
use banqi_rules::{Action, BySeat, Game, Info};
use tokio::time::{Instant, timeout};

use crate::dialects::{self, Answer, Dialect, Launch, View, WithDialect};
use crate::engine::Engine;
use crate::fault::Fault;
use crate::logs::Logs;
use crate::report::{crash_hint, silence_hint};
use crate::transcript::{Echo, Transcript};

const TIME_TO_START: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub struct Reply {
    /// The action, which may be illegal. It is `None` if the engine resigns.
    pub action: Result<Option<Action>, String>,
    pub info: Info,
    pub time: Duration,
    pub logs: Vec<PathBuf>,
}

/// Starts the engine as if it came back to the game of `start`, which stands at `game`, and asks for
/// its move. `echo` is given all that the engine writes from that question on.
pub async fn ask(engine: Engine, logs: &Logs, start: GameStart, game: &Game, echo: Echo) -> Reply {
    let protocol = engine.protocol;
    let launch = Launch {
        engine,
        player: "engine".into(),
        transcript: Transcript::new(logs.open(start.game)),
        start,
        shares_folder: false,
    };
    launch.log_heading();

    let mut question = Question {
        launch: &launch,
        game,
        echo,
        info: Info::default(),
        time: Duration::ZERO,
    };
    let action = dialects::dispatch(protocol, &mut question).await;
    if let Err(cause) = &action {
        launch.transcript.remark(cause);
    }
    Reply {
        action,
        info: question.info,
        time: question.time,
        logs: launch.transcript.excerpt().files,
    }
}

struct Question<'a> {
    launch: &'a Launch,
    game: &'a Game,
    echo: Echo,
    info: Info,
    time: Duration,
}

impl WithDialect for Question<'_> {
    type Output = Result<Option<Action>, String>;

    async fn run<D: Dialect>(&mut self) -> Self::Output {
        let mut engine = D::spawn(self.launch).map_err(|fault| with_hint(&fault))?;
        if let Err(cause) = self.bring_to_position(&mut engine).await {
            engine.stop().await;
            // Its output is shown only from the question on, which it has not lived to hear.
            for line in self.launch.transcript.excerpt().stderr {
                self.echo.write(format!("{line}\n").as_bytes());
            }
            return Err(cause);
        }
        let answer = self.put_to(&mut engine).await;
        engine.stop().await;

        match answer? {
            Answer::Action(action) => Ok(Some(action)),
            Answer::Resign => Ok(None),
            Answer::Malformed(text) => {
                let protocol = self.launch.engine.protocol;
                let answers = protocol.answers();
                Err(format!("`{text}` is no action; {protocol} takes {answers}"))
            }
        }
    }
}

impl Question<'_> {
    async fn bring_to_position(&self, engine: &mut impl Dialect) -> Result<(), String> {
        let handshake = dialects::bring_to_position(engine, &self.launch.start, self.game);
        let Ok(done) = timeout(TIME_TO_START, handshake).await else {
            let hint = silence_hint(self.launch.engine.protocol);
            let seconds = TIME_TO_START.as_secs();
            return Err(format!("it was not ready within {seconds} s. {hint}"));
        };
        done.map_err(|fault| with_hint(&fault))
    }

    async fn put_to(&mut self, engine: &mut impl Dialect) -> Result<Answer, String> {
        let start = &self.launch.start;
        let view = View {
            game: self.game,
            seat: start.seat,
            clocks: BySeat::from(start.clock),
        };
        let move_time = start.move_time_ms.map(Duration::from_millis);
        let limit = view.clocks[start.seat].min(move_time.unwrap_or(Duration::MAX));

        self.launch.transcript.echo_to(self.echo.clone());
        let asked = Instant::now();
        let answer = timeout(limit, engine.choose(view)).await;
        self.time = asked.elapsed();
        self.info = engine.take_info();
        answer
            .map_err(|_| format!("it did not answer within its {:.3} s", limit.as_secs_f64()))?
            .map_err(|fault| fault.to_string())
    }
}

fn with_hint(fault: &Fault) -> String {
    match crash_hint(fault, false) {
        Some(hint) => format!("{fault}. {hint}"),
        None => fault.to_string(),
    }
}
