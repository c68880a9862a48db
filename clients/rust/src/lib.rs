//! Write a dark chess bot for a banqi server: one trait, and a `main` of one line.
//!
//! ```no_run
#![doc = include_str!("../examples/first_bot.rs")]
//! ```
//!
//! Run it with `--connect HOST:PORT --name NAME`. The library logs in, reconnects after a lost
//! connection or a server restart, keeps the game's state, and checks each deal against the
//! server's commitment. To run a bot inside your own program, use [`Client`].
#![warn(missing_docs, clippy::missing_errors_doc)]

mod bot;
mod client;
mod connection;
mod deal_check;
mod error;
mod in_process;
mod launcher;
mod notice;
mod open_games;
mod table;
#[cfg(test)]
mod tests;
mod tls;

pub use banqi_protocol as protocol;
pub use banqi_rules as rules;
pub use bot::{Bot, Decision, Turn};
pub use client::Client;
pub use deal_check::DealCheck;
pub use error::Error;
pub use launcher::main;
pub use notice::Notice;
pub use table::{Table, TableEvent};
pub use tls::Trust;
