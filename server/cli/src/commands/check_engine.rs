use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, bail};
use banqi_bridge::Logs;
use banqi_bridge::check::{self, Failure, Step};
use banqi_runtime::address::bind;
use banqi_store::Location;
use banqi_tournament::parse_duration;
use console::style;

use crate::engines::EngineArgs;
use crate::output::{note, say};
use crate::ports::parse_players_address;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Instead of starting an engine, wait at this address for a bot, under any name
    #[arg(long, value_name = "ADDR", value_parser = parse_players_address)]
    #[arg(conflicts_with_all = ["command", "protocol", "dir"])]
    listen: Option<SocketAddr>,
    #[command(flatten)]
    engine: EngineArgs,
    /// The time allowed for starting up, and for each move
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    clock: Duration,
    /// The engine and its arguments
    #[arg(
        trailing_var_arg = true,
        required_unless_present = "listen",
        value_name = "ENGINE"
    )]
    command: Vec<String>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let verdict = tokio::select! {
            verdict = self.check(db) => verdict?,
            () = crate::stop::on_signal()?.cancelled_owned() => bail!("interrupted"),
        };
        let Err(failure) = verdict else {
            return say!("Every step passed.");
        };
        print_failure(&failure)?;
        bail!("the check failed at: {}", failure.step.as_str())
    }

    async fn check(&self, db: &Location) -> Result<Result<(), Box<Failure>>> {
        let on_pass = |step: Step, detail: &str| {
            let _ = say!("{}    {:<14} {detail}", style("ok").green(), step.as_str());
        };
        if let Some(address) = self.listen {
            let port = bind(address, "--listen")?;
            note!("Listening on {}", port.address);
            return Ok(check::bot(port.listener, self.clock, on_pass).await);
        }
        let engine = self.engine.locate(&self.command)?.away_from(db.path());
        let name = engine
            .source()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let logs = Logs::create(&self.engine.logs.folder, "check-engine", &name)?;
        Ok(check::engine(engine, logs, self.clock, on_pass).await)
    }
}

fn print_failure(failure: &Failure) -> Result<()> {
    let Failure {
        step,
        cause,
        dialogue,
        last_words,
        hints,
        logs,
    } = failure;
    say!(
        "{}  {:<14} {cause}",
        style("FAIL").red().bold(),
        step.as_str()
    )?;
    for (heading, lines) in [
        ("The last dialogue:", dialogue),
        ("It last wrote:", last_words),
    ] {
        if !lines.is_empty() {
            say!("\n{heading}\n  {}", lines.join("\n  "))?;
        }
    }
    for hint in hints {
        say!("\nHint: {hint}")?;
    }
    logs.iter()
        .try_for_each(|log| say!("Log:  {}", log.display()))
}
