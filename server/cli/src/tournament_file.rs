//! Reading a tournament file, with errors that name the file and the line.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use banqi_config::TournamentFile;
use banqi_runtime::{EngineFolders, Plan};
use banqi_store::Location;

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
        let contents = TournamentFile::parse(&bytes)
            .map_err(|fault| anyhow!("{shown}:{}: {}", fault.line, fault.message))?;
        for warning in &contents.warnings {
            note!("warning: {shown}:{}: {}", warning.line, warning.message);
        }

        Ok(Self {
            path: path.into(),
            bytes,
            contents,
        })
    }

    /// Checks that it is safe to take players at `address`, and finds the engines.
    pub(crate) fn into_plan(self, address: SocketAddr, db: &Location, logs: &Path) -> Result<Plan> {
        let TournamentFile {
            definition,
            hosting,
            chosen,
            player_lines,
            ..
        } = self.contents;
        let shown = self.path.display();

        if let Err(missing) = hosting.check_tokens(address) {
            let player = definition.id_of(&missing.player);
            let line = player.map_or(1, |player| player_lines[player.0]);
            bail!("{shown}:{line}: {missing}; add the line that `banqi token` prints");
        }

        let folders = engine_folders(&self.path, db, logs);
        let plan = Plan::new(definition, hosting, folders)
            .map_err(|error| anyhow!("{shown}:{}: {error}", player_lines[error.player.0]))?;

        let rules = plan.definition().terms.rules;
        advise_on_rules(&plan.protocols(), rules, chosen, RulesSource::File);
        Ok(plan)
    }
}

/// The folders for the engines of the tournament file at `path`.
pub(crate) fn engine_folders<'a>(
    path: &'a Path,
    db: &'a Location,
    logs: &'a Path,
) -> EngineFolders<'a> {
    EngineFolders {
        base: path.parent().unwrap_or(Path::new(".")),
        logs,
        database: db.path(),
    }
}
