use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::bot::Bot;
use crate::client::Client;
use crate::tls::Trust;

/// Plays Chinese dark chess on a banqi server.
#[derive(Parser)]
#[command(name = "bot")]
struct Arguments {
    /// The server, as HOST or HOST:PORT, with tls:// before it for TLS; standbys may follow,
    /// after commas
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7733")]
    connect: String,
    /// Use TLS, and trust only the certificate or authority in this PEM file
    #[arg(long, env = "BANQI_TLS_CA", value_name = "FILE", value_parser = |path: &str| Trust::from_pem_file(path))]
    tls_ca: Option<Trust>,
    /// The player's name in the tournament
    #[arg(long)]
    name: String,
    /// The player's token
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The tournament, if the name is entered in several
    #[arg(long)]
    tournament: Option<String>,
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    games: u32,
    /// How long to keep trying to reach the server [default: 10 at first, then 1800]
    #[arg(long, value_name = "SECONDS")]
    patience: Option<u64>,
}

/// A whole `main`: reads the command line (try `--help`), plays the tournament with a bot from
/// `new_bot` in each game, and tells of each result on stderr.
pub fn main<B: Bot>(new_bot: impl Fn() -> B + Send + Sync + 'static) -> ExitCode {
    let arguments = Arguments::parse();
    let say = |line: &dyn std::fmt::Display| drop(writeln!(std::io::stderr(), "{line}"));
    let client = Client::new(&arguments.connect, &arguments.name)
        .tls(arguments.tls_ca)
        .token(arguments.token)
        .tournament(arguments.tournament)
        .max_games(arguments.games)
        .patience(arguments.patience.map(Duration::from_secs))
        .on_notice(move |notice| say(notice));
    let played = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map(|runtime| {
            let played = runtime.block_on(client.play(new_bot));
            // A bot may still be thinking about a game that it has lost on time.
            runtime.shutdown_background();
            played
        });
    match played
        .map_err(|cause| cause.to_string())
        .and_then(|played| played.map_err(|cause| cause.to_string()))
    {
        Ok(standings) => {
            if let Some(own) = standings.iter().find(|row| row.name == arguments.name) {
                say(&format_args!(
                    "Rank {} of {}, with {} points",
                    own.rank,
                    standings.len(),
                    own.points
                ));
            }
            ExitCode::SUCCESS
        }
        Err(cause) => {
            say(&format_args!("error: {cause}"));
            ExitCode::FAILURE
        }
    }
}
