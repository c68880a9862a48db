use proptest::prelude::*;

use super::{random_games, seeded};
use crate::{BySeat, Deal, Nonce, Piece, Position, Secret, Square};

#[test]
fn the_test_vector_holds() {
    let secret: Secret = "0".repeat(64).parse().unwrap();
    assert_eq!(
        secret.commitment().to_string(),
        "60e05bd1b195af2f94112fa7197a5c88289058840ce7c6df9693756bc6250f55"
    );
    let nonces = BySeat::new("a".parse().unwrap(), "b".parse().unwrap());
    assert_eq!(
        Deal::derive(&secret, &nonces).reveal(),
        "MpgCkNPrpgKCcpPcnnpPPGRpRPmMGrNm"
    );
}

#[test]
fn secret_and_deal_do_not_print() {
    let secret = Secret::from_bytes([7; 32]);
    let deal = Deal::derive(&secret, &BySeat::default());
    assert_eq!(format!("{secret:?} {deal:?}"), "Secret(..) Deal(..)");
}

proptest! {
    #![proptest_config(seeded(4))]

    /// One player's nonce alone makes the deal even, whatever secret the server chose.
    #[test]
    fn every_piece_is_equally_likely_on_every_square(secret in any::<[u8; 32]>()) {
        const DEALS: u32 = 4000;
        let secret = Secret::from_bytes(secret);
        let mut seen = [[0u32; 14]; 32];
        for number in 0..DEALS {
            let nonces = BySeat::new(Nonce::default(), number.to_string().parse().unwrap());
            let deal = Deal::derive(&secret, &nonces);
            for square in Square::all() {
                seen[square.index()][deal.piece_at(square).index()] += 1;
            }
        }

        let mut chi_squared = 0.0;
        for (piece, &count) in seen.iter().flat_map(|counts| Piece::all().zip(counts)) {
            let expected = f64::from(DEALS) * f64::from(piece.kind.starting_count()) / 32.0;
            chi_squared += (f64::from(count) - expected).powi(2) / expected;
        }
        // The mean is 32 * 13 = 416 and the standard deviation about 29.
        prop_assert!((300.0..540.0).contains(&chi_squared), "{chi_squared}");
    }
}

/// The Python client, which shares no code, gives the same.
#[test]
fn the_vector_for_a_set_position() {
    let nonces = BySeat::new("a", "b").map(|text| text.parse().unwrap());
    let start = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp".parse().unwrap();
    let deal = Deal::for_opening(&Secret::from_bytes([0; 32]), &nonces, &start, &[]);
    assert_eq!(deal.reveal(), "pRcgmmpPppCCPgpRGNkPMPrcrKMPNnnG");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_deal_of_any_position_is_a_full_set_that_fits_it(states in random_games()) {
        let secret = Secret::from_bytes([7; 32]);
        for game in states.iter().step_by(7) {
            let start = game.position();
            let deal = Deal::for_opening(&secret, &BySeat::default(), start, &[]);
            prop_assert!(deal.reveal().parse::<Deal>().is_ok());

            let mut face_down: Vec<_> = start.face_down().map(|at| deal.piece_at(at)).collect();
            face_down.sort();
            prop_assert_eq!(face_down, start.pool().pieces().collect::<Vec<_>>());
            for square in Square::all() {
                prop_assert!(start.piece_at(square).is_none_or(|own| own == deal.piece_at(square)));
            }
        }
    }

    #[test]
    fn forced_plies_show_what_the_deal_has(states in random_games()) {
        let forced = states.last().unwrap().plies();
        let secret = Secret::from_bytes([7; 32]);
        let deal = Deal::for_opening(&secret, &BySeat::default(), &Position::START, forced);
        prop_assert!(deal.reveal().parse::<Deal>().is_ok());
        prop_assert!(forced.iter().all(|&ply| deal.resolve(ply.action()) == ply));
    }
}
