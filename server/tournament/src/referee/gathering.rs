//! How a game ends if its players do not both get ready.

use banqi_rules::{BySeat, GameResult, Nonce, Outcome, Reason, Seat};

use super::messages::Ending;

/// What a player has said before the game begins.
#[derive(Debug)]
pub(super) enum Answer {
    Ready(Nonce),
    /// The player has resigned or crashed. Its opponent wins only by getting ready.
    GaveUp(Ending),
}

/// The ending of a game that never began. Only a player who was ready can win it.
pub(super) fn unplayed(answers: &BySeat<Option<Answer>>, is_connected: BySeat<bool>) -> Ending {
    let cause = |seat: Seat| match &answers[seat] {
        Some(Answer::Ready(_)) => None,
        Some(Answer::GaveUp(ending)) => ending.note.clone(),
        None if is_connected[seat] => Some(format!("the {seat} player came, but never got ready")),
        None => Some(format!(
            "the {seat} player was disconnected before the game began"
        )),
    };

    let is_ready = |&seat: &Seat| matches!(answers[seat], Some(Answer::Ready(_)));
    let Some(winner) = Seat::ALL.into_iter().find(is_ready) else {
        let mut causes: Vec<_> = Seat::ALL.into_iter().filter_map(cause).collect();
        causes.dedup();
        return both_forfeit((!causes.is_empty()).then(|| causes.join("; ")));
    };
    match &answers[!winner] {
        Some(Answer::GaveUp(ending)) => ending.clone(),
        _ => Ending {
            outcome: Outcome::loss(!winner, Reason::Forfeit),
            note: cause(!winner),
        },
    }
}

pub(super) const fn both_forfeit(note: Option<String>) -> Ending {
    let result = GameResult::BothLose;
    let reason = Reason::Forfeit;
    Ending {
        outcome: Outcome { result, reason },
        note,
    }
}
