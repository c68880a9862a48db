//! The record files of the Olympiad's platform, from 2013 on.

mod ending;
mod parser;
mod times;
mod writer;

pub(crate) use parser::Parser;
pub(crate) use writer::write;

const COUNTS: &str = "1 2 2 2 2 2 5 1 2 2 2 2 2 5";
const FACE_DOWN_RANK: &str = "X X X X";
const VERSUS: &str = " vs ";
/// How the word `vs` is written inside a name: with a joiner that does not show.
const VERSUS_IN_A_NAME: &str = "v\u{2060}s";

/// The line of 14 counts, which every generation has.
pub(crate) fn recognizes(line: &str) -> bool {
    line.strip_prefix('*').is_some_and(is_counts)
}

fn is_counts(text: &str) -> bool {
    text.split_whitespace().count() == 14
        && text
            .split_whitespace()
            .all(|word| word.parse::<u8>().is_ok())
}
