use crate::ply::{Action, Ply};
use crate::position::Position;

/// Counts the leaves of the game tree, `depth` plies below `position`, to test a move generator.
///
/// A flip counts once for each different piece that it may reveal. Draw rules are ignored.
///
/// ```
/// use banqi_rules::{Position, perft};
///
/// assert_eq!(perft(&Position::START, 1), 32 * 14);
/// ```
pub fn perft(position: &Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }

    let reveals = position.pool().counts().map(|(piece, _)| piece);
    let leaves_after = |ply| match depth {
        1 => 1,
        _ => position.play(ply).map_or(0, |next| perft(&next, depth - 1)),
    };
    let leaves = |action: &Action| match *action {
        Action::Flip(square) => reveals
            .clone()
            .map(|piece| leaves_after(Ply::Flip(square, piece)))
            .sum(),
        Action::Move(from, to) => leaves_after(Ply::Move(from, to)),
    };
    position.legal_actions().iter().map(leaves).sum()
}
