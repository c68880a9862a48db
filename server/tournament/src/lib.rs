//! A tournament's logic: what is played, when, by which rules, and how it is scored.
//!
//! Nothing here does I/O or reads a clock: each call is handed the time. This crate is internal
//! to banqi and may change in any release.

mod definition;
mod head_to_head;
mod pairing;
mod referee;
mod scheduler;
mod secrets;
mod standings;
#[cfg(test)]
mod tests;
mod time_text;
mod token;

pub use definition::{Definition, Durability, Entrant, Format, Local, PlayerId, Profile, Terms};
pub use head_to_head::{MatchScore, match_pair};
pub use pairing::{Pairing, double_round_robin};
pub use referee::{Effect, Ending, Input, Progress, Referee, ResumeError};
pub use scheduler::{Concurrency, Fixture, Scheduler};
pub use secrets::Secrets;
pub use standings::{Points, Row, Scoreboard, Tiebreak};
pub use time_text::{TimeError, format_clock, format_duration, parse_clock, parse_duration};
pub use token::TokenHash;
