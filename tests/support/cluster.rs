//! A PostgreSQL of a test's own, which it may stop.

use std::net::TcpListener;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub(crate) struct Cluster {
    /// It listens on a socket in here.
    folder: TempDir,
    /// The options that say where else it listens.
    network: String,
}

impl Cluster {
    pub(crate) fn start() -> Self {
        let cluster = Self::create();
        cluster.control("start");
        cluster
    }

    /// Starts one that also takes TLS on loopback, and returns it with its port.
    pub(crate) fn start_with_tls(certificate: &str, key: &str) -> (Self, u16) {
        let mut cluster = Self::create();
        for (name, text) in [("server.crt", certificate), ("server.key", key)] {
            // PostgreSQL wants a key that only it can read, and a copy of its own file is one.
            let data = cluster.folder.path().join("data");
            std::fs::copy(data.join("PG_VERSION"), data.join(name)).unwrap();
            std::fs::write(data.join(name), text).unwrap();
        }
        cluster.hand_over();

        // The port is chosen last, since another test could take it while it is free.
        let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let port = free.unwrap().port();
        cluster.network = format!("-h 127.0.0.1 -p {port} -c ssl=on");
        cluster.control("start");
        (cluster, port)
    }

    fn create() -> Self {
        let cluster = Self {
            folder: tempfile::tempdir().unwrap(),
            network: "-h ''".into(),
        };
        cluster.hand_over();

        let flags = ["--no-sync", "-A", "trust", "-U", "banqi", "-E", "UTF8"];
        assert!(cluster.run("initdb", &flags));
        cluster
    }

    /// Gives the folder to the user that PostgreSQL runs as.
    fn hand_over(&self) {
        if super::is_root() {
            let mut chown = Command::new("chown");
            chown.args(["-R", "postgres"]).arg(self.folder.path());
            assert!(chown.status().unwrap().success());
        }
    }

    pub(crate) fn url(&self) -> String {
        format!(
            "postgres://banqi@localhost/postgres?host={}",
            self.folder.path().display()
        )
    }

    /// `start`, or `stop` as in a crash.
    pub(crate) fn control(&self, action: &str) {
        let options = format!("{} -k {}", self.network, self.folder.path().display());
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
