//! The log, on stderr.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// If stderr is not read, lines beyond these are dropped, so that no game waits for it.
const MOST_QUEUED: usize = 16_384;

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

/// Dropping it writes the lines that are left.
pub(crate) struct Log {
    lines: SyncSender<Vec<u8>>,
    writer: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct Queue(SyncSender<Vec<u8>>);

impl LogArgs {
    pub(crate) fn start(&self, default: LevelFilter) -> Log {
        let (lines, queued) = mpsc::sync_channel::<Vec<u8>>(MOST_QUEUED);
        let writer = std::thread::spawn(move || {
            for line in queued.iter().take_while(|line| !line.is_empty()) {
                let _ = io::stderr().write_all(&line);
            }
        });
        let queue = Queue(lines.clone());
        let layer = tracing_subscriber::fmt::layer()
            .with_writer(move || queue.clone())
            .with_target(false);
        let layer = match self.log_format {
            LogFormat::Text => layer.boxed(),
            LogFormat::Json => layer
                .json()
                .flatten_event(true)
                .with_current_span(false)
                .boxed(),
        };
        let own = Targets::new().with_target("banqi", self.log_level.unwrap_or(default));
        let own = own.with_target("notes", LevelFilter::INFO);
        tracing_subscriber::registry().with(layer).with(own).init();
        if let LogFormat::Json = self.log_format {
            crate::output::send_notes_to_the_log();
        }
        Log {
            lines,
            writer: Some(writer),
        }
    }
}

impl Write for Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if !line.is_empty() {
            let _ = self.0.try_send(line.to_vec());
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if self.lines.try_send(Vec::new()).is_ok() {
            self.writer.take().map(JoinHandle::join);
        }
    }
}
