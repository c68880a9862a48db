//! A folder in which a test runs `banqi`.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Process, Server};

/// An empty folder in which to run `banqi`.
pub(crate) struct Sandbox {
    folder: TempDir,
    /// A PostgreSQL URL, in place of `banqi.db`.
    pub(super) database: Option<String>,
}

/// A command that has ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            database: None,
        }
    }

    pub(crate) fn with_tournament(text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("tournament.toml", text);
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn read_text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    /// The token that a server has made.
    pub(crate) fn admin_token(&self) -> String {
        let file = match self.database {
            Some(_) => "banqi.admin-token",
            None => "banqi.db.admin-token",
        };
        self.read_text(file).trim().to_owned()
    }

    pub(crate) fn files(&self) -> Vec<String> {
        let entries = self.folder.path().read_dir().unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `banqi` with these arguments, split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_banqi"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path());
        command
            .env_remove("BANQI_TOKEN")
            .env_remove("CLICOLOR_FORCE");
        self.name_the_database(&mut command);
        command
    }

    /// Makes a command use this sandbox's database, whatever the environment names.
    pub(crate) fn name_the_database(&self, command: &mut Command) {
        command.env_remove("BANQI_DB");
        command.envs(self.database.iter().map(|url| ("BANQI_DB", url)));
    }

    /// As [`Sandbox::command`], but after a shell has run `limit`.
    #[cfg(unix)]
    pub(crate) fn limited(&self, limit: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!("{limit}; exec \"$0\" \"$@\""),
            env!("CARGO_BIN_EXE_banqi"),
        ]);
        command
            .args(arguments.split_whitespace())
            .current_dir(self.folder.path())
            .env_remove("BANQI_DB");
        command
    }

    pub(crate) fn spawn(&self, arguments: &str) -> Process {
        Process::spawn(&mut self.command(arguments))
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.spawn(arguments).wait()
    }

    /// As [`Sandbox::run`], with further arguments that may hold spaces.
    pub(crate) fn run_with(&self, arguments: &str, more: &[&str]) -> Ran {
        Process::spawn(self.command(arguments).args(more)).wait()
    }

    /// Runs the tournament on a free port.
    pub(crate) fn serve(&self) -> Server {
        self.serve_on("127.0.0.1:0")
    }

    pub(crate) fn serve_on(&self, address: &str) -> Server {
        Server::new(self.spawn(&format!("run --json --http 127.0.0.1:0 --listen {address}")))
    }

    /// `banqi serve` on free ports.
    pub(crate) fn serve_many(&self, arguments: &str) -> Server {
        Server::new(self.spawn(&format!(
            "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 {arguments}"
        )))
    }

    /// Kills a server, and runs `banqi serve` with these arguments on the ports that it had.
    pub(crate) fn serve_again(&self, server: &mut Server, arguments: &str) {
        server.process.kill();
        let Server { address, http, .. } = server;
        *server = Server::new(self.spawn(&format!(
            "serve --listen {address} --http {http} {arguments}"
        )));
    }

    /// The stored games.
    pub(crate) fn games(&self) -> Vec<Value> {
        serde_json::from_value(self.run("games --json").json()).unwrap()
    }
}

impl Ran {
    /// The output of a command that must have succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, code: i32, message: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(message),
            "expected {message:?}: {self:#?}"
        );
    }
}
