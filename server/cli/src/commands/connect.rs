use anyhow::{Result, bail};
use banqi_bridge::{Bridge, Logs, Report};
use banqi_config::ChosenRules;
use banqi_store::Location;
use tokio::sync::mpsc;

use super::login::Login;
use crate::engines::{EngineArgs, EngineNews, RulesSource, advise_on_rules};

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
        let Self {
            address,
            login,
            engine: args,
            command,
        } = self;
        let engine = args.locate(&command)?.away_from(db.path());
        let mut unadvised = Some(engine.protocol());
        let event = login.tournament.as_ref().unwrap_or(&address);
        let logs = Logs::create(&args.logs.folder, event, &login.name)?;
        let bridge = Bridge {
            player: login.name.clone(),
            engine,
            logs,
            games: login.games,
            pin: None,
            must_move: false,
        };

        let (reports, mut reported) = mpsc::unbounded_channel();
        let mut news = EngineNews::default();
        let tell = async {
            while let Some(report) = reported.recv().await {
                if let Report::Starting(rules) = report
                    && let Some(protocol) = unadvised.take()
                {
                    advise_on_rules(
                        &[protocol],
                        rules,
                        ChosenRules::default(),
                        RulesSource::Server,
                    );
                }
                news.tell(&report);
            }
        };
        let play = async { tokio::join!(bridge.play(login.client(&address), reports), tell).0 };
        tokio::select! {
            standings = play => login.print_result(&standings?),
            () = crate::stop::on_signal()?.cancelled_owned() => {
                bail!("interrupted; the same command goes on with any open game, whose clock still runs")
            }
        }
    }
}
