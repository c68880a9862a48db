use proptest::prelude::*;

use super::seeded;
use crate::{BySeat, Deal, Nonce, Piece, Secret, Square};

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
