use std::time::Duration;

use anyhow::Result;
use banqi_bots::BotSpec;
use banqi_client::{Bot, Client, Decision, Turn};
use banqi_tournament::parse_duration;
use sha2::{Digest, Sha256};

use crate::output::{note, print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// random, greedy or alphabeta; options as alphabeta:depth=3
    #[arg(value_name = "KIND")]
    spec: BotSpec,
    /// The server, as HOST or HOST:PORT
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7733")]
    connect: String,
    /// The player's name in the tournament
    #[arg(long)]
    name: String,
    /// The player's token
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The tournament, if the name is entered in several
    #[arg(long, value_name = "NAME")]
    tournament: Option<String>,
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Make the same choices whenever the deal is the same
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// How long to keep trying to reach the server [default: 10s at first, then 30m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    patience: Option<Duration>,
    /// Print the final table as JSON
    #[arg(long)]
    json: bool,
}

/// A built-in bot, as a client like any other.
#[derive(Clone, Copy)]
pub(super) struct BuiltIn {
    spec: BotSpec,
    seed: i64,
}

impl BuiltIn {
    pub(super) fn new(spec: BotSpec, seed: Option<i64>) -> Self {
        Self { spec, seed: seed.unwrap_or_else(rand::random) }
    }
}

impl Bot for BuiltIn {
    fn choose(&mut self, turn: &Turn) -> Decision {
        // The commitment names the game in a way that repeats with a seeded tournament.
        let start = turn.start();
        let hash = Sha256::digest(format!("{}:{}:{}", self.seed, start.commitment, start.opponent));
        let seed = hash.iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        match self.spec.choose(turn.game(), turn.time_left(), seed) {
            Some(choice) => Decision::play(choice.action).with_info(choice.info),
            None => Decision::resign(),
        }
    }
}

impl Args {
    pub(crate) async fn run(self) -> Result<()> {
        let bot = BuiltIn::new(self.spec, self.seed);
        let standings = Client::new(&self.connect, &self.name)
            .token(self.token)
            .tournament(self.tournament)
            .max_games(self.games)
            .patience(self.patience)
            .on_notice(|notice| note!("{notice}"))
            .play(move || bot)
            .await?;
        if self.json {
            return print_json(&serde_json::json!({ "standings": standings }));
        }
        match standings.iter().find(|row| row.name == self.name) {
            Some(own) => {
                say!("Rank {} of {}, with {} points", own.rank, standings.len(), own.points)
            }
            None => Ok(()),
        }
    }
}
