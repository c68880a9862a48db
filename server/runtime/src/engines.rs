//! Finding a tournament's engines on this machine.

use std::path::Path;

use banqi_bridge::{Engine, EngineError, OnChange, Pin};
use banqi_tournament::EngineCommand;

/// The folders that a tournament's engines depend on.
#[derive(Clone, Copy, Debug)]
pub struct EngineFolders<'a> {
    /// Relative paths in an engine's command start here.
    pub base: &'a Path,
    pub logs: &'a Path,
    /// The database's file. It holds the secrets, so no engine runs beside it by default.
    pub database: Option<&'a Path>,
}

/// What becomes of engines that fail or change.
#[derive(Clone, Copy, Debug)]
pub struct EnginePolicy {
    /// With [`OnChange::Forfeit`], an engine that is broken from the start forfeits too.
    pub on_change: OnChange,
    /// Whether the engines are students' work, of which some are expected not to run or not to answer.
    pub is_course: bool,
}

/// Finds an engine's program on the disk. Relative paths start at `base`.
pub fn locate_engine(engine: &EngineCommand, base: &Path) -> Result<Engine, EngineError> {
    let protocol = engine.protocol.parse().map_err(EngineError::Protocol)?;
    let base = base.join(&engine.base);
    let found = Engine::locate(protocol, &engine.command, &base, engine.dir.as_deref())?;
    Ok(found
        .with_env(engine.env.clone())
        .with_memory_cap(engine.memory))
}

/// Finds an engine, and hashes its files.
pub(crate) fn examine(
    command: &EngineCommand,
    folders: EngineFolders,
    policy: EnginePolicy,
) -> Result<(Engine, Pin), EngineError> {
    let engine = locate_engine(command, folders.base)?.away_from(folders.database);
    let pin = Pin::of(&engine)?;
    if policy.is_course {
        engine.check_starts()?;
    }
    Ok((engine, pin))
}
