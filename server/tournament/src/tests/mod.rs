mod definition;
mod head_to_head;
mod pairing;
mod referee;
mod scheduler;
mod standings;
mod swiss;
mod timeline;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2022),
        failure_persistence: None,
        ..Config::default()
    }
}
