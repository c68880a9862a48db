//! A stop that reaches every process, as a service manager's does, decides no game.

#![cfg(unix)]

use crate::support::{Lifelines, Process, Sandbox, send_signal};

const TOURNAMENT: &str = "name = 'T'\nconcurrency = 1\nrules.no_progress = 4";

/// An engine in the first game of a sandbox, which thinks for ever about its first move.
struct HangingEngine {
    sandbox: Sandbox,
    lifelines: Lifelines,
    protocol: &'static str,
}

impl HangingEngine {
    fn new(protocol: &'static str) -> Self {
        Self {
            sandbox: Sandbox::with_mock(),
            lifelines: Lifelines::new(),
            protocol,
        }
    }

    fn quirks(&self) -> String {
        format!("{} hang=move pid=pid once=marker", self.lifelines.quirk())
    }

    fn write_tournament(&self, keys_of_engine: &str) {
        let players = format!("{{name = 'e' {keys_of_engine}}}, {{name = 'r', bot = 'random'}}");
        let file = format!("{TOURNAMENT}\nplayer = [{players}]");
        self.sandbox.write("tournament.toml", file);
    }

    /// Starts `run` or `serve`, which starts the engine.
    fn host(&self, command: &str) -> Process {
        let protocol = self.protocol;
        let line = format!("./mock {protocol} {}", self.quirks());
        let words: Vec<_> = line.split(' ').collect();
        self.write_tournament(&format!(", protocol = '{protocol}', command = {words:?}"));

        let ports = "--listen 127.0.0.1:0 --http 127.0.0.1:0";
        self.sandbox
            .spawn(&format!("{command} tournament.toml {ports}"))
    }

    fn play_match(&self) -> Process {
        let flags = "--games 2 --no-progress 4";
        self.sandbox
            .spawn_match(self.protocol, &self.quirks(), flags)
    }

    /// Sends the engine alone a signal, and returns once its bridge has seen it end.
    fn signal(&self, name: &str) {
        let family = self.lifelines.family();
        self.sandbox.wait_for_file("hanging");
        send_signal(name, self.sandbox.read_text("pid").parse().unwrap());
        Lifelines::assert_dies(family);
    }

    /// Signals the engine first, which is the harder order, and then `banqi`.
    fn stop_with(&self, banqi: Process, signal: &str) {
        self.signal(signal);
        banqi.signal(signal);
        let ran = banqi.wait();

        assert!(!ran.stderr.contains("lost game"), "{ran:#?}");
        assert_eq!(self.sandbox.reasons(), ["open"], "{ran:#?}");
    }
}

#[test]
fn run_and_serve_store_no_crash_and_resume_the_game() {
    for (command, protocol, signal) in [
        ("run", "mgtp", "TERM"),
        ("run", "file", "INT"),
        ("serve", "socket-text", "TERM"),
        ("serve", "wakasagi", "INT"),
    ] {
        let engine = HangingEngine::new(protocol);
        engine.stop_with(engine.host(command), signal);

        engine.host("run").wait().ok();
        assert_eq!(engine.sandbox.reasons(), ["board"; 2]);
    }
}

#[test]
fn a_match_stores_no_crash() {
    let engine = HangingEngine::new("mgtp");
    engine.stop_with(engine.play_match(), "TERM");
}

#[test]
fn connect_reports_no_crash() {
    let engine = HangingEngine::new("mgtp");
    engine.write_tournament("");
    let server = engine.sandbox.serve();
    let connect = || {
        let quirks = engine.quirks();
        engine
            .sandbox
            .connect_mock(&server.address, "mgtp", &quirks)
    };
    engine.stop_with(connect(), "TERM");

    connect().wait().ok();
    assert_eq!(engine.sandbox.reasons(), ["board"; 2]);
}

#[test]
fn an_engine_that_is_killed_alone_loses() {
    for signal in ["TERM", "KILL"] {
        let engine = HangingEngine::new("mgtp");
        let banqi = engine.play_match();
        engine.signal(signal);

        let ran = banqi.wait();
        assert!(ran.stderr.contains(&format!("SIG{signal}")), "{ran:#?}");
        assert_eq!(engine.sandbox.reasons(), ["crash", "board"]);
    }
}
