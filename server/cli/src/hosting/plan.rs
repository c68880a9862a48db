//! From a tournament file, or a stored tournament, to something that can be hosted.

use std::net::SocketAddr;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use banqi_bridge::{Engine, Logs, Protocol};
use banqi_config::{Player, TournamentFile};
use banqi_store::Location;
use banqi_tournament::{Definition, Hosting, Local};

use super::LocalPlayer;
use crate::built_in::BuiltIn;
use crate::engines::{RulesSource, advise_on_rules};

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) definition: Definition,
    pub(crate) hosting: Hosting,
    pub(crate) locals: Vec<(String, LocalPlayer)>,
}

impl Plan {
    pub(crate) fn read_file(path: &Path) -> Result<TournamentFile> {
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                bail!(
                    "{}: there is no such file; `banqi init` writes one",
                    path.display()
                )
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        TournamentFile::parse(&bytes)
            .map_err(|fault| anyhow!("{}:{}: {}", path.display(), fault.line, fault.message))
    }

    /// Checks that the file's engines are there, and that it is safe to host at `address`.
    pub(crate) fn of_file(
        file: TournamentFile,
        path: &Path,
        address: SocketAddr,
        db: &Location,
        logs: &Path,
    ) -> Result<Self> {
        let TournamentFile {
            definition,
            hosting,
            players,
            chosen,
        } = file;
        let mut engines = Vec::new();
        for (entrant, player) in definition.entrants.iter().zip(&players) {
            let name = &entrant.name;
            match player {
                Player::Remote { line }
                    if !address.ip().is_loopback() && hosting.keys[name].token.is_none() =>
                {
                    bail!(
                        "{}:{line}: {name} has no token, so anyone who can reach {address} could play \
                     under that name; add the line that `banqi token` prints",
                        path.display(),
                    )
                }
                Player::Engine {
                    protocol,
                    command,
                    dir,
                    line,
                } => {
                    let base = path.parent().unwrap_or(Path::new("."));
                    let engine = Engine::locate(*protocol, command, base, dir.as_deref());
                    engines.push((
                        name.clone(),
                        engine.with_context(|| format!("{}:{line}", path.display()))?,
                    ));
                }
                _ => {}
            }
        }
        let mut plan = Self::with_bots(definition, hosting)?;
        for (name, engine) in engines {
            plan.add_engine(name, engine, None, db, logs)?;
        }
        advise_on_rules(
            &plan.protocols(),
            plan.definition.terms.rules,
            chosen,
            RulesSource::File,
        );
        Ok(plan)
    }

    /// With its built-in bots, but none of its engines.
    pub(crate) fn with_bots(definition: Definition, hosting: Hosting) -> Result<Self> {
        let mut locals = Vec::new();
        for entrant in &definition.entrants {
            if let Some(Local::Bot(spec)) = &entrant.local {
                let bot = BuiltIn::new(spec.parse()?, definition.terms.seed);
                locals.push((entrant.name.clone(), LocalPlayer::Bot(bot)));
            }
        }
        Ok(Self {
            definition,
            hosting,
            locals,
        })
    }

    pub(crate) fn add_engine(
        &mut self,
        name: String,
        engine: Engine,
        pin: Option<banqi_bridge::Pin>,
        db: &Location,
        logs: &Path,
    ) -> Result<()> {
        let logs = Logs::create(logs, &self.definition.name, &name)?;
        // A test would take a broken opponent for a gain.
        let must_move = self.definition.terms.sprt.is_some();
        let engine = Box::new(engine.away_from(db.path()));
        self.locals.push((
            name,
            LocalPlayer::Engine {
                engine,
                logs,
                pin,
                must_move,
            },
        ));
        Ok(())
    }

    pub(crate) fn protocols(&self) -> Vec<Protocol> {
        let protocol = |(_, player): &(_, LocalPlayer)| match player {
            LocalPlayer::Engine { engine, .. } => Some(engine.protocol()),
            LocalPlayer::Bot(_) => None,
        };
        self.locals.iter().filter_map(protocol).collect()
    }
}
