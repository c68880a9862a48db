//! The native format: PGN's shape with the published move text.

mod comment;
mod heading;
mod parser;
mod tags;
mod time;
mod writer;

pub(crate) use parser::Parser;
pub(crate) use tags::is_tag_name;
pub(crate) use writer::write;

use banqi_rules::Ply;

/// Whether `line` holds a flip, or a tag that chess records do not have.
pub(crate) fn recognizes(line: &str) -> bool {
    const OWN_TAGS: [&str; 7] =
        ["First", "Second", "Reason", "NoProgress", "Repetition", "Commitment", "GameId"];
    let is_flip = |text: &str| matches!(text.parse(), Ok(Ply::Flip(..)));
    let has_flip = line
        .match_indices('(')
        .any(|(at, _)| line.get(at.saturating_sub(2)..at + 3).is_some_and(is_flip));
    has_flip
        || tags::split(line).is_ok_and(|(name, value, _)| {
            OWN_TAGS.contains(&name) || (name, value.as_str()) == tags::GAME
        })
}
