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

/// The entry of [`REASONS`] for a word such as `TimeOut` or `PositionRepetitionDraw,3,4`.
fn look_up(word: &str) -> Option<(&'static str, Option<Reason>)> {
    let name = word.split(',').next()?;
    REASONS.into_iter().find(|(known, _)| *known == name)
}

/// Reads the reason from a name such as `A VS B (2017_01_16_01_05_30)-LongCatch_Draws.txt`.
pub(super) fn reason_in_file_name(name: &str) -> Option<Reason> {
    let (_, ending) = name.rsplit_once('-')?;
    let (_, reason) = look_up(ending.split('_').next()?)?;
    reason
}

/// Splits scores such as `1.0,0.0` off the end of a line.
fn split_scores(line: &str) -> Option<(&str, BySeat<f64>)> {
    let (rest, scores) = line.rsplit_once(' ')?;
    let (first, second) = scores.split_once(',')?;
    Some((rest, BySeat::new(first.parse().ok()?, second.parse().ok()?)))
}

/// Sets the ending from a line such as `TimeOut A Wins 1.0,0.0`, of which only the verb is always
/// there. Returns whether `line` is a result line.
pub(super) fn apply(
    line: &str,
    names: &BySeat<String>,
    record: &mut Record,
) -> Result<bool, String> {
    let (line, scores) = match split_scores(line) {
        Some((rest, scores)) => (rest, Some(scores)),
        None => (line, None),
    };
    let (subject, verb) = line.rsplit_once(' ').unwrap_or(("", line));
    let (first_word, rest) = line.split_once(' ').unwrap_or((line, ""));

    // A player's name may itself begin with a reason's word.
    let is_player = |name: &str| names.first == name || names.second == name;
    let (reason, winner) = match look_up(first_word).filter(|_| !is_player(subject)) {
        Some((_, reason)) => (reason, rest.rsplit_once(' ').map_or("", |(name, _)| name)),
        None => (None, subject),
    };

    record.result = match verb {
        _ if reason == Some(Reason::Aborted) => GameResult::Unfinished,
        "Draw" | "Draws" => GameResult::Draw,
        "wins" | "Wins" if !is_player(winner) => {
            return Err(format!(
                "the winner {winner:?} is neither player, {:?} nor {:?}",
                names.first, names.second
            ));
        }
        // In self-play the name tells nothing, but most endings fall on the side on turn.
        "wins" | "Wins" if names.first == names.second => {
            let by_scores = scores
                .and_then(winner_by_scores)
                .filter(|_| may_be_off_turn(reason, first_word));
            let on_turn = Seat::after(record.plies.len());
            GameResult::win_for(by_scores.unwrap_or(!on_turn))
        }
        "wins" | "Wins" if winner == names.first => GameResult::FirstWins,
        "wins" | "Wins" => GameResult::SecondWins,
        _ => return Ok(false),
    };
    record.reason = reason;
    Ok(true)
}

fn winner_by_scores(scores: BySeat<f64>) -> Option<Seat> {
    match (scores.first, scores.second) {
        (1.0, 0.0) => Some(Seat::First),
        (0.0, 1.0) => Some(Seat::Second),
        _ => None,
    }
}

/// Whether a player can lose for this reason while the other is on turn.
fn may_be_off_turn(reason: Option<Reason>, word: &str) -> bool {
    word != "NoMove" && !matches!(reason, Some(Reason::Timeout | Reason::IllegalMove))
}

/// Writes the result line in the form of 2022. A reason for which the platform has no word is left
/// out.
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
        None => None,
        reason => REASONS
            .iter()
            .find(|(_, known)| *known == reason)
            .map(|(word, _)| *word),
    };

    Some(match word {
        Some(word) => format!("{word} {name} {verdict}"),
        None => format!("{name} {verdict}"),
    })
}
