//! `banqi ask`: what a player does in a position, at a ply of a stored game, or over a suite.

mod question;
mod respondent;
mod suite;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use banqi_config::game_after;
use banqi_formats::Opening;
use banqi_rules::{Action, Rules, TimeControl};
use banqi_store::Location;
use banqi_tournament::{TimeLimits, parse_clock, parse_move_time};
use clap::ArgGroup;
use serde::Serialize;

use self::question::Question;
use self::respondent::{Answer, Output, Respondent};
use crate::engines::LogArgs;
use crate::input::Input;
use crate::output::{note, print_json, say};
use crate::player_arg::PlayerArg;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("question").required(true)))]
pub(crate) struct Args {
    /// The player to ask: bot:KIND, or "mgtp:./engine ARGS" (or another protocol)
    #[arg(id = "respondent", value_name = "PLAYER")]
    player: PlayerArg,
    /// Ask in this position, or after these plies
    #[arg(long, value_name = "TEXT", group = "question", conflicts_with_all = ["paths", "id"])]
    position: Option<Opening>,
    /// Ask for this ply of a stored game, with the clocks as they stood; the first is 1
    #[arg(long, value_name = "N", group = "question")]
    ply: Option<usize>,
    /// Ask each line of this file, which has an opening, `;` and the right actions, and give a score
    #[arg(long, value_name = "FILE", group = "question", conflicts_with_all = ["paths", "id"])]
    suite: Option<PathBuf>,
    /// The limit for the move, in place of any clock
    #[arg(long, value_name = "T", value_parser = parse_move_time)]
    move_time: Option<Duration>,
    /// The time on the player's clock [default: that of the stored game, or 15m]
    #[arg(long, value_name = "C", value_parser = parse_clock)]
    clock: Option<TimeControl>,
    /// Where the engine runs [default: beside a program given by path, else here]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    logs: LogArgs,
    /// Print JSON, with the engine's output in it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Serialize)]
struct Reply<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    /// What was played in the stored game.
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Action>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        // Dropping the future kills the engine.
        tokio::select! {
            asked = self.ask(db) => asked,
            () = crate::stop::on_signal()?.cancelled_owned() => bail!("interrupted"),
        }
    }

    async fn ask(&self, db: &Location) -> Result<()> {
        let dir = self.dir.as_deref();
        let respondent = Respondent::new(&self.player, dir, &self.logs.folder, db)?;
        let time = TimeLimits::of(self.clock, self.move_time);
        if let Some(suite) = &self.suite {
            return suite::run(&respondent, suite, time.unwrap_or_default(), self.json).await;
        }

        let question = match &self.position {
            Some(opening) => {
                opening.check(Rules::default())?;
                Question::new(
                    game_after(opening, Rules::default()),
                    time.unwrap_or_default(),
                )
            }
            None => self.stored_ply(db, time).await?,
        };
        respondent.check_reaches(&question)?;
        if !self.json {
            note!("Position  {}", question.game.position());
        }

        let output = if self.json {
            Output::Kept
        } else {
            Output::Shown
        };
        let answer = respondent.answer(&question, output).await;
        if self.json {
            print_json(&Reply {
                answer: &answer,
                played: question.played,
            })?;
        } else {
            print(&answer, question.played)?;
        }
        match answer.error {
            Some(cause) => bail!("{cause}"),
            None => Ok(()),
        }
    }

    async fn stored_ply(&self, db: &Location, time: Option<TimeLimits>) -> Result<Question> {
        let mut games = self.input.open(db).await?;
        let found = games.next().await?;
        let has_more = games.next().await?.is_some();
        games.finish().await?;

        let found = found.context("no game matches; `banqi games` lists them with their ids")?;
        if has_more {
            bail!("several games match; give the --id of only one");
        }
        Question::at_ply(&found, self.ply.unwrap_or_default(), time)
    }
}

/// Only the action goes to stdout, so that a script can take it as it is.
fn print(answer: &Answer, played: Option<Action>) -> Result<()> {
    if let Some(action) = &answer.action {
        say!("{action}")?;
        note!(
            "Time      {:.3} s",
            Duration::from_millis(answer.time_ms).as_secs_f64()
        );
    }
    if let Some(info) = &answer.info {
        note!("Engine    {}", crate::draw::board::engine(info));
    }
    if let Some(played) = played {
        note!("Played    {played} in the game");
    }
    for log in &answer.logs {
        note!("Log       {log}");
    }
    Ok(())
}
