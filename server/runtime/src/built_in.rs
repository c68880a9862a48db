//! A built-in bot, as a client like any other.

use std::time::Duration;

use banqi_bots::{BotSpec, Clock};
use banqi_client::{Bot, Decision, Turn};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug)]
pub struct BuiltInBot {
    spec: BotSpec,
    seed: i64,
}

impl BuiltInBot {
    /// With a seed, the bot makes the same choices whenever the deal is the same.
    pub fn new(spec: BotSpec, seed: Option<i64>) -> Self {
        Self {
            spec,
            seed: seed.unwrap_or_else(rand::random),
        }
    }
}

impl Bot for BuiltInBot {
    fn choose(&mut self, turn: &Turn) -> Decision {
        // The commitment names the game in a way that repeats with a seeded tournament.
        let start = turn.start();
        let game = format!("{}:{}:{}", self.seed, start.commitment, start.opponent);
        let mut seed = [0; 8];
        seed.copy_from_slice(&Sha256::digest(game)[..8]);
        let seed = u64::from_be_bytes(seed);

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
