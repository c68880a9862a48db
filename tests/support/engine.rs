//! The mock engine of `tests/mock_engine`, and ways to watch it.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;

use super::{PATIENCE, Process, Ran, Sandbox, accept, wait_until};

pub(crate) const PROTOCOLS: [&str; 6] = [
    "mgtp",
    "socket-numeric",
    "socket-text",
    "wakasagi",
    "file",
    "uci",
];

fn built_mock() -> PathBuf {
    let name = format!("examples/mock_engine{}", std::env::consts::EXE_SUFFIX);
    let path = PathBuf::from(env!("CARGO_BIN_EXE_banqi")).with_file_name(name);
    assert!(
        path.exists(),
        "build it with `cargo build --example mock_engine`"
    );
    path
}

impl Sandbox {
    /// A sandbox that holds the mock engine as `./mock`.
    pub(crate) fn with_mock() -> Self {
        let sandbox = Self::new();
        sandbox.install_mock("mock");
        sandbox
    }

    pub(crate) fn install_mock(&self, name: &str) {
        let path = self.path(&format!("{name}{}", std::env::consts::EXE_SUFFIX));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Linux may refuse to run a copy that was made while another test started a process.
        #[cfg(unix)]
        std::os::unix::fs::symlink(built_mock(), path).unwrap();
        #[cfg(not(unix))]
        std::fs::copy(built_mock(), path).unwrap();
    }

    /// `banqi match` of the mock against `random`, one game at a time.
    pub(crate) fn spawn_match(&self, protocol: &str, quirks: &str, flags: &str) -> Process {
        let mut command = self.command(&format!("match --concurrency 1 {flags}"));
        Process::spawn(
            command
                .arg(format!("{protocol}:./mock {protocol} {quirks}"))
                .arg("bot:random"),
        )
    }

    /// `banqi connect` with the mock, under the name `e`.
    pub(crate) fn connect_mock(&self, address: &str, protocol: &str, quirks: &str) -> Process {
        let engine = format!("./mock {protocol} {quirks}");
        self.spawn(&format!(
            "connect {address} --name e --protocol {protocol} -- {engine}"
        ))
    }

    /// Plays one pair of games of the mock against `random`.
    pub(crate) fn try_mock(&self, protocol: &str, quirks: &str, flags: &str) -> Ran {
        self.spawn_match(protocol, quirks, &format!("--games 2 {flags}"))
            .wait()
    }

    /// Why each stored game ended, with `board` for any ending that the rules give.
    pub(crate) fn reasons(&self) -> Vec<String> {
        let reason = |game: &serde_json::Value| match game["reason"].as_str().unwrap_or("open") {
            "no_pieces" | "no_moves" | "no_progress" | "repetition" => "board".into(),
            other => other.to_owned(),
        };
        self.games().iter().map(reason).collect()
    }

    #[track_caller]
    pub(crate) fn wait_for_file(&self, name: &str) {
        wait_until(&format!("{name} appears"), || self.path(name).exists());
    }
}

/// A port to which the mock and its helper hold a socket for as long as they live.
pub(crate) struct Lifelines(TcpListener);

impl Lifelines {
    pub(crate) fn new() -> Self {
        Self(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    pub(crate) fn quirk(&self) -> String {
        format!("spawn={}", self.0.local_addr().unwrap())
    }

    /// Waits until an engine and its helper have started.
    pub(crate) fn family(&self) -> [TcpStream; 2] {
        [(); 2].map(|()| {
            let mut socket = accept(&self.0);
            socket.set_read_timeout(Some(PATIENCE)).unwrap();
            socket.read_exact(&mut [0]).unwrap();
            socket
        })
    }

    #[track_caller]
    pub(crate) fn assert_dies(family: [TcpStream; 2]) {
        for mut socket in family {
            let read = socket.read(&mut [0]).map_err(|cause| cause.kind());
            assert!(
                matches!(read, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)),
                "it lives"
            );
        }
    }
}
