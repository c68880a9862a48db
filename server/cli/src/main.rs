//! The `banqi` command.

mod commands;
mod draw;
mod engines;
mod input;
mod logging;
mod mgtp;
mod output;
mod ports;
mod progress;
mod stop;
mod stored;
mod tournament_file;

use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::LevelFilter;

use crate::commands::{Cli, Command};
use crate::output::ClosedPipe;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_service = matches!(cli.command, Command::Serve(_));
    let log = cli.logging.start(if is_service {
        LevelFilter::INFO
    } else {
        LevelFilter::WARN
    });
    banqi_host::raise_file_limit();

    let outcome = tokio::runtime::Runtime::new()
        .map_err(anyhow::Error::from)
        .and_then(|runtime| {
            let outcome = runtime.block_on(cli.command.run(&cli.db));
            // A bot may still be thinking about a game that is over.
            runtime.shutdown_background();
            outcome
        });
    let code = match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            output::print_error(&error);
            ExitCode::FAILURE
        }
    };
    drop(log);
    code
}
