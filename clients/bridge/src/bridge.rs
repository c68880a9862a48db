//! A player that starts an engine for each of its games.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use banqi_client::{Client, Table};
use banqi_protocol::Standing;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::cores::Cores;
use crate::dialects::Launch;
use crate::engine::Engine;
use crate::file_limit::games_within_file_limit;
use crate::game::{self, Played};
use crate::logs::Logs;
use crate::pin::Pin;
use crate::report::{Report, Reports};
use crate::stalls::Stalls;
use crate::transcript::Transcript;
use crate::usage::{Listing, Meter, Meters};

/// This is longer than the last games need to stop their engines and complete their logs.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);
const MOST_FAILURES_WITHOUT_A_MOVE: usize = 10;

#[derive(Clone, Debug)]
pub struct Bridge {
    pub player: String,
    pub engine: Engine,
    pub logs: Logs,
    /// How many games it asks the server for at once. Keep it within
    /// [`games_within_file_limit`].
    pub games: u32,
    /// The engine's files as they were at first, and what to do if they change.
    pub pin: Option<(Pin, OnChange)>,
    /// Whether an engine that only ever lets the time run out forfeits its later games at once.
    pub skips_stalled: bool,
    /// Where the server finds what a pinned engine has used.
    pub meters: Option<Arc<Meters>>,
    /// Whether to stop if the engine fails its first games without ever making a move.
    pub must_move: bool,
    /// With these, each game's engine keeps to a core of that game's own.
    pub cores: Option<Arc<Cores>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnChange {
    Stop,
    Forfeit,
    /// Say so, and play on with the new files.
    Report,
}

#[derive(Debug, thiserror::Error)]
pub enum BridgeError {
    #[error(transparent)]
    Client(#[from] banqi_client::Error),
    #[error(
        "{} has changed or gone in mid-run, so further games would measure another engine",
        .0.display()
    )]
    Changed(PathBuf),
    #[error(
        "{0} has failed {MOST_FAILURES_WITHOUT_A_MOVE} games without a move; \
         try it with `banqi check-engine`"
    )]
    NeverMoves(String),
    /// The open games are not given up. Whether their clocks run on depends on the server.
    #[error("{0}. That is this machine's limit, not the engine's fault; play fewer games at once")]
    Exhausted(String),
}

impl Bridge {
    /// A bridge that plays one game at a time, and watches nothing.
    pub const fn new(player: String, engine: Engine, logs: Logs) -> Self {
        Self {
            player,
            engine,
            logs,
            games: 1,
            pin: None,
            skips_stalled: false,
            meters: None,
            must_move: false,
            cores: None,
        }
    }

    /// Plays the tournament. Dropping the future kills the engines and gives up no game.
    pub async fn play(
        mut self,
        client: Client,
        reports: mpsc::UnboundedSender<Report>,
    ) -> Result<Vec<Standing>, BridgeError> {
        let most_engines = games_within_file_limit(&[self.engine.protocol], 0);
        let mut games = JoinSet::new();
        let mut waiting = VecDeque::new();
        let mut failures = 0;
        let mut stalls = Stalls::default();
        let client = client.features(&[self.engine.protocol.feature()]);

        let (to_bridge, mut tables) = mpsc::unbounded_channel();
        let mut client = pin!(client.max_games(self.games).play_tables(|table| {
            let _ = to_bridge.send(table);
        }));

        let standings = loop {
            while let Some(table) =
                waiting.pop_front_if(|table| games.len() < self.room_for(table, most_engines))
            {
                if let Some(cause) = self.cause_to_forfeit(&table, &stalls, &reports)? {
                    table.forfeit(cause);
                    let player = self.player.clone();
                    let _ = reports.send(Report::Skipped { player, cause });
                    continue;
                }

                let mut launch = self.launch(&table, &reports);
                let listing = self.measure(&mut launch);
                let play = game::play(table, launch, self.cores.clone(), reports.clone());
                games.spawn(async move {
                    let _listing = listing; // The server reads it as the game ends.
                    play.await
                });
            }

            tokio::select! {
                standings = &mut client => break standings?,
                Some(table) = tables.recv() => waiting.push_back(table),
                Some(played) = games.join_next() => match played {
                    Ok(Played::Over { logs, seat, progress, lost }) => {
                        self.logs.retire(logs, lost.is_some());
                        stalls.count(seat, &progress, lost);
                        self.must_move &= progress.moves == 0;
                        failures += usize::from(lost.is_some());
                        if self.must_move && failures >= MOST_FAILURES_WITHOUT_A_MOVE {
                            return Err(BridgeError::NeverMoves(self.player));
                        }
                    }
                    // The table is dropped only now, when the client can no longer resign for it.
                    Ok(Played::Exhausted(fault, _table)) => {
                        return Err(BridgeError::Exhausted(fault.to_string()));
                    }
                    Ok(Played::Abandoned) | Err(_) => {}
                },
            }
        };

        let _ = tokio::time::timeout(SHUTDOWN_TIMEOUT, games.join_all()).await;
        Ok(standings)
    }

    /// How many engines may be running once the engine for `table` has started.
    ///
    /// The server starts a new game while the last one's engine is still quitting, and the new game
    /// waits for that engine's files. A game in progress is left from an earlier login, which may
    /// have asked for more games. Its clock is running, so it waits only if the files do not
    /// suffice.
    fn room_for(&self, table: &Table, most_engines: u32) -> usize {
        let engines = if game::is_in_progress(table.start()) {
            self.games.max(most_engines)
        } else {
            self.games
        };
        engines.max(1) as usize
    }

    /// Why the engine must not play this game, if it must not.
    fn cause_to_forfeit(
        &mut self,
        table: &Table,
        stalls: &Stalls,
        reports: &Reports,
    ) -> Result<Option<&'static str>, BridgeError> {
        if let Some((pin, on_change)) = &mut self.pin
            && let Some(file) = pin.changed_file()
        {
            match on_change {
                OnChange::Stop => return Err(BridgeError::Changed(file)),
                OnChange::Forfeit => {
                    return Ok(Some("the engine was replaced or deleted in mid-run"));
                }
                // An engine that has gone fails as it is started.
                OnChange::Report if let Ok(now) = Pin::of(&self.engine) => {
                    *pin = now;
                    let player = self.player.clone();
                    let _ = reports.send(Report::Changed { player, file });
                }
                OnChange::Report => {}
            }
        }
        let stalled = stalls.cause_to_forfeit(table.start().seat);
        Ok(stalled.filter(|_| self.skips_stalled))
    }

    fn measure(&self, launch: &mut Launch) -> Option<Listing> {
        let (meters, (pin, _)) = self.meters.as_ref().zip(self.pin.as_ref())?;
        let meter = launch.engine.meter.insert(Meter::default());
        let key = (launch.start.game, launch.start.seat);
        Some(meters.list(key, meter.clone(), &pin.sha256_of_all()))
    }

    fn launch(&self, table: &Table, reports: &Reports) -> Launch {
        let start = table.start().clone();
        let _ = reports.send(Report::Starting(start.rules));
        Launch {
            engine: self.engine.clone(),
            player: self.player.clone(),
            transcript: Transcript::new(self.logs.open(start.game)),
            start,
            shares_folder: self.games > 1,
        }
    }
}
