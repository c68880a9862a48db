//! One game's referee: a state machine with no socket and no clock of its own.

mod gathering;
mod machine;
mod messages;

pub use self::machine::Referee;
pub use self::messages::{Ending, GameTerms, Input, Progress, ResumeError, Ruling};
