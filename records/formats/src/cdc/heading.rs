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
    // The number is checked first, since looking for the moves reads the rest of the line.
    let number = text.strip_prefix("Game ")?.trim_start();
    let after_number = number.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() == number.len() || !after_number.trim_start().starts_with(':') {
        return None;
    }

    let (line, moves) = text.split_at(start_of_moves(text).unwrap_or(text.len()));
    let (_, rest) = line.split_once(':')?;
    let (first, rest) = rest
        .split_once(" vs. ")
        .or_else(|| rest.split_once(" vs "))?;
    let (second, result) = match rest.rsplit_once(char::is_whitespace) {
        Some((second, last)) if let Some(result) = lenient::result(last) => (second, Some(result)),
        _ => (rest, None),
    };

    let players = BySeat::new(first, second).map(name_without_color);
    Some((Heading { players, result }, moves))
}

/// Finds a ` 1.` that is followed by a ply or by nothing, and so is not part of a name.
fn start_of_moves(text: &str) -> Option<usize> {
    const FIRST_NUMBER: &str = " 1.";
    let mut starts = text.match_indices(FIRST_NUMBER).map(|(start, _)| start);
    starts.find(|start| {
        let next_word = text[start + FIRST_NUMBER.len()..].split_whitespace().next();
        next_word.is_none_or(|word| lenient::ply(word).is_ok())
    })
}

fn name_without_color(text: &str) -> String {
    text.trim()
        .trim_end_matches("(Black)")
        .trim_end_matches("(Red)")
        .trim_end()
        .to_owned()
}
