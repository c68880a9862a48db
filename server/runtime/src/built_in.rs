//! A built-in bot, as a client like any other.

use std::time::Duration;

use banqi_bots::{Clock, LoadedBot};
use banqi_client::{Bot, Decision, Turn};
use banqi_protocol::GameStart;
use banqi_rules::Game;
use sha2::{Digest, Sha256};

#[derive(Clone, Debug)]
pub struct BuiltInBot {
    bot: LoadedBot,
    seed: i64,
}

impl BuiltInBot {
    /// With a seed, the bot makes the same choices whenever the deal is the same.
    pub fn new(bot: LoadedBot, seed: Option<i64>) -> Self {
        Self {
            bot,
            seed: seed.unwrap_or_else(rand::random),
        }
    }

    pub(crate) fn question(&self, turn: &Turn) -> Question {
        // The commitment names the game in a way that repeats with a seeded tournament.
        let start = turn.start();
        let game = format!("{}:{}:{}", self.seed, start.commitment, start.opponent);
        let mut seed = [0; 8];
        seed.copy_from_slice(&Sha256::digest(game)[..8]);

        Question {
            bot: self.bot.clone(),
            game: turn.game().clone(),
            clock: clock_of(start, turn.time_left()),
            seed: u64::from_be_bytes(seed),
        }
    }
}

impl Bot for BuiltInBot {
    fn choose(&mut self, turn: &Turn) -> Decision {
        self.question(turn).answer()
    }
}

/// All that a bot needs for one move, so that any thread can make it.
#[derive(Debug)]
pub(crate) struct Question {
    bot: LoadedBot,
    game: Game,
    pub(crate) clock: Clock,
    seed: u64,
}

impl Question {
    pub(crate) fn answer(self) -> Decision {
        match self.bot.choose(&self.game, self.clock, self.seed) {
            Some(choice) => Decision::play(choice.action).with_info(choice.info),
            None => Decision::resign(),
        }
    }
}

/// A built-in bot's time in the game of `start`, when its clock shows `left`.
pub fn clock_of(start: &GameStart, left: Duration) -> Clock {
    Clock {
        left: if start.move_time_only {
            Clock::ENDLESS.left
        } else {
            left
        },
        increment: Duration::from_millis(start.increment_ms),
        move_time: start.move_time_ms.map(Duration::from_millis),
    }
}
