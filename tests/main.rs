//! End-to-end tests: the real binary, real sockets and real files.

// The helpers here are test code too, though no `#[test]` marks them.
#![allow(clippy::unwrap_used)]

mod absence;
mod bad_clients;
mod bad_input;
mod coming_back;
mod commands;
mod endings;
mod known_answers;
mod library;
mod secrecy;
mod support;
mod tournament;
