//! Takes an engine or a network bot through a few games, and says which step fails.
//!
//! The checker is a server for one player. An engine reaches it through the bridge, so what is
//! checked is what a tournament would do.

mod examiner;
mod line;
pub(crate) mod partner;
pub(crate) mod steps;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::time::Duration;

use banqi_client::Client;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use self::examiner::Examiner;
pub use self::steps::Step;
use crate::{Bridge, Engine, Logs, Report};

#[derive(Debug)]
pub struct Failure {
    pub step: Step,
    pub cause: String,
    /// The last lines that were sent (`>`) and answered (`<`).
    pub dialogue: Vec<String>,
    /// An engine's last output, where it is not in the dialogue.
    pub last_words: Vec<String>,
    pub hints: Vec<&'static str>,
    pub logs: Vec<PathBuf>,
}

/// Checks the first bot that connects. It has `clock` for each answer.
pub async fn bot(
    listener: TcpListener,
    clock: Duration,
    on_pass: impl FnMut(Step, &str),
) -> Result<(), Box<Failure>> {
    let (socket, _) = listener.accept().await.map_err(cannot_listen)?;
    drop(listener);
    Examiner::new(socket, clock, on_pass).examine().await
}

/// Checks an engine. It has `clock` to start up, and again for each move.
pub async fn engine(
    engine: Engine,
    logs: Logs,
    clock: Duration,
    mut on_pass: impl FnMut(Step, &str),
) -> Result<(), Box<Failure>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .await
        .map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?.to_string();
    let (to_checker, mut inbox) = mpsc::unbounded_channel();
    let bridge = Bridge {
        player: "engine".into(),
        engine,
        logs,
        games: 1,
        pin: None,
        must_move: false,
    };
    let client = Client::new(&address, &bridge.player).patience(Duration::ZERO);
    // The login is the bridge's doing, not the engine's.
    let on_pass = |step, detail: &str| {
        if step != Step::Login {
            on_pass(step, detail);
        }
    };
    let (verdict, _) = tokio::join!(
        bot(listener, clock, on_pass),
        bridge.play(client, to_checker)
    );
    verdict.map_err(|mut failure| {
        (failure.dialogue, failure.hints) = (Vec::new(), Vec::new());
        while let Ok(report) = inbox.try_recv() {
            let Report::Lost(lost_game) = report else {
                continue;
            };
            let words = lost_game.last_words;
            let is_shown = |heard: &String| words.dialogue.contains(&format!("< {heard}"));
            let stdout = words.heard.filter(|heard| !is_shown(heard));
            let stderr = words.stderr.iter().map(|line| format!("stderr: {line}"));
            failure.last_words = stdout
                .iter()
                .map(|line| format!("stdout: {line}"))
                .chain(stderr)
                .collect();
            (failure.cause, failure.hints) = (lost_game.cause, lost_game.hints);
            (failure.dialogue, failure.logs) = (words.dialogue, words.files);
        }
        failure
    })
}

#[allow(
    clippy::needless_pass_by_value,
    clippy::unnecessary_box_returns,
    reason = "for `map_err`"
)]
fn cannot_listen(cause: std::io::Error) -> Box<Failure> {
    Box::new(Failure::new(
        Step::Login,
        format!("cannot take a connection: {cause}"),
        None,
    ))
}

impl Failure {
    fn new(step: Step, cause: String, hint: Option<&'static str>) -> Self {
        let hints = hint.into_iter().collect();
        Self {
            step,
            cause,
            dialogue: Vec::new(),
            last_words: Vec::new(),
            hints,
            logs: Vec::new(),
        }
    }
}
