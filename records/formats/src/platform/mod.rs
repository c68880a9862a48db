//! The record files of the Olympiad's platform, from 2013 on.

mod board;
mod ending;
mod parser;
mod syntax;
mod times;
mod writer;

pub(crate) use parser::Parser;
pub(crate) use syntax::recognizes;
pub(crate) use writer::write;
