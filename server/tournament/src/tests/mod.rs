mod acts;
mod backlog;
mod definition;
mod fake_database;
mod fake_host;
mod ladder;
mod ladder_ratings;
mod medals_and_byes;
mod pairing;
mod referee;
mod registration;
mod scheduler;
mod simulation;
mod standings;
mod swiss;
mod timeline;
mod two_player_match;
mod update;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2022),
        failure_persistence: None,
        ..Config::default()
    }
}
