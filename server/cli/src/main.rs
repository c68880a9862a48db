//! The `banqi` command.

mod built_in;
mod commands;
mod draw;
mod engines;
mod hosting;
mod input;
mod output;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::commands::Command;
use crate::output::{ClosedPipe, note};

/// The open match server for Chinese dark chess.
///
/// To begin, run `banqi init` and then `banqi run`.
#[derive(Parser)]
#[command(name = "banqi", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The SQLite database
    #[arg(long, global = true, env = "BANQI_DB", default_value = "banqi.db", value_name = "PATH")]
    #[arg(hide_env_values = true, display_order = 900)]
    db: PathBuf,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    let own_warnings = Targets::new().with_target("banqi", LevelFilter::WARN);
    tracing_subscriber::registry().with(log.log_internal_errors(false)).with(own_warnings).init();

    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(cli.command.run(&cli.db));
        // A bot may still be thinking about a game that is over.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            note!("{} {error:#}", console::style("error:").for_stderr().red().bold());
            ExitCode::FAILURE
        }
    }
}
