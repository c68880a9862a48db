//! Results to stdout and remarks to stderr, without the panic of `println!` on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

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

pub(crate) fn print_line(line: impl Display) -> Result<()> {
    writeln!(io::stdout(), "{line}").map_err(write_error)
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_line(serde_json::to_string(value)?)
}

/// Prints a line to stdout.
macro_rules! say {
    ($($format:tt)*) => { $crate::output::print_line(format_args!($($format)*)) };
}

/// Prints a line to stderr.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

pub(crate) use {note, say};
