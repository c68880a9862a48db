mod browser;
mod cluster;
mod database;
mod duel;
mod engine;
mod peer;
mod player;
mod process;
mod sandbox;
mod server;
mod siege;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use browser::Browser;
pub(crate) use cluster::Cluster;
pub(crate) use database::on_both_databases;
pub(crate) use duel::{Duel, first_deal, two_remotes};
pub(crate) use engine::{Lifelines, PROTOCOLS};
pub(crate) use peer::Peer;
pub(crate) use player::{Then, play_on};
pub(crate) use process::Process;
pub(crate) use sandbox::{Ran, Sandbox};
pub(crate) use server::Server;
pub(crate) use siege::besieged_tournament;

/// No test waits this long unless something hangs.
const PATIENCE: Duration = Duration::from_mins(2);

/// A path from the top of the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// A file of the reference data that lies beside the repository.
pub(crate) fn shared_data(path: &str) -> Vec<u8> {
    let path = repository("../shared/data").join(path);
    std::fs::read(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

fn is_root() -> bool {
    std::process::Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout == b"0\n")
}
