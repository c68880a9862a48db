use anyhow::{Context, Result};
use banqi_bots::LoadedBot;
use banqi_rules::Repetition;
use banqi_runtime::BuiltInBot;

use super::login::Login;
use crate::mgtp::{Engine, PLATFORM_NO_PROGRESS};

#[derive(clap::Args)]
#[command(mut_arg("name", optional_with_mgtp))]
pub(crate) struct Args {
    /// random, greedy, alphabeta, mcts, nnue or zero; options as nnue:level=strong
    #[arg(value_name = "KIND")]
    bot: LoadedBot,
    /// The server, as HOST or HOST:PORT, with tls:// before it for TLS; standbys may follow,
    /// after commas
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7733")]
    connect: String,
    #[command(flatten)]
    login: Option<Login>,
    /// Make the same choices whenever the deal is the same
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Play on stdin and stdout, as an engine for the Olympiad's platform
    #[arg(long, conflicts_with_all = ["connect", "name"])]
    mgtp: bool,
    /// With --mgtp, which does not tell them: the quiet plies that draw
    #[arg(long, value_name = "N", default_value_t = PLATFORM_NO_PROGRESS, conflicts_with = "name")]
    no_progress: u32,
    /// With --mgtp: the repetition rule
    #[arg(
        long,
        value_name = "RULE",
        default_value = "cycle",
        conflicts_with = "name"
    )]
    repetition: Repetition,
}

/// An engine for the platform has no name. It gets an empty one, since a token in the environment
/// would otherwise make the name required.
fn optional_with_mgtp(name: clap::Arg) -> clap::Arg {
    name.required(false)
        .required_unless_present("mgtp")
        .default_value_if("mgtp", "true", "")
}

impl Args {
    pub(crate) async fn run(self) -> Result<()> {
        if self.mgtp {
            let seed = self.seed.map_or_else(rand::random, i64::cast_unsigned);
            let engine = Engine::new(self.bot, seed, self.no_progress, self.repetition);
            return engine.converse(std::io::stdin().lock(), std::io::stdout().lock());
        }

        let login = self.login.context("give the player's --name")?;
        let bot = BuiltInBot::new(self.bot, self.seed);
        let standings = login
            .client(&self.connect)
            .play(move || bot.clone())
            .await?;
        login.print_result(&standings)
    }
}
