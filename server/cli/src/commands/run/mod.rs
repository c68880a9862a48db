//! `banqi run`.

mod progress;
mod results;
mod update;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, bail};
use banqi_bridge::{BridgeError, OnChange};
use banqi_runtime::{Ending, HttpPort, Plan, Runtime, RuntimeError, address};
use banqi_store::Location;
use banqi_tournament::{Definition, PlayerKind, StoredTournament};

use self::progress::Progress;
use self::update::{UpdateArgs, changed_engines, check_is_unchanged};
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
    #[command(flatten)]
    changes: UpdateArgs,
}

impl Args {
    pub(crate) async fn run(self, db: &Location) -> Result<()> {
        let file = LoadedFile::read(&self.file)?;
        let name = &file.contents.definition.name;
        let stored = find_tournament(db, name).await?;
        let mut plan = None;
        match &stored {
            Some(stored) if self.changes.is_wanted() => {
                let plan = plan.insert(self.plan(&file, db)?);
                plan.updates = self.changes.steps(plan.definition(), stored)?;
                self.changes.announce(&plan.updates, db, name).await?;
            }
            Some(stored) => check_is_unchanged(&file.contents.definition, stored)?,
            None if self.changes.needs_games() => {
                bail!("{name} is not in the database yet; play it first, or give its --db")
            }
            None => {}
        }
        if self.changes.dry_run {
            return Ok(());
        }

        let has_updates = plan.as_ref().is_some_and(|plan| !plan.updates.is_empty());
        let finished = stored
            .as_ref()
            .filter(|stored| stored.state.is_finished && !has_updates);
        if let Some(stored) = finished {
            self.note_is_finished(&file, stored, db);
            if !self.keeps_pages_up(&file.contents.definition) {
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
        file.check_tokens(players)?;
        let plan = plan.map_or_else(|| self.plan(&file, db), Ok)?;
        if let Some(stored) = stored
            .as_ref()
            .filter(|_| finished.is_none() && !has_updates)
            .filter(|stored| !stored.definition.terms.format.is_endless())
            && let Some(change) = changed_engines(plan.definition(), stored)
        {
            // A grade must be of one submission, but an event's operator may put in a new build.
            if file.contents.is_course {
                bail!("{change}");
            }
            note!("Note: {change}.");
        }
        file.advise(&plan);
        let ports = self.ports.bind(players, http, db)?;

        let mut runtime = Runtime::start(db, ports, print_notice).await?;
        let hosted = self.host(&mut runtime, &plan, finished.is_some(), db).await;
        runtime.close().await;
        hosted
    }

    fn plan(&self, file: &LoadedFile, db: &Location) -> Result<Plan> {
        // A ladder is there to follow engines as they change.
        let on_change = if file.contents.definition.terms.format.is_endless() {
            OnChange::Report
        } else {
            OnChange::Stop
        };
        file.plan(db, &self.logs.folder, on_change)
    }

    fn note_is_finished(&self, file: &LoadedFile, stored: &StoredTournament, db: &Location) {
        let name = &stored.definition.name;
        note!("{name} is finished. To play it anew, change its `name` or give another --db.");
        if file.contents.is_course
            && let Ok(plan) = self.plan(file, db)
            && let Some(change) = changed_engines(plan.definition(), stored)
        {
            note!("Note: {change}.");
        }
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
            match banqi_runtime::play_one(runtime, plan, &stop, observe).await {
                Ok(Ending::Finished) => {}
                // That is the usual way for it to stop.
                Ok(Ending::Interrupted) if plan.definition().terms.format.is_endless() => {
                    note!(
                        "Stopped. The same command resumes the ladder, and `banqi standings` prints it."
                    );
                    return Ok(());
                }
                Ok(Ending::Interrupted) if self.changes.is_regrading() => {
                    bail!(
                        "interrupted; nothing is lost, and the same command without --regrade resumes it"
                    )
                }
                Ok(Ending::Interrupted) => {
                    bail!(
                        "interrupted; nothing is lost, and the same command resumes the tournament"
                    )
                }
                Err(RuntimeError::Engine(changed @ BridgeError::Changed(_))) => {
                    bail!(
                        "{changed}. Nothing is lost: put it back and resume, or regrade it with --update"
                    )
                }
                Err(other) => return Err(other.into()),
            }
        }

        results::print(db, plan.name(), self.json).await?;
        if self.keeps_pages_up(plan.definition()) {
            note!("The pages stay up until Ctrl-C.");
            stop.cancelled().await;
        }
        runtime.wait_for_spectators(&stop).await;
        Ok(())
    }

    /// A script expects the command to end, but a person may still be looking at the pages.
    fn keeps_pages_up(&self, definition: &Definition) -> bool {
        let has_people = definition
            .entrants
            .iter()
            .any(|own| own.kind == PlayerKind::Human);
        (self.ports.http.is_some() || has_people) && !self.json && std::io::stdout().is_terminal()
    }
}

/// Whether a remote player or the organizer must be able to find this server.
fn expects_visitors(file: &LoadedFile, stored: Option<&StoredTournament>) -> bool {
    let hosting = &file.contents.hosting;
    let has_added_players = stored.is_some_and(|stored| !stored.hosting.credentials.is_empty());
    let is_ladder = file.contents.definition.terms.format.is_endless();
    hosting.starts_manually || !hosting.credentials.is_empty() || has_added_players || is_ladder
}
