//! `banqi connect`: plays an engine on a remote server.

use anyhow::{Result, bail};
use banqi_bridge::{Bridge, BridgeError, Logs, Protocol, Report, games_within_file_limit};
use banqi_config::ChosenRules;
use banqi_store::Location;
use tokio::sync::mpsc;

use super::login::Login;
use crate::engines::{EngineArgs, EngineNews, RulesSource, advise_on_rules};
use crate::output::note;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server, as HOST or HOST:PORT, with tls:// before it for TLS; standbys may follow,
    /// after commas
    #[arg(value_name = "ADDR")]
    address: String,
    #[command(flatten)]
    login: Login,
    #[command(flatten)]
    engine: EngineArgs,
    /// The engine and its arguments
    #[arg(trailing_var_arg = true, required = true, value_name = "ENGINE")]
    command: Vec<String>,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let engine = self.engine.locate(&self.command)?.away_from(db.path());
        let protocol = engine.protocol();
        let games = playable_games(protocol, self.login.games)?;
        let event = self.login.tournament.as_ref().unwrap_or(&self.address);
        let logs = Logs::create(&self.engine.logs.folder, event, &self.login.name)?;
        let bridge = Bridge {
            games,
            ..Bridge::new(self.login.name.clone(), engine, logs)
        };

        let client = self.login.client(&self.address);
        let (to_printer, reports) = mpsc::unbounded_channel();
        let play = async {
            tokio::join!(
                bridge.play(client, to_printer),
                print_reports(reports, protocol)
            )
        };
        let played = tokio::select! {
            (played, ()) = play => played,
            () = crate::stop::on_signal()?.cancelled_owned() => {
                bail!("interrupted; the same command goes on with any open game, whose clock still runs")
            }
        };

        match played {
            Ok(standings) => self.login.print_result(&standings),
            Err(exhausted @ BridgeError::Exhausted(_)) => bail!(
                "{exhausted}. The clocks of the open games still run on the server: connect \
                 again soon, or those games are lost"
            ),
            Err(other) => Err(other.into()),
        }
    }
}

/// Lowers `wanted` to the games that the limit on open files allows, and says so.
fn playable_games(protocol: Protocol, wanted: u32) -> Result<u32> {
    let most = games_within_file_limit(&[protocol], 0);
    if most == 0 {
        bail!("the limit on open files is too low for one game; raise it with `ulimit -n`");
    }
    if most < wanted {
        note!(
            "Note: the limit on open files allows only {most} of the {wanted} games at once; \
             raise it with `ulimit -n` to play more."
        );
    }
    Ok(wanted.min(most))
}

/// Prints the bridge's reports until it stops, and advises once on the server's rules.
async fn print_reports(mut reports: mpsc::UnboundedReceiver<Report>, protocol: Protocol) {
    let mut news = EngineNews::default();
    let mut has_advised = false;

    while let Some(report) = reports.recv().await {
        if let Report::Starting(rules) = report
            && !has_advised
        {
            advise_on_rules(
                &[protocol],
                rules,
                ChosenRules::default(),
                RulesSource::Server,
            );
            has_advised = true;
        }
        news.tell(&report);
    }
}
