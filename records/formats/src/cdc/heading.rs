//! A game's heading as the tournament reports print it:
//! `Game 1: CLAP_CDC (Black) vs. alphacat (Red) 1-0`.

use banqi_rules::{BySeat, GameResult};

use crate::lenient;

pub(super) struct Heading {
    pub(super) players: BySeat<String>,
    pub(super) result: Option<GameResult>,
}

/// The heading at the start of `text`, and any moves that re-wrapping has put after it.
pub(super) fn parse(text: &str) -> Option<(Heading, &str)> {
    if !text.starts_with("Game ") {
        return None;
    }
    let is_moves = |&at: &usize| {
        text[at + 3..]
            .split_whitespace()
            .next()
            .is_none_or(|word| lenient::ply(word).is_ok())
    };
    let (line, moves) = text.split_at(
        text.match_indices(" 1.")
            .map(|(at, _)| at)
            .find(is_moves)
            .unwrap_or(text.len()),
    );
    let (number, rest) = line.strip_prefix("Game ")?.split_once(':')?;
    number.trim().parse::<u32>().ok()?;
    let (first, rest) = rest
        .split_once(" vs. ")
        .or_else(|| rest.split_once(" vs "))?;
    let (second, result) = match rest.rsplit_once(char::is_whitespace) {
        Some((second, last)) if let Some(result) = lenient::result(last) => (second, Some(result)),
        _ => (rest, None),
    };
    let name = |text: &str| {
        text.trim()
            .trim_end_matches("(Black)")
            .trim_end_matches("(Red)")
            .trim_end()
            .to_owned()
    };
    Some((
        Heading {
            players: BySeat::new(name(first), name(second)),
            result,
        },
        moves,
    ))
}
