//! Games as anyone may see them.

mod cursor;
mod public;
mod queries;
mod search;

pub use cursor::RecordCursor;
pub use queries::{PlayerResults, Records, Stamp};
