//! A game's heading as the tournament reports print it:
//! `Game 1: CLAP_CDC (Black) vs. alphacat (Red) 1-0`.

use banqi_rules::{BySeat, GameResult};

use super::tags::parse_result;

pub(super) struct Heading {
    pub(super) players: BySeat<String>,
    pub(super) result: Option<GameResult>,
}

pub(super) fn parse(line: &str) -> Option<Heading> {
    let (number, rest) = line.strip_prefix("Game ")?.split_once(':')?;
    number.trim().parse::<u32>().ok()?;
    let (first, rest) = rest.split_once(" vs. ").or_else(|| rest.split_once(" vs "))?;
    let (second, result) = match rest.rsplit_once(char::is_whitespace) {
        Some((second, last)) if let Some(result) = parse_result(last) => (second, Some(result)),
        _ => (rest, None),
    };
    let name = |text: &str| {
        text.trim().trim_end_matches("(Black)").trim_end_matches("(Red)").trim_end().to_owned()
    };
    Some(Heading { players: BySeat::new(name(first), name(second)), result })
}
