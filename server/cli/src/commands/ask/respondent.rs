//! The player who is asked, and its answer.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use banqi_bots::LoadedBot;
use banqi_bridge::{Echo, Engine, Logs, Reply};
use banqi_protocol::GameStart;
use banqi_rules::{BySeat, Info, Position};
use banqi_runtime::{clock_of, locate_engine};
use banqi_store::Location;
use banqi_tournament::{EngineCommand, PlayerKind};
use serde::Serialize;

use super::question::Question;
use crate::player_arg::PlayerArg;

const LOG_FOLDER: &str = "ask";
/// An engine may write without end. Its logs have the last of it.
const MOST_OUTPUT: usize = 1 << 20;

pub(super) enum Respondent {
    Bot(LoadedBot),
    Engine(Box<Engine>, Logs),
}

/// What becomes of all that the engine writes while it thinks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    /// It goes to stderr as it comes.
    Shown,
    Kept,
}

#[derive(Serialize)]
pub(super) struct Answer {
    position: Position,
    /// An action or `resign`. It is `None` if the player gave neither.
    pub(super) action: Option<String>,
    /// Why the player would have lost the game here, apart from resigning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    pub(super) time_ms: u64,
    pub(super) info: Option<Info>,
    output: String,
    pub(super) logs: Vec<String>,
}

impl Respondent {
    pub(super) fn new(
        player: &PlayerArg,
        dir: Option<&Path>,
        logs: &Path,
        db: &Location,
    ) -> Result<Self> {
        let command = match &player.kind {
            PlayerKind::Bot(spec) => return Ok(Self::Bot(spec.parse()?)),
            PlayerKind::Remote | PlayerKind::Human => {
                bail!("ask starts the player itself; write \"banqi:python3 bot.py\"")
            }
            PlayerKind::Engine(command) => EngineCommand {
                dir: dir.map(Into::into),
                ..command.clone()
            },
        };
        let engine = locate_engine(&command, Path::new("."))?.away_from(db.path());
        let name = engine.source().file_stem().unwrap_or_default();
        let logs = Logs::create(logs, LOG_FOLDER, &name.to_string_lossy())?;
        Ok(Self::Engine(Box::new(engine), logs))
    }

    pub(super) fn check_reaches(&self, question: &Question) -> Result<()> {
        let Self::Engine(engine, _) = self else {
            return Ok(());
        };
        let reached = engine.protocol().check_reaches(question.game.start());
        reached.map_err(|cause| anyhow!(cause))
    }

    pub(super) async fn answer(&self, question: &Question, output: Output) -> Answer {
        let start = question.game_start();
        let (keep, kept) = mpsc::channel();
        let reply = match self {
            Self::Bot(bot) => ask_bot(bot, &start, question),
            Self::Engine(engine, logs) => {
                let engine = (**engine).clone();
                banqi_bridge::ask(engine, logs, start, &question.game, echo(output, keep)).await
            }
        };

        let position = *question.game.position();
        let (action, error) = match reply.action {
            Ok(Some(action)) => {
                let fault = position.check(action).err();
                let error = fault.map(|cause| format!("{action} is illegal: {cause}"));
                (Some(action.to_string()), error)
            }
            Ok(None) => (Some("resign".into()), None),
            Err(cause) => (None, Some(cause)),
        };
        let kept: Vec<u8> = kept.try_iter().flatten().collect();
        Answer {
            position,
            action,
            error,
            time_ms: reply.time.as_millis().try_into().unwrap_or(u64::MAX),
            info: Some(reply.info).filter(|info| !info.is_empty()),
            output: String::from_utf8_lossy(&kept).into(),
            logs: reply
                .logs
                .iter()
                .map(|log| log.display().to_string())
                .collect(),
        }
    }
}

fn ask_bot(bot: &LoadedBot, start: &GameStart, question: &Question) -> Reply {
    let asked = Instant::now();
    let clock = clock_of(start, BySeat::from(start.clock)[start.seat]);
    let choice = bot.choose(&question.game, clock, 0);
    Reply {
        action: Ok(choice.as_ref().map(|choice| choice.action)),
        info: choice.map(|choice| choice.info).unwrap_or_default(),
        time: asked.elapsed(),
        logs: Vec::new(),
    }
}

fn echo(output: Output, keep: mpsc::Sender<Vec<u8>>) -> Echo {
    let written = AtomicUsize::new(0);
    Echo::new(move |bytes| {
        if written.fetch_add(bytes.len(), Ordering::Relaxed) >= MOST_OUTPUT {
            return;
        }
        if output == Output::Shown {
            let _ = std::io::stderr().write_all(bytes);
        } else {
            let _ = keep.send(bytes.to_vec());
        }
    })
}
