//! The `banqi` command.

mod board_args;
mod columns;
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
use std::sync::Arc;
use std::{io, thread};

use clap::Parser;
use tokio::runtime::{Builder, Runtime};
use tracing_subscriber::filter::LevelFilter;

use crate::commands::{Cli, Command};
use crate::output::ClosedPipe;

/// The system's allocator takes a twentieth of a busy server's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    let runtime = ManuallyDrop::new(start_runtime()?);
    runtime.handle().block_on(cli.command.run(&cli.db))
}

/// Tasks never run on the main thread, which may have to wait for a slow terminal.
fn start_runtime() -> io::Result<Arc<Runtime>> {
    if thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        return Runtime::new().map(Arc::new);
    }

    // With one core there is no work to share out, and the simpler scheduler costs less.
    let runtime = Arc::new(Builder::new_current_thread().enable_all().build()?);
    let worker = Arc::clone(&runtime);
    thread::Builder::new().spawn(move || worker.block_on(std::future::pending::<()>()))?;
    Ok(runtime)
}
