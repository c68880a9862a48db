//! A tournament's logic: what is played, when, by which rules, and how it is scored.
//!
//! Nothing here does I/O or reads a clock: each call is handed the time. This crate is internal
//! to banqi and may change in any release.

mod course;
mod definition;
mod head_to_head;
mod hosting;
mod pairing;
mod referee;
mod results;
mod scheduler;
mod secrets;
mod standings;
mod swiss;
#[cfg(test)]
mod tests;
mod time_text;
mod timeline;
mod token;

pub use course::{Course, Playoff};
pub use definition::{
    Definition, Durability, Entrant, Format, Local, PlayerId, Profile, Terms, check_name,
};
pub use head_to_head::{MatchScore, match_pair};
pub use hosting::{Hosting, Key};
pub use pairing::{Pairing, both_ways, double_round_robin, gauntlet};
pub use referee::{Effect, Ending, Input, Progress, Referee, ResumeError};
pub use results::Results;
pub use scheduler::{Concurrency, Fixture, Scheduler};
pub use secrets::Secrets;
pub use standings::{BYE_TAG, Criterion, PLAYOFF_TAG, Points, Row, Scoreboard, Tiebreak};
pub use swiss::{History, SwissRound};
pub use time_text::{TimeError, format_clock, format_duration, parse_clock, parse_duration};
pub use timeline::{PauseCause, Timeline};
pub use token::TokenHash;
