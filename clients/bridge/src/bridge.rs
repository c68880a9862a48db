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
use crate::transcript::Transcript;

/// This is longer than the last games need to stop their engines and complete their logs.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(2);
const MOST_FAILURES_WITHOUT_A_MOVE: usize = 10;

#[derive(Debug)]
pub struct Bridge {
    pub player: String,
    pub engine: Engine,
    pub logs: Logs,
    /// How many games it asks the server for at once. Keep it within
    /// [`games_within_file_limit`].
    pub games: u32,
    /// With a pin, the bridge stops rather than start an engine that has changed.
    pub pin: Option<Pin>,
    /// Whether to stop if the engine fails its first games without ever making a move.
    pub must_move: bool,
    /// With these, each game's engine keeps to a core of that game's own.
    pub cores: Option<Arc<Cores>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BridgeError {
    #[error(transparent)]
    Client(#[from] banqi_client::Error),
    #[error(
        "{} has changed in mid-match, so further games would measure another engine",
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

        let (to_bridge, mut tables) = mpsc::unbounded_channel();
        let mut client = pin!(client.max_games(self.games).play_tables(|table| {
            let _ = to_bridge.send(table);
        }));

        let standings = loop {
            while let Some(table) =
                waiting.pop_front_if(|table| games.len() < self.room_for(table, most_engines))
            {
                let launch = self.launch(&table, &reports)?;
                games.spawn(game::play(
                    table,
                    launch,
                    self.cores.clone(),
                    reports.clone(),
                ));
            }

            tokio::select! {
                standings = &mut client => break standings?,
                Some(table) = tables.recv() => waiting.push_back(table),
                Some(played) = games.join_next() => match played {
                    Ok(Played::Over { logs, is_fault, has_moved }) => {
                        self.logs.retire(logs, is_fault);
                        if has_moved {
                            self.must_move = false;
                        }
                        if is_fault {
                            failures += 1;
                        }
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
        let is_in_progress = table.start().nonces.is_some();
        let engines = if is_in_progress {
            self.games.max(most_engines)
        } else {
            self.games
        };
        engines.max(1) as usize
    }

    fn launch(&mut self, table: &Table, reports: &Reports) -> Result<Launch, BridgeError> {
        if let Some(pin) = &mut self.pin
            && !pin.is_unchanged()
        {
            return Err(BridgeError::Changed(pin.path().into()));
        }

        let start = table.start().clone();
        let _ = reports.send(Report::Starting(start.rules));
        Ok(Launch {
            engine: self.engine.clone(),
            player: self.player.clone(),
            transcript: Transcript::new(self.logs.open(start.game)),
            start,
            shares_folder: self.games > 1,
        })
    }
}
