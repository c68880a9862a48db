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
    #[arg(
        long,
        env = "BANQI_CONNECT",
        value_name = "ADDR",
        default_value = "127.0.0.1:7733"
    )]
    connect: String,
    /// Use TLS, and trust only the certificate or authority in this PEM file
    #[arg(long, env = "BANQI_TLS_CA", value_name = "FILE")]
    #[arg(value_parser = |path: &str| Trust::from_pem_file(path))]
    tls_ca: Option<Trust>,
    /// The player's name in the tournament
    #[arg(long, env = "BANQI_NAME")]
    name: String,
    /// The player's token
    #[arg(long, env = "BANQI_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The tournament, if the name is entered in several
    #[arg(long)]
    tournament: Option<String>,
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
    #[arg(long, value_name = "N", default_value_t = 1)]
    games: u32,
    /// How long to keep trying to reach the server [default: 10 at first, then 1800]
    #[arg(long, value_name = "SECONDS")]
    patience: Option<u64>,
}

/// A whole `main`: reads the command line (try `--help`), plays the tournament with a bot from
/// `new_bot` in each game, and prints each result on stderr. The [crate's example](crate) uses it.
pub fn main<B: Bot>(new_bot: impl Fn() -> B + Send + Sync + 'static) -> ExitCode {
    match run(Arguments::parse(), new_bot) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            print_line(format_args!("error: {cause}"));
            ExitCode::FAILURE
        }
    }
}

fn run<B: Bot>(
    arguments: Arguments,
    new_bot: impl Fn() -> B + Send + Sync + 'static,
) -> Result<(), Box<dyn std::error::Error>> {
    let client = Client::new(&arguments.connect, &arguments.name)
        .tls(arguments.tls_ca)
        .token(arguments.token)
        .tournament(arguments.tournament)
        .join_code(arguments.join_code)
        .opponent(arguments.opponent)
        .stop_after(arguments.stop_after)
        .max_games(arguments.games)
        .patience(arguments.patience.map(Duration::from_secs))
        .on_notice(|notice| print_line(notice));

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let played = runtime.block_on(client.play(new_bot));
    // A bot may still be thinking about a game that it has lost on time.
    runtime.shutdown_background();

    let standings = played?;
    if let Some(own) = standings.iter().find(|row| row.name == arguments.name) {
        print_line(own.summary(standings.len()));
    }
    Ok(())
}

/// Unlike `eprintln!`, this does not panic if stderr is closed.
fn print_line(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
