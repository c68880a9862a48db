//! Telling this format from chess's PGN, and from prose.

use banqi_rules::Position;

use super::tags;
use crate::lenient;

const OWN_TAGS: [&str; 7] = [
    "First",
    "Second",
    "Reason",
    "NoProgress",
    "Repetition",
    "Commitment",
    "GameId",
];

/// Whether `line` holds a flip, or a tag that chess records do not have.
pub(crate) fn recognizes(line: &str) -> bool {
    let is_own = |tag: &tags::Tag| {
        OWN_TAGS.contains(&tag.name)
            || tags::is_game_tag(tag.name, &tag.value)
            || tag.name == "Start" && tag.value.parse::<Position>().is_ok()
    };
    lenient::has_flip(line) || tags::split(line).is_ok_and(|(tag, _)| is_own(&tag))
}
