//! The checker's side of the board. It knows the deal, and steers for the plies still to be shown.

use banqi_rules::{Deal, Kind, Ply, Position};

use super::steps::{Checklist, Step};

/// `None` only if the side to move has lost.
pub(crate) fn choose(position: &Position, deal: &Deal, checklist: &Checklist) -> Option<Ply> {
    let wanted = |ply, position: &Position| match Step::shown_by(ply, position) {
        Some(step @ Step::CannonJump) if checklist.wants(step) => 2,
        Some(step @ Step::Captures) if checklist.wants(step) => 1,
        _ => 0,
    };
    let worth = |&ply: &Ply| {
        // As if the player had passed: what could be shown on the next turn?
        let next = position.play(ply).map_or(*position, |next| next.passed());
        let threats = next.legal_captures();
        let threat = threats
            .iter()
            .map(|&action| wanted(deal.resolve(action), &next))
            .max();
        let is_own_cannon = matches!(ply, Ply::Flip(_, piece)
            if piece.kind == Kind::Cannon && next.side_to_move() == Some(piece.color));
        // Other captures wait, so that the player keeps pieces to lose and moves to make.
        let is_done = [Step::Captures, Step::CannonJump].map(|step| checklist.has_passed(step));
        let progress = match Step::shown_by(ply, position) {
            Some(Step::Flips) => 2,
            Some(_) if is_done == [true; 2] => 3,
            Some(_) => 0,
            None => 1,
        };
        (
            wanted(ply, position),
            threat.unwrap_or(0),
            is_own_cannon,
            progress,
        )
    };
    position
        .legal_actions()
        .iter()
        .map(|&action| deal.resolve(action))
        .max_by_key(worth)
}
