//! What the tests and the benchmarks share.

mod browser;
mod cluster;
mod database;
mod duel;
mod engine;
pub(crate) mod http;
mod json;
#[cfg(unix)]
mod nginx;
mod peer;
mod player;
mod process;
mod proxy;
mod records;
mod sandbox;
mod scripted_server;
mod server;
mod siege;
#[cfg(unix)]
mod troubled_match;

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(crate) use browser::Browser;
pub(crate) use cluster::Cluster;
pub(crate) use database::on_both_databases;
pub(crate) use duel::{Duel, first_deal, first_paired_deal, two_remotes};
pub(crate) use engine::{Lifelines, PROTOCOLS};
pub(crate) use json::Json;
#[cfg(unix)]
pub(crate) use nginx::Nginx;
pub(crate) use peer::Peer;
pub(crate) use player::{Then, play_on};
pub(crate) use process::Process;
#[cfg(unix)]
pub(crate) use process::send_signal;
pub(crate) use proxy::Proxy;
pub(crate) use records::{OPENINGS, SET_POSITION, long_game};
pub(crate) use sandbox::{Ran, Sandbox};
pub(crate) use scripted_server::ScriptedServer;
pub(crate) use server::Server;
pub(crate) use siege::besieged_tournament;
#[cfg(unix)]
pub(crate) use troubled_match::troubled_match;

/// No test waits this long unless something hangs.
pub(crate) const PATIENCE: Duration = Duration::from_mins(2);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Asks `holds` again and again until it is true, and fails the test if that takes too long.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// The next connection to a listener, which must come within [`PATIENCE`].
#[track_caller]
fn accept(listener: &TcpListener) -> TcpStream {
    listener.set_nonblocking(true).unwrap();
    let mut accepted = None;
    wait_until("a connection comes", || {
        accepted = listener.accept().ok();
        accepted.is_some()
    });

    let (socket, _) = accepted.unwrap();
    socket.set_nonblocking(false).unwrap();
    socket
}

/// Lets this process hold thousands of sockets.
pub(crate) fn raise_file_limit() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
}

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

pub(crate) fn is_root() -> bool {
    std::process::Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout == b"0\n")
}
