//! The bridge: plays engines that were written for other platforms on a banqi server.
//!
//! This crate is internal to banqi and may change in any release.

mod ask;
mod bridge;
pub mod check;
mod command_line;
mod cores;
mod dialects;
mod engine;
mod fault;
mod file_limit;
mod game;
mod grace;
mod logs;
mod overrun;
mod pin;
mod process;
mod protocol;
mod report;
mod stalls;
#[cfg(test)]
mod tests;
mod transcript;
mod usage;

pub use ask::{Reply, ask};
pub use bridge::{Bridge, BridgeError, OnChange};
pub use command_line::CommandLine;
pub use cores::{Cores, CoresError};
pub use engine::{Engine, EngineError};
pub use file_limit::games_within_file_limit;
pub use logs::{LogError, Logs};
pub use pin::Pin;
pub use process::{is_variable_name, parse_memory_cap};
pub use protocol::Protocol;
pub use report::{Loss, Report};
pub use transcript::Echo;
pub use usage::{Meters, Usage};
