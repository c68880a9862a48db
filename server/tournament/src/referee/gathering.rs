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
pub(super) fn unplayed(answers: &BySeat<Option<Answer>>) -> Ending {
    match (&answers.first, &answers.second) {
        (Some(Answer::Ready(_)), Some(Answer::GaveUp(ending)))
        | (Some(Answer::GaveUp(ending)), Some(Answer::Ready(_))) => ending.clone(),
        (Some(Answer::GaveUp(first)), Some(Answer::GaveUp(second))) => {
            let mut notes: Vec<_> = first.note.iter().chain(&second.note).cloned().collect();
            notes.dedup();
            let note = (!notes.is_empty()).then(|| notes.join("; "));
            both_forfeit(note)
        }
        (Some(Answer::GaveUp(ending)), None) | (None, Some(Answer::GaveUp(ending))) => {
            both_forfeit(ending.note.clone())
        }
        (None, None) => both_forfeit(None),
        (first, _) => {
            let absentee = if first.is_none() {
                Seat::First
            } else {
                Seat::Second
            };
            Ending {
                outcome: Outcome::loss(absentee, Reason::Forfeit),
                note: None,
            }
        }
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
