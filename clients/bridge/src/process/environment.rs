//! The variables that an engine can be given, and those that none inherits.

use std::ffi::{OsStr, OsString};
use std::sync::LazyLock;

use tokio::process::Command;

/// These hold banqi's secrets, or say where they are.
const PRIVATE: [&str; 5] = [
    "BANQI_ADMIN_TOKEN",
    "BANQI_DB",
    "BANQI_SERVER",
    "BANQI_TLS_CA",
    "BANQI_TOKEN",
];

/// How the variables begin that tell PostgreSQL's clients where and how to log in. `PG` alone would
/// also take a variable like `PGN_BOOK`.
const POSTGRES_PREFIXES: [&str; 14] = [
    "PGAPPNAME",
    "PGCHANNELBINDING",
    "PGDATABASE",
    "PGGSS",
    "PGHOST",
    "PGKRB",
    "PGOAUTH",
    "PGOPTIONS",
    "PGPASS",
    "PGPORT",
    "PGREQUIRE",
    "PGSERVICE",
    "PGSSL",
    "PGUSER",
];

/// Whether a shell would take `name` for a variable's.
pub fn is_variable_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_allowed)
}

pub(super) fn remove_private(command: &mut Command) {
    // This program never changes its environment, and starts an engine for every game.
    static INHERITED: LazyLock<Vec<OsString>> = LazyLock::new(|| {
        let names = std::env::vars_os().map(|(name, _)| name);
        names.filter(|name| is_private(name)).collect()
    });
    for name in &*INHERITED {
        command.env_remove(name);
    }
}

fn is_private(name: &OsStr) -> bool {
    // Windows finds a variable in any case.
    let name = name.to_string_lossy().to_ascii_uppercase();
    let begins_with = |prefix: &&str| name.starts_with(prefix);
    PRIVATE.contains(&&*name) || POSTGRES_PREFIXES.iter().any(begins_with)
}
