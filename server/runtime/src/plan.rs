//! From a tournament's definition to something that can be hosted on this machine.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use banqi_bridge::{Cores, Engine, Logs, Pin, Protocol};
use banqi_store::{Store, StoreError};
use banqi_tournament::{Definition, EngineCommand, Hosting, PlayerId, PlayerKind};

use crate::built_in::BuiltInBot;

type Cause = Box<dyn Error + Send + Sync>;

/// A tournament whose local players are ready to be started.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) definition: Definition,
    pub(crate) hosting: Hosting,
    pub(crate) local_players: Vec<LocalPlayer>,
}

#[derive(Clone, Debug)]
pub(crate) struct LocalPlayer {
    pub(crate) name: String,
    pub(crate) program: Program,
}

#[derive(Clone, Debug)]
pub(crate) enum Program {
    Bot(BuiltInBot),
    Engine {
        engine: Box<Engine>,
        logs: Logs,
        /// The executable, if it must not change while it is measured.
        pin: Option<Pin>,
        /// Whether an engine that fails before its first move stops the tournament.
        must_move: bool,
        cores: Option<Arc<Cores>>,
    },
}

/// The folders that a tournament's engines depend on.
#[derive(Clone, Copy, Debug)]
pub struct EngineFolders<'a> {
    /// Relative paths in an engine's command start here.
    pub base: &'a Path,
    pub logs: &'a Path,
    /// The database's file. It holds the secrets, so no engine runs beside it by default.
    pub database: Option<&'a Path>,
}

/// Why one of the players cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct PlanError {
    pub player: PlayerId,
    cause: Cause,
}

impl Plan {
    /// Finds each engine on the disk, and only then makes the folders for their logs.
    pub fn new(
        definition: Definition,
        hosting: Hosting,
        folders: EngineFolders,
    ) -> Result<Self, PlanError> {
        let mut engines = Vec::new();
        for player in definition.players() {
            if let PlayerKind::Engine(command) = &definition[player].kind {
                let engine = locate_engine(command, folders.base).map_err(blame(player))?;
                let pin = command.sha256.as_ref().map(|_| Pin::of(&engine));
                engines.push((player, engine, pin.transpose().map_err(blame(player))?));
            }
        }

        let cores = match engines.first() {
            Some(&(player, ..)) if hosting.pins_engines => {
                Some(Cores::of_machine(hosting.concurrency).map_err(blame(player))?)
            }
            _ => None,
        };

        let mut plan = Self::without_engines(definition, hosting)?;
        for (player, engine, pin) in engines {
            let name = plan.definition.name_of(player).to_owned();
            let logs = Logs::create(folders.logs, plan.name(), &name).map_err(blame(player))?;
            let program = Program::Engine {
                engine: Box::new(engine.away_from(folders.database)),
                logs,
                pin,
                // A test would take a broken opponent for a gain.
                must_move: plan.definition.terms.sprt.is_some(),
                cores: cores.clone(),
            };
            plan.local_players.push(LocalPlayer { name, program });
        }
        Ok(plan)
    }

    /// A plan that starts the built-in bots, and no other program.
    pub(crate) fn without_engines(
        definition: Definition,
        hosting: Hosting,
    ) -> Result<Self, PlanError> {
        let mut local_players = Vec::new();
        for player in definition.players() {
            if let PlayerKind::Bot(spec) = &definition[player].kind {
                let spec = spec.parse().map_err(blame(player))?;
                local_players.push(LocalPlayer {
                    name: definition.name_of(player).to_owned(),
                    program: Program::Bot(BuiltInBot::new(spec, definition.terms.seed)),
                });
            }
        }
        Ok(Self {
            definition,
            hosting,
            local_players,
        })
    }

    /// This plan, with the tournament's name in the Unicode form that the database has or will have.
    /// Leases go by that name, so it must be settled before one is claimed.
    pub(crate) async fn named_as_in(mut self, store: &Store) -> Result<Self, StoreError> {
        let stored = || store.tournaments().spelling_of(self.name());
        self.definition.name = store.retry(stored).await?;
        Ok(self)
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub const fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The protocol of each engine.
    pub fn protocols(&self) -> Vec<Protocol> {
        let protocol = |player: &LocalPlayer| match &player.program {
            Program::Engine { engine, .. } => Some(engine.protocol()),
            Program::Bot(_) => None,
        };
        self.local_players.iter().filter_map(protocol).collect()
    }
}

/// Finds an engine's program on the disk. Relative paths start at `base`.
pub fn locate_engine(engine: &EngineCommand, base: &Path) -> Result<Engine, Cause> {
    let protocol = engine.protocol.parse()?;
    let found = Engine::locate(protocol, &engine.command, base, engine.dir.as_deref())?;
    Ok(found
        .with_env(engine.env.clone())
        .with_memory_cap(engine.memory))
}

fn blame<E: Into<Cause>>(player: PlayerId) -> impl Fn(E) -> PlanError {
    move |cause| PlanError {
        player,
        cause: cause.into(),
    }
}
