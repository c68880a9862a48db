//! One tournament, running together with the players that the server starts for it.

use std::time::Duration;

use banqi_bridge::Report;
use banqi_host::{AtTheEnd, Event, HostError, PreparedTournament};
use banqi_tournament::Tournament;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::error::RuntimeError;
use crate::local::LocalLogin;

/// How long the local players may take to hear of the end and complete their logs.
const WINDING_UP: Duration = Duration::from_secs(5);

/// Whatever shows a tournament's progress. It cannot fail, so it cannot stop the tournament.
pub trait Observer {
    fn event(&mut self, event: &Event);
    /// News from one of the engines that the server has started.
    fn report(&mut self, report: &Report);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

/// A tournament that is stored and about to be played.
#[derive(Debug)]
pub(crate) struct HostedTournament {
    pub(crate) prepared: PreparedTournament,
    pub(crate) local_logins: Vec<LocalLogin>,
}

impl HostedTournament {
    pub(crate) const fn tournament(&self) -> &Tournament {
        self.prepared.tournament()
    }

    pub(crate) fn name(&self) -> &str {
        &self.tournament().stored().definition.name
    }

    /// Plays until the tournament ends, `stop` is cancelled, or it or a local player fails.
    pub(crate) async fn play(
        self,
        at_the_end: AtTheEnd,
        observer: impl Observer,
        stop: CancellationToken,
    ) -> Result<Ending, RuntimeError> {
        let games_at_once = self.tournament().concurrency().local;
        let run = |events| self.prepared.run(at_the_end, events);
        supervise(run, &self.local_logins, games_at_once, observer, stop).await
    }
}

/// Runs a host with its local players, each of which plays up to `games_at_once`.
pub(crate) async fn supervise<F>(
    run: impl FnOnce(mpsc::UnboundedSender<Event>) -> F,
    logins: &[LocalLogin],
    games_at_once: usize,
    mut observer: impl Observer,
    stop: CancellationToken,
) -> Result<Ending, RuntimeError>
where
    F: Future<Output = Result<(), HostError>> + Send + 'static,
{
    let max_games = games_at_once.try_into().unwrap_or(u32::MAX);
    let (event_sender, mut events) = mpsc::unbounded_channel();
    let (report_sender, mut reports) = mpsc::unbounded_channel();

    // These run in tasks of their own, so that a slow terminal never delays a game.
    let mut tournament = JoinSet::new();
    let mut players = JoinSet::new();
    let run = run(event_sender);
    // A stop may have ended the engines too, so it must not wait for that terminal either.
    tournament.spawn(stop.clone().run_until_cancelled_owned(run));

    let supervise = async {
        loop {
            tokio::select! {
                biased;
                Some(event) = events.recv() => {
                    if matches!(event, Event::Opened) {
                        players.shutdown().await;
                        for login in logins {
                            players.spawn(login.clone().play(max_games, report_sender.clone()));
                        }
                    }
                    observer.event(&event);
                }
                Some(report) = reports.recv() => observer.report(&report),
                Some(ended) = tournament.join_next() => match ended? {
                    Some(played) => break played?,
                    None => return Ok(Ending::Interrupted),
                },
                Some(left) = players.join_next() => left??,
            }
        }

        let all_left = async { while players.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(WINDING_UP, all_left).await;
        Ok(Ending::Finished)
    };
    let ending = stop.run_until_cancelled(supervise).await;

    // The tournament stops first, so that no game is decided by its players' going.
    tournament.shutdown().await;
    players.shutdown().await;
    while let Ok(report) = reports.try_recv() {
        observer.report(&report);
    }
    ending.unwrap_or(Ok(Ending::Interrupted))
}
