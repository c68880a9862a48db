//! The `banqi` command.

mod built_in;
mod commands;
mod draw;
mod engines;
mod hosting;
mod input;
mod logging;
mod mgtp;
mod output;
mod stop;

use std::process::ExitCode;

use banqi_store::Location;
use clap::Parser;
use clap::builder::{OsStringValueParser, TypedValueParser};
use tracing_subscriber::filter::LevelFilter;

use crate::commands::Command;
use crate::output::ClosedPipe;

/// The open match server for Chinese dark chess.
///
/// To begin, run `banqi init` and then `banqi run`.
#[derive(Parser)]
#[command(name = "banqi", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The database: a SQLite file, or a postgres:// URL
    #[arg(
        long,
        global = true,
        env = "BANQI_DB",
        default_value = "banqi.db",
        value_name = "PATH|URL"
    )]
    #[arg(hide_env_values = true, display_order = 900, value_parser = location_parser())]
    db: Location,
    #[command(flatten)]
    logging: logging::LogArgs,
}

fn location_parser() -> impl TypedValueParser<Value = Location> {
    OsStringValueParser::new().map(Location::from)
}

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
