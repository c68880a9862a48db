//! The native format: PGN's shape with the published move text.

mod comment;
mod heading;
mod parser;
mod recognize;
pub(crate) mod tags;
mod time;
mod writer;

pub(crate) use parser::Parser;
pub(crate) use recognize::recognizes;
pub(crate) use tags::is_tag_name;
pub(crate) use writer::write;
