use std::collections::BTreeSet;

use proptest::prelude::*;

use super::naive::NaiveRules;
use super::{random_games, seeded};
use crate::{Action, Position, Square, Squares, perft};

/// Every action that can be written, legal or not.
fn all_actions() -> Vec<Action> {
    let mut actions = Vec::new();
    for from in Square::all() {
        actions.push(Action::Flip(from));
        actions.extend(Square::all().map(|to| Action::Move(from, to)));
    }
    actions
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn legal_actions_match_the_naive_rules(states in random_games()) {
        for position in states.iter().map(crate::Game::position) {
            let actions = position.legal_actions();
            let fast: BTreeSet<_> = actions.iter().map(Action::to_string).collect();
            prop_assert_eq!(fast.len(), actions.len(), "an action is listed twice");
            prop_assert_eq!(fast, NaiveRules::new(&position.to_string()).actions(), "{}", position);
            prop_assert_eq!(position.can_act(), !actions.is_empty());
        }
    }

    #[test]
    fn check_accepts_exactly_the_legal_actions(states in random_games()) {
        let all = all_actions();
        for position in states.iter().map(crate::Game::position) {
            let is_accepted = |action: &&Action| position.check(**action).is_ok();
            let accepted: BTreeSet<_> = all.iter().filter(is_accepted).collect();
            let legal = position.legal_actions();
            prop_assert_eq!(accepted, legal.iter().collect::<BTreeSet<_>>(), "{}", position);
        }
    }

    #[test]
    fn threatened_pieces_are_the_targets_of_captures(states in random_games()) {
        for position in states.iter().skip(1).map(crate::Game::position) {
            let mut targets = Squares::EMPTY;
            for &action in position.legal_actions().iter() {
                if let Action::Move(_, to) = action {
                    targets |= position.occupied() & to.into();
                }
            }
            prop_assert_eq!(position.threatened(!position.side_to_move().unwrap()), targets);
        }
    }
}

#[test]
fn perft_matches_known_counts() {
    for (position, depth, leaves) in [
        (Position::START.to_string().as_str(), 2, 192_448),
        ("1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp", 3, 6822),
        ("k3/4/X3/4/4/4/p3/CXg1 r Pp", 3, 161),
        ("4/4/4/4/4/4/X3/K3 b G", 1, 0),
    ] {
        assert_eq!(
            perft(&position.parse().unwrap(), depth),
            leaves,
            "{position}"
        );
    }
}

#[test]
fn an_illegal_action_says_why() {
    let position: Position = "4/4/4/4/g3/p3/KX2/Cn2 r P".parse().unwrap();
    for (action, why) in [
        ("a1", "a1 holds no face-down piece"),
        ("a3-b3", "a3 holds no face-up piece of the side to move"),
        (
            "a2-b2",
            "b2 holds a face-down piece or one of the mover's own",
        ),
        ("a2-b3", "a piece moves one square along a rank or file"),
        ("a1-c1", "a piece moves one square along a rank or file"),
        ("a2-a3", "K cannot capture p"),
        (
            "a1-b1",
            "a cannon captures along a rank or file, over exactly one piece",
        ),
        (
            "a1-a4",
            "a cannon captures along a rank or file, over exactly one piece",
        ),
    ] {
        assert_eq!(
            position
                .check(action.parse().unwrap())
                .unwrap_err()
                .to_string(),
            why
        );
    }

    assert_eq!(position.check("a1-a3".parse().unwrap()), Ok(()));
    let wrong_piece = position.play("b2(G)".parse().unwrap());
    assert_eq!(
        wrong_piece.unwrap_err().to_string(),
        "no G is left face down"
    );
}
