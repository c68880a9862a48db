//! Checking every engine of a tournament file.

use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use banqi_bridge::Logs;
use banqi_bridge::check::{self, Allowance, Failure};
use banqi_runtime::{EngineFolders, locate_engine};
use banqi_store::Location;
use banqi_tournament::{EngineCommand, Hosting, PlayerKind};
use futures_util::{StreamExt, stream};

use super::verdict::Verdict;
use super::{LOG_FOLDER, USUAL_TIME};
use crate::tournament_file::{LoadedFile, engine_folders};

/// Gives the verdicts in the file's order, and each to `on_verdict` as soon as its turn has come.
pub(super) async fn check(
    path: &Path,
    db: &Location,
    logs: &Path,
    clock: Option<Duration>,
    on_verdict: impl Fn(&Verdict) -> Result<()>,
) -> Result<Vec<Verdict>> {
    let file = LoadedFile::read(path)?;
    let folders = engine_folders(path, db, logs);
    let mut checks = Vec::new();
    let definition = &file.contents.definition;
    for player in definition.players() {
        if let PlayerKind::Engine(command) = &definition[player].kind {
            let move_time = definition.time_of(player).move_time();
            let as_in_play = Allowance {
                start_up: file.contents.hosting.no_show.min(USUAL_TIME),
                each_move: move_time.unwrap_or(USUAL_TIME),
                is_move_time: move_time.is_some(),
            };
            let time = clock.map_or(as_in_play, Allowance::for_each_answer);
            checks.push(check_one(
                definition.name_of(player),
                command,
                folders,
                time,
            ));
        }
    }
    ensure!(
        !checks.is_empty(),
        "{} has no engine to check; give a player a `command`",
        path.display()
    );

    let mut checks = stream::iter(checks).buffered(checks_at_once(&file.contents.hosting));
    let mut verdicts = Vec::new();
    while let Some(verdict) = checks.next().await.transpose()? {
        on_verdict(&verdict)?;
        verdicts.push(verdict);
    }
    Ok(verdicts)
}

fn checks_at_once(hosting: &Hosting) -> usize {
    // The organizer expects an engine that takes every core, and so would fail a sound one beside it.
    if hosting.pins_engines {
        return 1;
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    hosting.concurrency.map_or(cores, |games| games.min(cores))
}

async fn check_one(
    player: &str,
    command: &EngineCommand,
    folders: EngineFolders<'_>,
    time: Allowance,
) -> Result<Verdict> {
    let failure = match locate_engine(command, folders.base) {
        Ok(engine) => {
            let engine = engine.away_from(folders.database);
            let logs = Logs::create(folders.logs, LOG_FOLDER, player)?;
            check::engine(engine, logs, time, |_, _| {}).await.err()
        }
        Err(cause) => Some(Box::new(Failure::to_start(cause.to_string()))),
    };
    Ok(Verdict {
        player: Some(player.into()),
        failure,
    })
}
