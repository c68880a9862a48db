//! `banqi serve`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_bridge::{OnChange, Report};
use banqi_formats::normal_name;
use banqi_host::Event;
use banqi_runtime::{HttpPort, Observer, Plan, Runtime, VISITORS, address};
use banqi_store::Location;
use banqi_tournament::Tournament;

use crate::engines::{EngineNews, LogArgs};
use crate::output::note;
use crate::ports::PortArgs;
use crate::progress;
use crate::tournament_file::LoadedFile;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Tournament files to host, beside those that `banqi admin create` has stored
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Let visitors play the built-in bots at /play
    #[arg(long)]
    play: bool,
    /// With --play: how many visitors may play at once
    #[arg(long, value_name = "N", default_value_t = 8, requires = "play")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    play_games: u8,
    #[command(flatten)]
    logs: LogArgs,
    #[command(flatten)]
    ports: PortArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let players = self.ports.listen.unwrap_or(address::PLAYERS);
        let mut plans = Vec::new();
        let mut paths = HashMap::new();
        for path in &self.files {
            let file = LoadedFile::read(path)?;
            let name = &file.contents.definition.name;
            if let Some(earlier) = paths.insert(normal_name(name).into_owned(), path) {
                bail!(
                    "{} and {} are both named {name:?}; give each tournament its own `name`",
                    earlier.display(),
                    path.display()
                );
            }
            file.check_tokens(players)?;
            // An event must not be set aside because an operator has put in a new build.
            let plan = file.plan(db, &self.logs.folder, OnChange::Report)?;
            file.advise(&plan);
            plans.push(plan);
        }

        if self.play {
            if let Some(path) = paths.get(VISITORS) {
                bail!(
                    "--play keeps its games under the name {VISITORS}; give {} another `name`",
                    path.display()
                );
            }
            plans.push(Plan::for_visitors(self.play_games.into())?);
        }

        let ports = self.ports.bind(players, HttpPort::At(address::HTTP), db)?;
        let mut runtime = Runtime::start(db, ports, progress::print_notice).await?;
        let stop = crate::stop::on_signal()?;
        let served = banqi_runtime::serve(&mut runtime, &plans, &stop, Logger::start).await;
        runtime.close().await;

        served?;
        note!("Stopped. Nothing is lost, and the same command resumes every tournament.");
        Ok(())
    }
}

/// The host itself logs what happens, and this adds what it waits for.
struct Logger {
    tournament: String,
    engine_news: EngineNews,
}

impl Logger {
    fn start(tournament: &Tournament) -> Self {
        let name = tournament.stored().definition.name.clone();
        let games = progress::total_games(tournament);
        let ended = tournament.games_ended();
        tracing::info!(name, games, ended, "hosting");

        Self {
            tournament: name,
            engine_news: EngineNews::default(),
        }
    }
}

impl Observer for Logger {
    fn event(&mut self, event: &Event) {
        let is_unlogged = matches!(
            event,
            Event::WaitingForPlayers { .. }
                | Event::WaitingForStart
                | Event::WaitingForResume
                | Event::Rematch { .. }
        );
        if is_unlogged && let Some(remark) = progress::remark(event) {
            tracing::info!(tournament = self.tournament, "{remark}");
        }
    }

    fn report(&mut self, report: &Report) {
        self.engine_news.tell(report);
    }
}
