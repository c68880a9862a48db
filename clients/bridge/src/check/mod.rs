//! Takes an engine or a network bot through a few games, and says which step fails.
//!
//! The checker is a server for one player. An engine reaches it through the bridge, so what is
//! checked is what a tournament would do.

mod connection;
mod examiner;
mod failure;
pub(crate) mod opponent;
pub(crate) mod steps;

use std::net::Ipv4Addr;
use std::time::Duration;

use banqi_client::Client;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use self::examiner::Examiner;
pub use self::failure::Failure;
pub use self::steps::Step;
use crate::bridge::Bridge;
use crate::engine::Engine;
use crate::logs::Logs;
use crate::report::Report;

/// The time that a player has in a check.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub start_up: Duration,
    /// Its clock shows this anew for each move.
    pub each_move: Duration,
    /// Whether it is also told that as a limit for each move, as its tournament will.
    pub is_move_time: bool,
}

impl Allowance {
    pub const fn for_each_answer(time: Duration) -> Self {
        Self {
            start_up: time,
            each_move: time,
            is_move_time: false,
        }
    }
}

/// Checks the first bot that connects.
pub async fn bot(
    listener: TcpListener,
    time: Allowance,
    on_pass: impl FnMut(Step, &str),
) -> Result<(), Box<Failure>> {
    let (socket, _) = listener.accept().await.map_err(cannot_listen)?;
    // Closing the port refuses a second bot at once, instead of leaving it to wait.
    drop(listener);
    Examiner::new(socket, time, on_pass).examine().await
}

/// Checks an engine.
pub async fn engine(
    engine: Engine,
    logs: Logs,
    time: Allowance,
    mut on_pass: impl FnMut(Step, &str),
) -> Result<(), Box<Failure>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .await
        .map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?.to_string();
    let (to_checker, mut inbox) = mpsc::unbounded_channel();
    let bridge = Bridge::new("engine".into(), engine, logs);
    let client = Client::new(&address, &bridge.player).patience(Duration::ZERO);

    // The login is the bridge's doing, not the engine's.
    let on_pass = |step, detail: &str| {
        if step != Step::Login {
            on_pass(step, detail);
        }
    };
    let (verdict, _) = tokio::join!(
        bot(listener, time, on_pass),
        bridge.play(client, to_checker)
    );

    verdict.map_err(|mut failure| {
        // The examiner spoke with the bridge, so its dialogue and hints would mislead.
        failure.dialogue = Vec::new();
        failure.hints = Vec::new();
        while let Ok(report) = inbox.try_recv() {
            if let Report::Lost(loss) = report {
                failure.explain_by(*loss);
            }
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
