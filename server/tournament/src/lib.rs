//! A tournament's logic: what is played, when, by which rules, and how it is scored.
//!
//! It has two state machines. A [`Referee`] judges one game. A [`Tournament`] decides everything
//! between the games, and is the place to start reading.
//!
//! Nothing here does I/O or reads a clock: each call is handed the time. This crate is internal
//! to banqi and may change in any release.

mod absence;
mod acts;
mod advance;
mod backlog;
mod change;
mod command;
mod cycles;
mod dealer;
mod definition;
mod draft;
mod formats;
mod heading;
mod hosting;
mod info;
mod ladder;
mod name;
mod referee;
mod row;
mod schedule;
mod scheduler;
mod score;
mod scoreboard;
mod shared_match;
mod standings;
mod state;
mod take_up;
mod terms;
#[cfg(test)]
mod tests;
mod time_limits;
mod time_text;
mod timeline;
mod token;
mod tournament;
mod update;
mod view;

pub use backlog::{Backlog, LARGEST_SCHEDULE};
pub use change::{Change, Effect, Farewell, Write};
pub use command::{Act, Command, Concern, Refusal};
pub use cycles::Cycles;
pub use definition::{Definition, EngineCommand, Entrant, PlayerId, PlayerKind, Profile};
pub use formats::{MatchScore, expected_games, planned_games};
pub use heading::{game_terms, heading, heading_with_opening};
pub use hosting::{Concurrency, Credential, Hosting, MissingToken};
pub use info::{INFO_TAG, TIEBREAKS_TAG, TagError, TournamentInfo, write_tiebreaks};
pub use ladder::{
    Applicant, Career, Ledger, Milestone, OpenRegistration, PastGame, Placing, Ranking,
    Registration, Wishes,
};
pub use name::{NameError, check_name, find_name, folded_name};
pub use referee::{Ending, GameTerms, Input, Progress, Referee, ResumeError, Ruling};
pub use row::{Criterion, Faults, Medal, Points, Row};
pub use schedule::{ABORTED, GameState, Schedule, ScheduledGame};
pub use scheduler::Scheduler;
pub use score::{BYE_TAG, Score};
pub use shared_match::{Pair, SharedMatch, WORKER_TAG, join_shared_match};
pub use standings::Standings;
pub use state::{Bye, Playoff, StoredTournament, TournamentId, TournamentState};
pub use take_up::check_continues;
pub use terms::{Deals, Durability, Format, Terms, Tiebreak};
pub use time_limits::TimeLimits;
pub use time_text::{
    TimeError, format_clock, format_duration, parse_clock, parse_duration, parse_move_time,
};
pub use timeline::{PauseCause, Timeline};
pub use token::{LinkToken, TokenHash};
pub use tournament::{Environment, Tournament, Wait};
pub use update::{UpdateStep, plan_update, preview_update};
