//! The `banqi` command.

mod board_args;
mod commands;
mod draw;
mod engines;
mod input;
mod logging;
mod mgtp;
mod output;
mod player_arg;
mod ports;
mod progress;
mod stop;
mod stored;
mod tournament_file;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::LevelFilter;

use crate::commands::{Cli, Command};
use crate::output::ClosedPipe;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let is_service = matches!(cli.command, Command::Serve(_));
    let _log = cli.logging.start(if is_service {
        LevelFilter::INFO
    } else {
        LevelFilter::WARN
    });
    banqi_host::raise_file_limit();

    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<ClosedPipe>() => ExitCode::SUCCESS,
        Err(error) => {
            output::print_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<()> {
    // The runtime's threads end with the process. Waiting for them would mean waiting for a bot that
    // is still thinking, and detaching them while they exit can crash in glibc's `pthread_detach`.
    let runtime = ManuallyDrop::new(tokio::runtime::Runtime::new()?);
    runtime.block_on(cli.command.run(&cli.db))
}
