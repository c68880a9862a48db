//! Results to stdout and remarks to stderr, without the panic of `println!` on a closed pipe.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

/// Whoever read the output has stopped, which ends the command quietly.
#[derive(Debug)]
pub(crate) struct ClosedPipe;

impl Display for ClosedPipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the output was closed")
    }
}

impl std::error::Error for ClosedPipe {}

pub(crate) fn write_error(cause: io::Error) -> anyhow::Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::from(cause).context("cannot write the output"),
    }
}

/// What CSV starts with in `file`, or else on stdout.
///
/// A spreadsheet needs a byte-order mark to take a file as UTF-8. A program at the other end of a
/// pipe would take the mark for a part of the first heading, so only an empty file gets one.
pub(crate) fn csv_mark(file: Option<&File>) -> &'static str {
    let metadata = match file {
        Some(file) => file.metadata(),
        None => stdout_as_file().and_then(|file| file.metadata()),
    };
    if metadata.is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
        "\u{feff}"
    } else {
        ""
    }
}

fn stdout_as_file() -> io::Result<File> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    copy.map(File::from)
}

static STOPS_WHEN_UNREAD: AtomicBool = AtomicBool::new(false);

/// Lets a closed stdout end the command. This suits a command whose only work is to print. Any other
/// must finish its work and give its true exit status, whether anyone reads on or not.
pub(crate) fn stop_when_unread() {
    STOPS_WHEN_UNREAD.store(true, Ordering::Relaxed);
}

pub(crate) fn print_line(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}").map_err(write_error) {
        Err(error) if error.is::<ClosedPipe>() && !STOPS_WHEN_UNREAD.load(Ordering::Relaxed) => {
            Ok(())
        }
        written => written,
    }
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(value)?)
}

/// Prints a line to stdout.
macro_rules! say {
    ($($format:tt)*) => { $crate::output::print_line(format_args!($($format)*)) };
}

static NOTES_ARE_LOGGED: AtomicBool = AtomicBool::new(false);

/// Makes every remark a line of the log, so that stderr holds nothing but JSON.
pub(crate) fn send_notes_to_the_log() {
    NOTES_ARE_LOGGED.store(true, Ordering::Relaxed);
}

pub(crate) fn print_note(line: std::fmt::Arguments) {
    if NOTES_ARE_LOGGED.load(Ordering::Relaxed) {
        tracing::info!(target: "notes", "{line}");
    } else {
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }
}

pub(crate) fn print_error(error: &anyhow::Error) {
    if NOTES_ARE_LOGGED.load(Ordering::Relaxed) {
        tracing::error!(target: "notes", "{error:#}");
    } else {
        print_note(format_args!(
            "{} {error:#}",
            console::style("error:").for_stderr().red().bold()
        ));
    }
}

/// Prints a line to stderr.
macro_rules! note {
    ($($format:tt)*) => { $crate::output::print_note(format_args!($($format)*)) };
}

pub(crate) use {note, say};
