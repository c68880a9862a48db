use proptest::prelude::*;

use super::{random_games, seeded};
use crate::{Action, Deal, Nonce, Ply, Position, Secret};

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn positions_plies_and_actions_round_trip(states in random_games()) {
        for game in &states {
            prop_assert_eq!(game.position().to_string().parse(), Ok(*game.position()));
            if let Some(&ply) = game.plies().last() {
                prop_assert_eq!(ply.to_string().parse(), Ok(ply));
                prop_assert_eq!(ply.action().to_string().parse(), Ok(ply.action()));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_ply_or_action_has_one_spelling(text in "[a-eD][0-9]([-(帥][a-eKkX][0-9)]?)? ?") {
        if let Ok(ply) = text.parse::<Ply>() {
            prop_assert_eq!(&ply.to_string(), &text);
        }
        if let Ok(action) = text.parse::<Action>() {
            prop_assert_eq!(&action.to_string(), &text);
        }
    }

    #[test]
    fn a_near_position_is_refused_or_playable(
        text in "((4|4|4|4|4|3[KPpc]|X3|[0-5Xk帥]{1,5})/){7}4 [rb-] (-|[Kpg]{1,2})",
    ) {
        if let Ok(position) = text.parse::<Position>() {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
            prop_assert_eq!(position.can_act(), crate::perft(&position, 1) > 0);
        }
    }
}

#[test]
fn a_bad_position_names_its_fault() {
    for (text, fault) in [
        ("4/4 r", "three parts"),
        ("4/4/4 r -", "it has 3 ranks"),
        ("4/4/4/4/4/4/K4/4 r -", "rank 2 does not have 4 squares"),
        ("4/4/4/4/4/4/4/Q3 r -", "'Q' is none of the pieces"),
        (
            "4/4/4/4/4/4/4/KX2 r -",
            "1 squares are face down, but 0 pieces are listed",
        ),
        ("4/4/4/4/4/4/4/KX2 r K", "it has 2 of K"),
        ("4/4/4/4/4/4/4/K3 - -", "before the first flip"),
        ("4/4/4/4/4/4/4/K3 w -", "the side to move is"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn deals_secrets_and_nonces_are_checked() {
    assert!("MpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm".parse::<Deal>().is_ok());
    assert!("KpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm".parse::<Deal>().is_err());
    assert!("0".repeat(63).parse::<Secret>().is_err());
    assert!("a".repeat(64).parse::<Nonce>().is_ok());
    assert!("a".repeat(65).parse::<Nonce>().is_err());
    assert!("a:b".parse::<Nonce>().is_err());
}
