//! Looks one ply ahead, and expects to lose its best piece that is then under attack. That one
//! rule takes the best safe capture and flees; in the endgame the evaluation makes it chase.

mod evaluation;

use std::cmp::Reverse;

use banqi_rules::{Action, Color, Game, Ply, Position};

use self::evaluation::{Evaluation, WIN, expected_flip};

/// A side that is ahead pays this for each earlier visit to a position. It is more than a step of
/// the chase is worth, and less than any piece.
const REPEAT_PENALTY: i32 = 40;

pub(crate) fn choose(game: &Game, side: Color, actions: &[Action]) -> Option<Action> {
    let position = game.position();
    let evaluation = Evaluation::new(position);
    let is_ahead = evaluation.score(position, side) > 0;
    let judge = |next: &Position| {
        if !next.can_act() {
            return WIN;
        }
        let at_risk = next
            .threatened(side)
            .map(|square| evaluation.worth_at(next, square))
            .max();
        let visits = game
            .quiet_history()
            .iter()
            .filter(|&earlier| is_ahead && earlier == next);
        let repeat_penalty: i32 = visits.map(|_| REPEAT_PENALTY).sum();
        evaluation.score(next, side) - at_risk.unwrap_or(0) - repeat_penalty
    };

    let score = |action| match action {
        Action::Flip(square) => expected_flip(position, square, judge),
        Action::Move(from, to) => position
            .play(Ply::Move(from, to))
            .map_or(-WIN, |next| judge(&next)),
    };

    // `min_by_key` takes the first of equal actions, where `max_by_key` would take the last.
    actions
        .iter()
        .copied()
        .min_by_key(|&action| Reverse(score(action)))
}
