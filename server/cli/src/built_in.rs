//! A built-in bot, as a client like any other.

use std::time::Duration;

use banqi_bots::{BotSpec, Clock};
use banqi_client::{Bot, Decision, Turn};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy)]
pub(crate) struct BuiltIn {
    spec: BotSpec,
    seed: i64,
}

impl BuiltIn {
    pub(crate) fn new(spec: BotSpec, seed: Option<i64>) -> Self {
        Self {
            spec,
            seed: seed.unwrap_or_else(rand::random),
        }
    }
}

impl Bot for BuiltIn {
    fn choose(&mut self, turn: &Turn) -> Decision {
        // The commitment names the game in a way that repeats with a seeded tournament.
        let start = turn.start();
        let hash = Sha256::digest(format!(
            "{}:{}:{}",
            self.seed, start.commitment, start.opponent
        ));
        let seed = hash
            .iter()
            .take(8)
            .fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        let clock = Clock {
            left: turn.time_left(),
            increment: Duration::from_millis(start.increment_ms),
        };
        match self.spec.choose(turn.game(), clock, seed) {
            Some(choice) => Decision::play(choice.action).with_info(choice.info),
            None => Decision::resign(),
        }
    }
}
