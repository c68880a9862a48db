//! From a tournament's definition to something that can be hosted on this machine.

use std::error::Error;
use std::path::{Path, absolute};
use std::sync::Arc;

use banqi_bots::LoadedBot;
use banqi_bridge::{Bridge, Cores, Engine, EngineError, Logs, Meters, OnChange, Pin, Protocol};
use banqi_store::{Store, StoreError};
use banqi_tournament::{Definition, Entrant, Hosting, PlayerId, PlayerKind, UpdateStep};

use crate::built_in::BuiltInBot;
use crate::engines::{EngineFolders, EnginePolicy, examine};
use crate::visitors::ModestBot;

type Cause = Box<dyn Error + Send + Sync>;

/// A tournament whose local players are ready to be started.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) definition: Definition,
    pub(crate) hosting: Hosting,
    pub(crate) local_players: Vec<LocalPlayer>,
    pub(crate) meters: Arc<Meters>,
    /// What to take into the stored tournament before it is continued.
    pub updates: Vec<UpdateStep>,
}

#[derive(Clone, Debug)]
pub(crate) struct LocalPlayer {
    pub(crate) name: String,
    pub(crate) program: Program,
}

#[derive(Clone, Debug)]
pub(crate) enum Program {
    Bot(BuiltInBot),
    ModestBot(ModestBot),
    Engine(Box<Bridge>),
    /// An engine that forfeits each game, since it cannot run.
    Broken(Arc<EngineError>),
}

/// Why one of the players cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct PlanError {
    pub player: PlayerId,
    cause: Cause,
}

impl PlanError {
    pub fn is_of_a_broken_engine(&self) -> bool {
        self.cause.is::<EngineError>()
    }
}

impl Plan {
    /// Finds each engine on the disk, and only then makes the folders for their logs.
    ///
    /// # Errors
    /// Fails with every engine that is broken, unless those are to forfeit.
    pub fn new(
        definition: Definition,
        hosting: Hosting,
        folders: EngineFolders,
        policy: EnginePolicy,
    ) -> Result<Self, Vec<PlanError>> {
        let mut engines = Vec::new();
        let mut broken = Vec::new();
        for player in definition.players() {
            if let PlayerKind::Engine(command) = &definition[player].kind {
                match examine(command, folders, policy) {
                    Ok((engine, pin)) => engines.push((player, engine, pin)),
                    Err(cause) => broken.push((player, cause)),
                }
            }
        }
        if !broken.is_empty() && policy.on_change != OnChange::Forfeit {
            return Err(broken
                .into_iter()
                .map(|(player, cause)| blame(player)(cause))
                .collect());
        }

        let mut plan =
            Self::with_bots(definition, hosting, folders.base).map_err(|error| vec![error])?;
        for (player, cause) in broken {
            plan.add(
                player,
                Entrant::BROKEN.into(),
                Program::Broken(Arc::new(cause)),
            );
        }
        plan.add_engines(engines, folders, policy)
            .map_err(|error| vec![error])?;
        Ok(plan)
    }

    fn add_engines(
        &mut self,
        engines: Vec<(PlayerId, Engine, Pin)>,
        folders: EngineFolders,
        policy: EnginePolicy,
    ) -> Result<(), PlanError> {
        let Some(&(first, ..)) = engines.first() else {
            return Ok(());
        };
        for (player, engine, _) in &engines {
            let mut positions = self.definition.terms.set_positions();
            let reached = positions.try_for_each(|start| engine.protocol().check_reaches(&start));
            reached.map_err(blame(*player))?;
        }
        let cores = self
            .hosting
            .pins_engines
            .then(|| Cores::of_machine(self.hosting.concurrency));
        let cores = cores.transpose().map_err(blame(first))?;
        self.hosting.logs = absolute(folders.logs)
            .ok()
            .map(|logs| logs.display().to_string());

        for (player, engine, pin) in engines {
            let name = self.definition.name_of(player);
            let logs = Logs::create(folders.logs, self.name(), name).map_err(blame(player))?;
            let files = pin.sha256_of_all();
            let bridge = Bridge {
                pin: Some((pin, policy.on_change)),
                skips_stalled: policy.is_course,
                meters: Some(Arc::clone(&self.meters)),
                // A test would take a broken opponent for a gain.
                must_move: self.definition.terms.sprt.is_some(),
                cores: cores.clone(),
                ..Bridge::new(name.into(), engine, logs)
            };
            self.add(player, files, Program::Engine(Box::new(bridge)));
        }
        Ok(())
    }

    fn add(&mut self, player: PlayerId, files: String, program: Program) {
        let entrant = &mut self.definition[player];
        entrant.files = Some(files);
        let name = entrant.name.clone();
        self.local_players.push(LocalPlayer { name, program });
    }

    /// A plan that starts the built-in bots, and no other program.
    pub(crate) fn without_engines(
        definition: Definition,
        hosting: Hosting,
    ) -> Result<Self, PlanError> {
        Self::with_bots(definition, hosting, Path::new(""))
    }

    /// The paths of the bots' networks start from `base`.
    fn with_bots(
        mut definition: Definition,
        hosting: Hosting,
        base: &Path,
    ) -> Result<Self, PlanError> {
        let mut local_players = Vec::new();
        for player in definition.players() {
            if let PlayerKind::Bot(spec) = &definition[player].kind {
                let spec = spec.parse().map_err(blame(player))?;
                let bot = LoadedBot::new(spec, base).map_err(blame(player))?;
                if bot.spec().net().is_some() {
                    definition[player].files = bot.network_checksum();
                }
                local_players.push(LocalPlayer {
                    name: definition.name_of(player).to_owned(),
                    program: Program::Bot(BuiltInBot::new(bot, definition.terms.seed)),
                });
            }
        }
        Ok(Self {
            definition,
            hosting,
            local_players,
            meters: Arc::default(),
            updates: Vec::new(),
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
            Program::Engine(bridge) => Some(bridge.engine.protocol()),
            Program::Bot(_) | Program::ModestBot(_) | Program::Broken(_) => None,
        };
        self.local_players.iter().filter_map(protocol).collect()
    }

    /// The players who forfeit their games, each with the cause.
    pub fn broken_engines(&self) -> impl Iterator<Item = (&str, &EngineError)> {
        self.local_players
            .iter()
            .filter_map(|player| match &player.program {
                Program::Broken(cause) => Some((player.name.as_str(), &**cause)),
                Program::Bot(_) | Program::ModestBot(_) | Program::Engine(_) => None,
            })
    }
}

fn blame<E: Into<Cause>>(player: PlayerId) -> impl Fn(E) -> PlanError {
    move |cause| PlanError {
        player,
        cause: cause.into(),
    }
}
