//! Games as anyone may see them.

mod cursor;
pub(crate) mod public;
mod queries;
mod search;
mod tournament_tags;

pub use cursor::RecordCursor;
pub use queries::{Ending, Names, PlayerResults, Records, Stamp};
