//! `banqi run`.

mod progress;
mod results;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_runtime::{Ending, HttpPort, Plan, Runtime, address};
use banqi_store::Location;
use banqi_tournament::{StoredTournament, check_continues};

use self::progress::Progress;
use crate::engines::LogArgs;
use crate::output::note;
use crate::ports::PortArgs;
use crate::progress::print_notice;
use crate::stored::find_tournament;
use crate::tournament_file::{DEFAULT_FILE, LoadedFile};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The tournament file
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    logs: LogArgs,
    /// Print only the table, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    ports: PortArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let file = LoadedFile::read(&self.file)?;
        let name = &file.contents.definition.name;
        let stored = find_tournament(db, name).await?;
        if let Some(stored) = &stored {
            check_continues(&file.contents.definition, &stored.definition)?;
        }

        let is_finished = stored
            .as_ref()
            .is_some_and(|stored| stored.state.is_finished);
        if is_finished {
            note!("{name} is finished. To play it anew, change its `name` or give another --db.");
            if !self.keeps_pages_up() {
                return results::print(db, name, self.json).await;
            }
        }

        // With only local players any free port will do, so that several can run side by side.
        let (usual_port, http) = if expects_visitors(&file, stored.as_ref()) {
            (address::PLAYERS, HttpPort::AnyFree)
        } else {
            (address::ANY_PORT, HttpPort::Off)
        };
        let players = self.ports.listen.unwrap_or(usual_port);
        let plan = file.into_plan(players, db, &self.logs.folder)?;
        let ports = self.ports.bind(players, http, db)?;

        let mut runtime = Runtime::start(db, ports, print_notice).await?;
        let hosted = self.host(&mut runtime, &plan, is_finished, db).await;
        runtime.close().await;
        hosted
    }

    async fn host(
        &self,
        runtime: &mut Runtime,
        plan: &Plan,
        is_finished: bool,
        db: &Location,
    ) -> Result<()> {
        let stop = crate::stop::on_signal()?;
        if is_finished {
            runtime.open_ports(None).await?;
        } else {
            let observe = |tournament: &_, address| Progress::start(tournament, address, self.json);
            if banqi_runtime::play_one(runtime, plan, &stop, observe).await? == Ending::Interrupted
            {
                bail!("interrupted; nothing is lost, and the same command resumes the tournament");
            }
        }

        results::print(db, plan.name(), self.json).await?;
        if self.keeps_pages_up() {
            note!("The pages stay up until Ctrl-C.");
            stop.cancelled().await;
        }
        runtime.wait_for_spectators(&stop).await;
        Ok(())
    }

    /// A script expects the command to end, but a person may still be looking at the pages.
    fn keeps_pages_up(&self) -> bool {
        self.ports.http.is_some() && !self.json && std::io::stdout().is_terminal()
    }
}

/// Whether a remote player or the organizer must be able to find this server.
fn expects_visitors(file: &LoadedFile, stored: Option<&StoredTournament>) -> bool {
    let hosting = &file.contents.hosting;
    let has_added_players = stored.is_some_and(|stored| !stored.hosting.credentials.is_empty());
    hosting.starts_manually || !hosting.credentials.is_empty() || has_added_players
}
