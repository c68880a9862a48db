mod deal;
mod endings;
mod moves;
mod naive;
mod notation;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{BySeat, Deal, Game, Secret};

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2022);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Every state of a game without draw rules in which `picks` choose among the legal actions.
fn random_games() -> impl Strategy<Value = Vec<Game>> {
    let picks = prop::collection::vec(any::<usize>(), 0..400);
    (any::<[u8; 32]>(), picks).prop_map(|(secret, picks)| {
        let deal = Deal::derive(&Secret::from_bytes(secret), &BySeat::default());
        let mut game = Game::with_draws(None, None);
        let mut states = vec![game.clone()];
        for pick in picks {
            let actions = game.position().legal_actions();
            if actions.is_empty() {
                break;
            }
            game.play(deal.resolve(actions[pick % actions.len()]))
                .unwrap();
            states.push(game.clone());
        }
        states
    })
}
