//! The native format: PGN's shape with the published move text.

mod comment;
mod heading;
mod parser;
pub(crate) mod tags;
mod time;
mod writer;

pub(crate) use parser::Parser;
pub(crate) use tags::is_tag_name;
pub(crate) use writer::write;

/// Whether `line` holds a flip, or a tag that chess records do not have.
pub(crate) fn recognizes(line: &str) -> bool {
    const OWN_TAGS: [&str; 7] = [
        "First",
        "Second",
        "Reason",
        "NoProgress",
        "Repetition",
        "Commitment",
        "GameId",
    ];
    crate::lenient::has_flip(line)
        || tags::split(line).is_ok_and(|(name, value, _)| {
            OWN_TAGS.contains(&name) || (name, value.as_str()) == tags::GAME
        })
}
