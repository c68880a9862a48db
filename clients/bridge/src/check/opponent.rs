//! The checker's side of the board. It knows the deal, and steers for the plies still to be tested.

use banqi_rules::{Deal, Kind, Ply, Position};

use super::steps::{Checklist, Step};

/// How much a ply helps the check. The fields are compared in order, and higher is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Usefulness {
    tests_now: u8,
    tests_next_turn: u8,
    reveals_own_cannon: bool,
    progress: u8,
}

/// Chooses the most useful ply. There is none only if the side to move has lost.
pub(crate) fn choose(position: &Position, deal: &Deal, checklist: &Checklist) -> Option<Ply> {
    let actions = position.legal_actions();
    let plies = actions.iter().map(|&action| deal.resolve(action));
    plies.max_by_key(|&ply| usefulness(ply, position, deal, checklist))
}

fn usefulness(ply: Ply, position: &Position, deal: &Deal, checklist: &Checklist) -> Usefulness {
    // The checker's next turn is judged as if the player had passed.
    let next = position.play(ply).map_or(*position, |next| next.passed());
    let tests_next_turn = next
        .legal_captures()
        .iter()
        .map(|&action| urgency(deal.resolve(action), &next, checklist))
        .max();

    let reveals_own_cannon = match ply {
        Ply::Flip(_, piece) => {
            piece.kind == Kind::Cannon && next.side_to_move() == Some(piece.color)
        }
        Ply::Move(..) => false,
    };

    // Other captures wait, so that the player keeps pieces to lose and moves to make.
    let are_captures_tested =
        checklist.has_passed(Step::Captures) && checklist.has_passed(Step::CannonJump);
    let progress = match Step::shown_by(ply, position) {
        Some(Step::Flips) => 2,
        Some(_) if are_captures_tested => 3,
        Some(_) => 0,
        None => 1,
    };

    Usefulness {
        tests_now: urgency(ply, position, checklist),
        tests_next_turn: tests_next_turn.unwrap_or(0),
        reveals_own_cannon,
        progress,
    }
}

/// A cannon jump comes before a plain capture, since a chance for one is rarer.
fn urgency(ply: Ply, position: &Position, checklist: &Checklist) -> u8 {
    match Step::shown_by(ply, position).filter(|&step| checklist.wants(step)) {
        Some(Step::CannonJump) => 2,
        Some(Step::Captures) => 1,
        _ => 0,
    }
}
