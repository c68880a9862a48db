//! One game: an engine's process on one side, and the server's table on the other.

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::Duration;

use banqi_client::{Table, TableEvent};
use banqi_protocol::GameStart;
use banqi_rules::{BySeat, Game, Info};
use tokio::time::{Instant, sleep, timeout};

use crate::dialects::file::Files;
use crate::dialects::mgtp::Mgtp;
use crate::dialects::socket::Socket;
use crate::dialects::wakasagi::Wakasagi;
use crate::dialects::{Answer, Dialect, Launch, View};
use crate::fault::Fault;
use crate::protocol::Protocol;
use crate::report::{Activity, Conduct, Loss, Report, Reports, silence_hint};

/// How long an engine may take over the last ply, and again over `quit`.
const PARTING: Duration = Duration::from_millis(250);
const SLOW_START: Duration = Duration::from_secs(10);
const SLOW_FIRST_MOVE: Duration = Duration::from_secs(40);

pub(crate) enum Played {
    Over {
        logs: [PathBuf; 2],
        is_fault: bool,
        has_moved: bool,
    },
    /// The client has stopped, or the server has started the game anew.
    Abandoned,
    /// The table comes back too, since dropping it would give the game up.
    Exhausted(Fault, Box<Table>),
}

pub(crate) async fn play(table: Table, launch: Launch, reports: Reports) -> Played {
    let Launch {
        engine,
        player,
        start,
        transcript,
        ..
    } = &launch;
    let GameStart {
        game,
        seat,
        opponent,
        ..
    } = start;
    transcript.remark(&format!(
        "game {game}: {player}, {seat}, against {opponent}"
    ));
    transcript.remark(&format!(
        "{}: {} {:?} in {}",
        engine.protocol,
        engine.program.display(),
        engine.args,
        engine.dir.display()
    ));
    let mut session = Session {
        table,
        launch: &launch,
        reports: &reports,
        conduct: Conduct::default(),
    };
    let fault = match engine.protocol {
        Protocol::Mgtp => session.run::<Mgtp>().await,
        Protocol::SocketNumeric | Protocol::SocketText => session.run::<Socket>().await,
        Protocol::Wakasagi => session.run::<Wakasagi>().await,
        Protocol::File => session.run::<Files>().await,
    };
    let fault = match fault {
        Some(fault) if fault.is_exhaustion() => {
            return Played::Exhausted(fault, Box::new(session.table));
        }
        fault => fault,
    };
    if let Some(fault) = &fault {
        transcript.remark(&fault.to_string());
        session.table.crash(&fault.to_string());
    }
    let Some(end) = session.table.ending().await else {
        return Played::Abandoned;
    };
    let note = end
        .note
        .as_ref()
        .map_or_else(String::new, |note| format!(": {note}"));
    transcript.remark(&format!("{} by {}{note}", end.result, end.reason));
    let loss = Loss::of(&launch, &end, fault.as_ref(), &session.conduct);
    let (files, is_fault) = (transcript.close(), loss.is_some());
    if let Some(loss) = loss {
        let _ = reports.send(Report::Lost(Box::new(loss)));
    }
    Played::Over {
        logs: files,
        is_fault,
        has_moved: session.conduct.moves > 0,
    }
}

struct Session<'a> {
    table: Table,
    launch: &'a Launch,
    reports: &'a Reports,
    conduct: Conduct,
}

impl Session<'_> {
    /// Returns, with the engine gone, once it has failed or the game is over.
    async fn run<D: Dialect>(&mut self) -> Option<Fault> {
        let mut engine = match D::spawn(self.launch) {
            Ok(engine) => engine,
            Err(fault) => return Some(fault),
        };
        let outcome = match self.start_up(&mut engine).await {
            Ok(true) => self.converse(&mut engine).await,
            stopped => stopped.map(drop),
        };
        if outcome.is_ok() && self.conduct.activity == Activity::Idle {
            self.launch.transcript.begin_parting();
            let _ = timeout(PARTING, engine.part()).await;
        }
        engine.stop().await;
        outcome.err()
    }

    /// Whether the engine got ready before the game was over.
    async fn start_up<D: Dialect>(&mut self, engine: &mut D) -> Result<bool, Fault> {
        tokio::select! {
            greeted = greet(engine, &self.launch.start, self.table.game()) => greeted?,
            _ = self.table.ending() => return Ok(false),
            never = self.remark_on_silence(SLOW_START, "is not ready") => match never {},
        }
        self.table.ready();
        Ok(true)
    }

    async fn converse(&mut self, engine: &mut impl Dialect) -> Result<(), Fault> {
        let seat = self.launch.start.seat;
        loop {
            self.conduct.activity = Activity::Idle;
            let Some(event) = self.table.next().await else {
                return Ok(());
            };
            let (game, ending) = (self.table.game(), self.table.ending());
            match event {
                TableEvent::Moved { ply, clocks, .. } => {
                    self.conduct.activity = Activity::Listening;
                    tokio::select! {
                        biased;
                        reported = engine.report(ply, View { game, seat, clocks }) => reported?,
                        () = async { ending.await; sleep(PARTING).await } => return Ok(()),
                    }
                }
                TableEvent::YourTurn { clocks, .. } => {
                    self.conduct.activity = Activity::Thinking;
                    let asked = Instant::now();
                    let answer = tokio::select! {
                        biased;
                        _ = ending => None,
                        answer = engine.choose(View { game, seat, clocks }) => Some(answer?),
                        never = self.remark_on_silence(SLOW_FIRST_MOVE, "has not made its first move"),
                            if self.conduct.moves == 0 => match never {},
                    };
                    self.conduct.longest_move = self.conduct.longest_move.max(asked.elapsed());
                    let Some(answer) = answer else { return Ok(()) };
                    self.pass_on(answer);
                }
                _ => {}
            }
        }
    }

    async fn remark_on_silence(&self, after: Duration, what: &'static str) -> Infallible {
        sleep(after).await;
        let (player, hint) = (
            self.launch.player.clone(),
            silence_hint(self.launch.engine.protocol),
        );
        let _ = self.reports.send(Report::Silent {
            player,
            what,
            after,
            hint,
        });
        std::future::pending().await
    }

    fn pass_on(&mut self, answer: Answer) {
        self.conduct.moves += 1;
        match answer {
            Answer::Action(action) => self.table.play(&action.to_string(), Info::default()),
            Answer::Resign => self.table.resign(),
            Answer::Nonsense(text) => {
                self.conduct.spoke_nonsense = true;
                self.table.play(&text, Info::default());
            }
        }
    }
}

/// Starts the engine up, and brings it to the position of `game`.
async fn greet<D: Dialect>(engine: &mut D, start: &GameStart, game: &Game) -> Result<(), Fault> {
    let (seat, clocks): (_, BySeat<Duration>) = (start.seat, start.clock.into());
    engine.greet(View { game, seat, clocks }).await?;
    if D::NEEDS_HISTORY {
        let mut game = Game::new(start.rules);
        for &ply in &start.plies {
            if game.play(ply).is_ok() {
                engine
                    .report(
                        ply,
                        View {
                            game: &game,
                            seat,
                            clocks,
                        },
                    )
                    .await?;
            }
        }
    }
    Ok(())
}
