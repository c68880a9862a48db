//! What `bot` and `connect` have in common.

use std::time::Duration;

use anyhow::Result;
use banqi_client::{Client, Trust};
use banqi_protocol::Standing;
use banqi_tournament::parse_duration;

use crate::output::{note, print_json, say};

#[derive(clap::Args)]
pub(super) struct Login {
    /// The player's name in the tournament
    #[arg(long)]
    pub(super) name: String,
    /// The player's token
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Use TLS, and trust only the certificate or authority in this PEM file
    #[arg(long, env = "BANQI_TLS_CA", value_name = "FILE", value_parser = |path: &str| Trust::from_pem_file(path))]
    tls_ca: Option<Trust>,
    /// The tournament, if the name is entered in several
    #[arg(long, value_name = "NAME")]
    pub(super) tournament: Option<String>,
    /// The code that a ladder may ask of a player that registers
    #[arg(long, value_name = "CODE")]
    join_code: Option<String>,
    /// On a ladder, meet only this player
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// On a ladder, leave after this many games
    #[arg(long, value_name = "N")]
    stop_after: Option<u32>,
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) games: u32,
    /// How long to keep trying to reach the server [default: 10s at first, then 30m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    patience: Option<Duration>,
    /// Print the final table as JSON
    #[arg(long)]
    json: bool,
}

impl Login {
    pub(super) fn client(&self, address: &str) -> Client {
        Client::new(address, &self.name)
            .tls(self.tls_ca.clone())
            .token(self.token.clone())
            .tournament(self.tournament.clone())
            .join_code(self.join_code.clone())
            .opponent(self.opponent.clone())
            .stop_after(self.stop_after)
            .max_games(self.games)
            .patience(self.patience)
            .on_notice(|notice| note!("{notice}"))
    }

    pub(super) fn print_result(&self, standings: &[Standing]) -> Result<()> {
        if self.json {
            return print_json(&serde_json::json!({ "standings": standings }));
        }
        let Some(own) = standings.iter().find(|row| row.name == self.name) else {
            return Ok(());
        };
        say!("{}", own.summary(standings.len()))
    }
}
