//! A PostgreSQL of a test's own, which it may stop.

use std::process::{Command, Stdio};

use tempfile::TempDir;

pub(crate) struct Cluster {
    /// It listens only on a socket in here.
    folder: TempDir,
}

impl Cluster {
    pub(crate) fn start() -> Self {
        let cluster = Self {
            folder: tempfile::tempdir().unwrap(),
        };
        if super::is_root() {
            let mut chown = Command::new("chown");
            chown.arg("postgres").arg(cluster.folder.path());
            assert!(chown.status().unwrap().success());
        }

        let flags = ["--no-sync", "-A", "trust", "-U", "banqi", "-E", "UTF8"];
        assert!(cluster.run("initdb", &flags));
        cluster.control("start");
        cluster
    }

    pub(crate) fn url(&self) -> String {
        format!(
            "postgres://banqi@localhost/postgres?host={}",
            self.folder.path().display()
        )
    }

    /// `start`, or `stop` as in a crash.
    pub(crate) fn control(&self, action: &str) {
        let options = format!("-h '' -k {}", self.folder.path().display());
        assert!(self.run(
            "pg_ctl",
            &[action, "-m", "immediate", "-l", "log", "-o", &options]
        ));
    }

    fn run(&self, program: &str, arguments: &[&str]) -> bool {
        let folder = std::env::var("BANQI_TEST_POSTGRES_BIN").expect("see .ci/postgres.sh");
        let program = format!("{folder}/{program}");

        // PostgreSQL refuses to run as root.
        let mut command = if super::is_root() {
            let mut as_postgres = Command::new("runuser");
            as_postgres.args(["-u", "postgres", "--", &program]);
            as_postgres
        } else {
            Command::new(program)
        };
        command
            .args(arguments)
            .args(["-D", "data"])
            .current_dir(self.folder.path());
        command.stdout(Stdio::null()).status().unwrap().success()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.run("pg_ctl", &["stop", "-m", "immediate"]);
    }
}
