use anyhow::Result;
use banqi_config::new_token;
use banqi_tournament::TokenHash;

use crate::output::{note, print_json, say};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let token = new_token();
        let hash = TokenHash::of(&token).to_hex();
        if self.json {
            return print_json(&serde_json::json!({ "token": token, "token_sha256": hash }));
        }
        note!("Give this token to the player:");
        say!("{token}")?;
        note!("Put this line under its [[player]] in the tournament file:");
        say!("token_sha256 = \"{hash}\"")
    }
}
