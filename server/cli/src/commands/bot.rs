use anyhow::Result;
use banqi_bots::BotSpec;

use super::login::Login;
use crate::built_in::BuiltIn;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// random, greedy or alphabeta; options as alphabeta:depth=3
    #[arg(value_name = "KIND")]
    spec: BotSpec,
    /// The server, as HOST or HOST:PORT, with tls:// before it for TLS
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7733")]
    connect: String,
    #[command(flatten)]
    login: Login,
    /// Make the same choices whenever the deal is the same
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
}

impl Args {
    pub(crate) async fn run(self) -> Result<()> {
        let bot = BuiltIn::new(self.spec, self.seed);
        self.login.print_result(&self.login.client(&self.connect).play(move || bot).await?)
    }
}
