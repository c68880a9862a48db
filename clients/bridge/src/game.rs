//! One game: an engine's process on one side, and the server's table on the other.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use banqi_client::{Table, TableEvent};
use banqi_protocol::GameStart;
use banqi_rules::{BySeat, Info, Ply, Reason, Seat};
use tokio::time::{Instant, sleep, timeout};

use crate::cores::{Cores, Share};
use crate::dialects::{self, Answer, Dialect, Launch, View, WithDialect, bring_to_position};
use crate::fault::Fault;
use crate::grace;
use crate::logs::LogPair;
use crate::report::{Activity, Loss, Progress, Report, Reports, first_move_hint, silence_hint};

/// How long an engine may take over the last ply, and again over `quit`.
const QUIT_TIMEOUT: Duration = Duration::from_millis(250);
const SLOW_START: Duration = Duration::from_secs(10);
const SLOW_FIRST_MOVE: Duration = Duration::from_secs(40);

pub(crate) enum Played {
    Over {
        logs: LogPair<PathBuf>,
        seat: Seat,
        progress: Progress,
        /// How the game ended, if the engine lost it by a fault.
        lost: Option<Reason>,
    },
    /// The client has stopped, or the server has started the game anew.
    Abandoned,
    /// This machine has run out of something. The table comes back too, since dropping it would
    /// give the game up.
    Exhausted(Fault, Box<Table>),
}

pub(crate) async fn play(
    table: Table,
    mut launch: Launch,
    cores: Option<Arc<Cores>>,
    reports: Reports,
) -> Played {
    let share = match cores {
        Some(cores) => share_of_a_core(&cores, &table).await,
        None => None,
    };
    launch.engine.core = share.as_ref().map(|share| share.core);
    launch.log_heading();
    let transcript = &launch.transcript;

    let mut session = Session {
        table,
        launch: &launch,
        reports: &reports,
        progress: Progress::default(),
        clock: None,
    };
    let fault = tokio::select! {
        biased;
        fault = dialects::dispatch(launch.engine.protocol, &mut session) => fault,
        never = transcript.keep_flushing() => match never {},
    };

    let fault = match fault {
        Some(fault) if fault.is_exhaustion() => {
            return Played::Exhausted(fault, Box::new(session.table));
        }
        Some(fault) => {
            transcript.remark(&fault.to_string());
            session.give_up(&fault).await;
            Some(fault)
        }
        None => None,
    };
    let Some(end) = session.table.ending().await else {
        return Played::Abandoned;
    };

    let note = end
        .note
        .as_ref()
        .map_or_else(String::new, |note| format!(": {note}"));
    transcript.remark(&format!("{} by {}{note}", end.result, end.reason));

    let loss = Loss::of(&launch, &end, fault.as_ref(), &session.progress);
    let files = transcript.close();
    let faulty_ending = loss.is_some().then_some(end.reason);
    if let Some(loss) = loss {
        let _ = reports.send(Report::Lost(Box::new(loss)));
    }
    Played::Over {
        logs: files,
        seat: launch.start.seat,
        progress: session.progress,
        lost: faulty_ending,
    }
}

/// Whether a clock may be running. A deal that the opening shows has its nonces from the start.
pub(crate) fn is_in_progress(start: &GameStart) -> bool {
    start.nonces.is_some() && (start.opening_plies == 0 || start.plies.len() > start.opening_plies)
}

async fn share_of_a_core(cores: &Arc<Cores>, table: &Table) -> Option<Share> {
    let game = table.start().game;
    // A game in progress cannot wait, since its clock is running. It finds no core only if it was
    // begun on a machine that has more.
    if is_in_progress(table.start()) {
        return cores.try_share(game);
    }
    tokio::select! {
        share = cores.share(game) => Some(share),
        _ = table.ending() => None,
    }
}

struct Session<'a> {
    table: Table,
    launch: &'a Launch,
    reports: &'a Reports,
    progress: Progress,
    /// This is `None` until the first ply or turn.
    clock: Option<ClockReading>,
}

/// The engine's clock, as the server last gave it.
#[derive(Clone, Copy)]
struct ClockReading {
    time_left: Duration,
    at: Instant,
}

impl WithDialect for Session<'_> {
    type Output = Option<Fault>;

    /// Runs the engine until it fails or the game is over, and stops it. Returns its fault, if any.
    async fn run<D: Dialect>(&mut self) -> Option<Fault> {
        let mut engine = match D::spawn(self.launch) {
            Ok(engine) => engine,
            Err(fault) => return Some(fault),
        };
        let outcome = match self.start_up(&mut engine).await {
            Ok(true) => self.relay(&mut engine).await,
            Ok(false) => {
                self.progress.was_never_heard = true;
                Ok(())
            }
            Err(fault) => Err(fault),
        };

        if outcome.is_ok() && self.progress.activity == Activity::Idle {
            self.launch.transcript.freeze_excerpt();
            let ending = self.table.ending();
            let _ = timeout(QUIT_TIMEOUT, async { engine.quit(ending.await).await }).await;
        }
        engine.stop().await;
        outcome.err()
    }
}

impl Session<'_> {
    /// Gives the game up as crashed, unless the bridge is stopped or the game ends first.
    async fn give_up(&self, fault: &Fault) {
        let least_time_left = self.clock.map_or(Duration::MAX, |clock| {
            clock.time_left.saturating_sub(clock.at.elapsed())
        });
        let grace = grace::before_reporting(fault, least_time_left);
        if timeout(grace, self.table.ending()).await.is_err() {
            self.table.crash(&fault.to_string());
        }
    }

    /// Starts the engine up. Returns whether it got ready before the game was over.
    async fn start_up<D: Dialect>(&mut self, engine: &mut D) -> Result<bool, Fault> {
        tokio::select! {
            done = bring_to_position(engine, &self.launch.start, self.table.game()) => done?,
            _ = self.table.ending() => return Ok(false),
            never = self.report_silence(SLOW_START, "is not ready") => match never {},
        }
        self.table.ready();
        Ok(true)
    }

    /// Passes plies to the engine and its answers to the server, until the game is over.
    async fn relay(&mut self, engine: &mut impl Dialect) -> Result<(), Fault> {
        loop {
            self.progress.activity = Activity::Idle;
            let flow = match self.table.next().await {
                Some(TableEvent::Moved { ply, clocks, .. }) => {
                    self.report_ply(engine, ply, clocks).await?
                }
                Some(TableEvent::YourTurn { clocks, .. }) => self.take_turn(engine, clocks).await?,
                Some(_) => ControlFlow::Continue(()),
                None => ControlFlow::Break(()),
            };
            if flow.is_break() {
                return Ok(());
            }
        }
    }

    /// Breaks if the game is over and the engine is slow to take the ply in.
    async fn report_ply(
        &mut self,
        engine: &mut impl Dialect,
        ply: Ply,
        clocks: BySeat<Duration>,
    ) -> Result<ControlFlow<()>, Fault> {
        self.progress.activity = Activity::Listening;
        self.note_clock(clocks);
        let ending = self.table.ending();
        let too_late = async {
            ending.await;
            sleep(QUIT_TIMEOUT).await;
        };

        tokio::select! {
            biased;
            reported = engine.report(ply, self.view(clocks)) => reported.map(ControlFlow::Continue),
            () = too_late => Ok(ControlFlow::Break(())),
        }
    }

    /// Breaks if the game ends while the engine thinks.
    async fn take_turn(
        &mut self,
        engine: &mut impl Dialect,
        clocks: BySeat<Duration>,
    ) -> Result<ControlFlow<()>, Fault> {
        self.progress.activity = Activity::Thinking;
        self.note_clock(clocks);
        let asked = Instant::now();
        let silence = self.report_silence(SLOW_FIRST_MOVE, "has not made its first move");

        let answer = tokio::select! {
            biased;
            _ = self.table.ending() => None,
            answer = engine.choose(self.view(clocks)) => Some(answer?),
            never = silence, if self.progress.moves == 0 => match never {},
        };

        let Some(answer) = answer else {
            self.progress.unanswered_for = asked.elapsed();
            return Ok(ControlFlow::Break(()));
        };
        self.progress.longest_move = self.progress.longest_move.max(asked.elapsed());
        self.send_answer(answer, engine.take_info());
        Ok(ControlFlow::Continue(()))
    }

    fn note_clock(&mut self, clocks: BySeat<Duration>) {
        self.clock = Some(ClockReading {
            time_left: clocks[self.launch.start.seat],
            at: Instant::now(),
        });
    }

    fn view(&self, clocks: BySeat<Duration>) -> View<'_> {
        View {
            game: self.table.game(),
            seat: self.launch.start.seat,
            clocks,
        }
    }

    /// Waits, reports that the engine is silent, and never returns. Dropping it cancels the report.
    async fn report_silence(&self, after: Duration, what: &'static str) -> Infallible {
        sleep(after).await;
        let player = self.launch.player.clone();
        let protocol = self.launch.engine.protocol;
        let hint = match self.progress.activity {
            Activity::Starting => Some(silence_hint(protocol)),
            _ => first_move_hint(protocol),
        };
        let _ = self.reports.send(Report::Silent {
            player,
            what,
            after,
            hint,
        });
        std::future::pending().await
    }

    fn send_answer(&mut self, answer: Answer, info: Info) {
        self.progress.moves += 1;
        match answer {
            Answer::Action(action) => self.table.play(&action.to_string(), info),
            Answer::Resign => self.table.resign(),
            Answer::Malformed(text) => {
                self.progress.sent_malformed_answer = true;
                self.table.play(&text, Info::default());
            }
        }
    }
}
