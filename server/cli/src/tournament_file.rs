//! Reading a tournament file, with errors that name the file and the line.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use banqi_bridge::OnChange;
use banqi_config::TournamentFile;
use banqi_runtime::{EngineFolders, EnginePolicy, Plan, PlanError};
use banqi_store::Location;
use banqi_tournament::PlayerId;

use crate::engines::{RulesSource, advise_on_rules};
use crate::output::note;

pub(crate) const DEFAULT_FILE: &str = "tournament.toml";

pub(crate) struct LoadedFile {
    path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) contents: TournamentFile,
}

impl LoadedFile {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let shown = path.display();
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                bail!("{shown}: there is no such file; `banqi init` writes one")
            }
            read => read.with_context(|| format!("cannot read {shown}"))?,
        };
        let contents = TournamentFile::parse(&bytes, Some(folder_of(path)))
            .map_err(|fault| anyhow!(fault.with_place(path)))?;
        for warning in &contents.warnings {
            note!("warning: {}", warning.with_place(path));
        }

        Ok(Self {
            path: path.into(),
            bytes,
            contents,
        })
    }

    /// Checks that it is safe to take players at `address`.
    pub(crate) fn check_tokens(&self, address: SocketAddr) -> Result<()> {
        let Err(missing) = self.contents.hosting.check_tokens(address) else {
            return Ok(());
        };
        let player = self.contents.definition.id_of(&missing.player);
        let place = self.place_of(player.unwrap_or(PlayerId(0)));
        bail!("{place}: {missing}; add the line that `banqi token` prints");
    }

    /// Finds the engines. `on_change` holds unless the file has broken engines forfeit.
    pub(crate) fn plan(&self, db: &Location, logs: &Path, on_change: OnChange) -> Result<Plan> {
        let file = &self.contents;
        let policy = EnginePolicy {
            on_change: if file.forfeits_broken {
                OnChange::Forfeit
            } else {
                on_change
            },
            is_course: file.is_course,
        };
        let folders = engine_folders(&self.path, db, logs);
        Plan::new(
            file.definition.clone(),
            file.hosting.clone(),
            folders,
            policy,
        )
        .map_err(|errors| self.name_all(&errors))
    }

    /// Says what may surprise the organizer once the plan is played.
    pub(crate) fn advise(&self, plan: &Plan) {
        for (player, cause) in plan.broken_engines() {
            note!("{player} forfeits its games: {cause}");
        }
        let rules = plan.definition().terms.rules;
        advise_on_rules(
            &plan.protocols(),
            rules,
            self.contents.chosen,
            RulesSource::File,
        );
    }

    fn name_all(&self, errors: &[PlanError]) -> anyhow::Error {
        let line = |error: &PlanError| {
            let name = self.contents.definition.name_of(error.player);
            format!("{}: {error} (player {name})", self.place_of(error.player))
        };
        let mut lines: Vec<_> = errors.iter().map(line).collect();
        if errors.iter().any(PlanError::is_of_a_broken_engine) {
            lines.push("Nothing was started. With broken = \"forfeit\", the others play.".into());
        }
        anyhow!(lines.join("\n"))
    }

    fn place_of(&self, player: PlayerId) -> String {
        self.contents.player_places[player.0].shown(&self.path)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// The folders for the engines of the tournament file at `path`.
pub(crate) fn engine_folders<'a>(
    path: &'a Path,
    db: &'a Location,
    logs: &'a Path,
) -> EngineFolders<'a> {
    EngineFolders {
        base: folder_of(path),
        logs,
        database: db.path(),
    }
}
