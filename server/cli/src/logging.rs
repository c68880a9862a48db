//! The log, on stderr.

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// If stderr is not read, lines beyond these are dropped, so that no game waits for it.
const MOST_QUEUED_LINES: usize = 16_384;

#[derive(clap::Args)]
#[command(next_help_heading = "Logging")]
pub(crate) struct LogArgs {
    /// off, error, warn, info or debug [default: warn, and info for `serve`]
    #[arg(
        long,
        global = true,
        env = "BANQI_LOG",
        value_name = "LEVEL",
        hide_env = true
    )]
    log_level: Option<LevelFilter>,
    /// How the log is written
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    /// Starts the log. Dropping the guard writes the lines that are still queued.
    pub(crate) fn start(&self, default_level: LevelFilter) -> WorkerGuard {
        let (writer, guard) = NonBlockingBuilder::default()
            .buffered_lines_limit(MOST_QUEUED_LINES)
            .lossy(true)
            .finish(std::io::stderr());

        let layer = tracing_subscriber::fmt::layer()
            .with_writer(writer)
            .with_target(false);
        let layer = match self.log_format {
            LogFormat::Text => layer.boxed(),
            LogFormat::Json => layer
                .json()
                .flatten_event(true)
                .with_current_span(false)
                .boxed(),
        };
        let targets = Targets::new()
            .with_target("banqi", self.log_level.unwrap_or(default_level))
            .with_target("notes", LevelFilter::INFO);
        tracing_subscriber::registry()
            .with(layer)
            .with(targets)
            .init();

        if let LogFormat::Json = self.log_format {
            crate::output::send_notes_to_the_log();
        }
        guard
    }
}
