//! The fixed text that the parser and the writer share.

pub(super) const VERSUS: &str = " vs ";
/// How the word `vs` is written inside a name: with a joiner that does not show.
pub(super) const VERSUS_IN_A_NAME: &str = "v\u{2060}s";

/// Whether `line` is the line of 14 piece counts, which every generation of the format has.
pub(crate) fn recognizes(line: &str) -> bool {
    line.strip_prefix('*').is_some_and(is_counts)
}

pub(super) fn is_counts(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.clone().count() == 14 && words.all(|word| word.parse::<u8>().is_ok())
}
