//! The result line, in its three generations.

use banqi_rules::{BySeat, GameResult, Reason, Seat};

use crate::record::Record;

/// `NoMove` stands for two reasons, which the board tells apart.
const REASONS: [(&str, Option<Reason>); 14] = [
    ("NoMove", None),
    ("NoEatFlipDraw", Some(Reason::NoProgress)),
    ("PositionRepetitionDraw", Some(Reason::Repetition)),
    ("TimeOut", Some(Reason::Timeout)),
    ("IllegalAction", Some(Reason::IllegalMove)),
    ("SocketBroken", Some(Reason::Crash)),
    ("Resign", Some(Reason::Resignation)),
    ("DrawOffer", Some(Reason::Adjudication)),
    ("Abort", Some(Reason::Aborted)),
    // Up to 2019 the reason is only in the file's name.
    ("Normal", None),
    ("NoEatFlip", Some(Reason::NoProgress)),
    ("LongCatch", Some(Reason::Repetition)),
    ("MoveError", Some(Reason::IllegalMove)),
    ("RoundTimeout", Some(Reason::Timeout)),
];

fn known(word: &str) -> Option<&'static (&'static str, Option<Reason>)> {
    REASONS
        .iter()
        .find(|(name, _)| word.split(',').next() == Some(name))
}

/// From a name such as `A VS B (2017_01_16_01_05_30)-LongCatch_Draws.txt`.
pub(super) fn reason_in_file_name(name: &str) -> Option<Reason> {
    known(name.rsplit_once('-')?.1.split('_').next()?)?.1
}

/// Sets the ending that `line` gives. `None` if it is no result line.
pub(super) fn apply(
    line: &str,
    names: &BySeat<String>,
    record: &mut Record,
) -> Option<Result<(), String>> {
    let scores = |word: &str| {
        word.split_once(',')
            .and_then(|(a, b)| a.parse::<f64>().ok().zip(b.parse::<f64>().ok()))
    };
    let (line, scores) = match line.rsplit_once(' ') {
        Some((rest, last)) if let Some(scores) = scores(last) => (rest, Some(scores)),
        _ => (line, None),
    };
    let (subject, verb) = line.rsplit_once(' ').unwrap_or(("", line));
    let is_player = |name: &str| names.first == name || names.second == name;
    let (first_word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let (reason, winner) = match known(first_word).filter(|_| !is_player(subject)) {
        Some(&(_, reason)) => (reason, rest.rsplit_once(' ').map_or("", |(name, _)| name)),
        None => (None, subject),
    };
    record.result = match verb {
        _ if reason == Some(Reason::Aborted) => GameResult::Unfinished,
        "Draw" | "Draws" => GameResult::Draw,
        "wins" | "Wins" if !is_player(winner) => {
            return Some(Err(format!("the winner {winner:?} is neither player")));
        }
        "wins" | "Wins" if names.first != names.second => {
            GameResult::win_for(if winner == names.first {
                Seat::First
            } else {
                Seat::Second
            })
        }
        // In self-play the name tells nothing, but most endings fall on the side on turn.
        "wins" | "Wins" => GameResult::win_for(match scores {
            Some((1.0, 0.0)) if is_off_turn(reason, first_word) => Seat::First,
            Some((0.0, 1.0)) if is_off_turn(reason, first_word) => Seat::Second,
            _ => !Seat::after(record.plies.len()),
        }),
        _ => return None,
    };
    record.reason = reason;
    Some(Ok(()))
}

fn is_off_turn(reason: Option<Reason>, word: &str) -> bool {
    word != "NoMove" && !matches!(reason, Some(Reason::Timeout | Reason::IllegalMove))
}

/// In the form of 2022, without a reason for which the platform has no word.
pub(super) fn line(record: &Record, names: &BySeat<String>) -> Option<String> {
    let (name, verdict) = match record.result {
        GameResult::FirstWins => (&names.first, "Wins 1.000000,0.000000"),
        GameResult::SecondWins => (&names.second, "Wins 0.000000,1.000000"),
        GameResult::Draw => (&names.first, "Draw 0.500000,0.500000"),
        _ => return None,
    };
    let word = match record.reason {
        Some(Reason::NoPieces | Reason::NoMoves) => Some("NoMove"),
        Some(Reason::Repetition) => Some("PositionRepetitionDraw,3,4"),
        Some(Reason::Adjudication) if record.result != GameResult::Draw => None,
        reason => REASONS
            .iter()
            .find(|(_, known)| reason.is_some() && *known == reason)
            .map(|(word, _)| *word),
    };
    Some(
        word.into_iter()
            .chain([name, verdict])
            .collect::<Vec<_>>()
            .join(" "),
    )
}
