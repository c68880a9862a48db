//! A tag pair, such as `[White "Tal"]`.

use crate::other_games::game::{OtherGame, parse_result};

const OPENING_QUOTES: [char; 3] = ['"', '“', '„'];
const CLOSING_QUOTES: [char; 3] = ['"', '”', '“'];
const START_POSITION: [&str; 3] = ["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "w", "KQkq"];
/// What the tag `Variant` calls the usual rules. A `FEN` tells whether the start is usual too.
const USUAL_RULES: [&str; 8] = [
    "",
    "?",
    "standard",
    "chess",
    "normal",
    "classical",
    "orthodox",
    "from position",
];

pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    value: &'a str,
}

pub(super) enum NoTag {
    /// The line ends between two of the tag's tokens.
    Unfinished,
    Malformed,
}

fn more(text: &str) -> Result<&str, NoTag> {
    match text.trim_start() {
        "" => Err(NoTag::Unfinished),
        text => Ok(text),
    }
}

/// The tag at the start of `text`, and the text after it.
pub(super) fn split(text: &str) -> Result<(Tag<'_>, &str), NoTag> {
    let rest = more(text.strip_prefix('[').ok_or(NoTag::Malformed)?)?;
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &rest[..rest.len() - after_name.len()];

    let quoted = more(after_name)?.strip_prefix(OPENING_QUOTES);
    let (value, rest) = quoted.and_then(split_string).ok_or(NoTag::Malformed)?;
    let rest = more(rest)?.strip_prefix(']').ok_or(NoTag::Malformed)?;
    Ok((Tag { name, value }, rest))
}

/// Splits at the closing quote. Many programs escape neither quotes nor backslashes, so a quote
/// closes only where the tag can end, and an escaped one will do if no other is there.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let mut escaped_end = None;
    for (at, quote) in text.match_indices(CLOSING_QUOTES) {
        let value = &text[..at];
        let rest = &text[at + quote.len()..];
        if matches!(rest.trim_start().chars().next(), None | Some(']')) {
            let backslashes = value.len() - value.trim_end_matches('\\').len();
            if backslashes.is_multiple_of(2) {
                return Some((value, rest));
            }
            escaped_end = Some((value, rest));
        }
    }
    escaped_end
}

impl Tag<'_> {
    pub(super) fn apply(&self, game: &mut OtherGame) {
        let value = self.value.trim();
        let known = || (value != "?").then(|| value.replace("\\\"", "\"").replace("\\\\", "\\"));

        match self.name {
            "White" => game.heading.players.first = known(),
            "Black" => game.heading.players.second = known(),
            "Event" => game.heading.tournament = known(),
            "Result" if !["", "?"].contains(&value) => {
                game.set_result(value, parse_result(&value.replace(' ', "")));
            }
            "Date" if game.heading.started.is_none() => game.set_date(value),
            "UTCDate" => game.set_date(value),
            "FEN" if !value.is_empty() => {
                game.has_setup = !value.split_whitespace().take(3).eq(START_POSITION);
            }
            "Variant" => game.is_variant = !USUAL_RULES.contains(&value.to_lowercase().as_str()),
            _ => {}
        }
    }
}
