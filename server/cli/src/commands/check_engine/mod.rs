mod field;
mod verdict;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use banqi_bridge::Logs;
use banqi_bridge::check::{self, Allowance, Failure, Step};
use banqi_runtime::address::bind;
use banqi_store::Location;
use banqi_tournament::parse_duration;
use console::style;

use self::verdict::Verdict;
use crate::engines::EngineArgs;
use crate::output::{note, print_json, say};
use crate::ports::parse_players_address;

const LOG_FOLDER: &str = "check-engine";
const USUAL_TIME: Duration = Duration::from_mins(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Instead of starting an engine, wait at this address for a bot, under any name
    #[arg(long, value_name = "ADDR", value_parser = parse_players_address)]
    #[arg(conflicts_with_all = ["command", "protocol", "dir"])]
    listen: Option<SocketAddr>,
    /// Instead of one engine, check all those of this tournament file
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["command", "protocol", "dir", "listen"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    /// The time allowed for starting up, and for each move [default: 60s, or what a --file allows]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    clock: Option<Duration>,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
    /// The engine and its arguments
    #[arg(
        trailing_var_arg = true,
        required_unless_present_any = ["listen", "file"],
        value_name = "ENGINE"
    )]
    command: Vec<String>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let check = async {
            match &self.file {
                Some(file) => self.check_field(file, db).await,
                None => self.check_player(db).await,
            }
        };
        tokio::select! {
            checked = check => checked,
            () = crate::stop::on_signal()?.cancelled_owned() => bail!("interrupted"),
        }
    }

    async fn check_field(&self, file: &Path, db: &Location) -> Result<()> {
        let print = |verdict: &Verdict| {
            if self.json {
                return Ok(());
            }
            verdict.print_briefly()
        };
        let logs = &self.engine.logs.folder;
        let verdicts = field::check(file, db, logs, self.clock, print).await?;
        if self.json {
            print_json(&verdicts.iter().map(Verdict::to_json).collect::<Vec<_>>())?;
        }

        let failures = verdicts.iter().filter(|verdict| verdict.failure.is_some());
        match failures.count() {
            0 => Ok(()),
            failed => bail!("{failed} of {} failed the check", verdicts.len()),
        }
    }

    async fn check_player(&self, db: &Location) -> Result<()> {
        let verdict = Verdict {
            player: None,
            failure: self.examine(db).await?.err(),
        };
        if self.json {
            print_json(&verdict.to_json())?;
        } else {
            verdict.print_in_full()?;
        }

        match verdict.failure {
            Some(failure) => bail!("the check failed at: {}", failure.step.as_str()),
            None => Ok(()),
        }
    }

    async fn examine(&self, db: &Location) -> Result<Result<(), Box<Failure>>> {
        let on_pass = |step: Step, detail: &str| {
            if !self.json {
                let _ = say!("{}    {:<14} {detail}", style("ok").green(), step.as_str());
            }
        };
        let time = Allowance::for_each_answer(self.clock.unwrap_or(USUAL_TIME));
        if let Some(address) = self.listen {
            let port = bind(address, "--listen")?;
            note!("Listening on {}", port.address);
            return Ok(check::bot(port.listener, time, on_pass).await);
        }
        let engine = self.engine.locate(&self.command)?.away_from(db.path());
        let name = engine
            .source()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let logs = Logs::create(&self.engine.logs.folder, LOG_FOLDER, &name)?;
        Ok(check::engine(engine, logs, time, on_pass).await)
    }
}
