//! What spectators cost the players.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Json, Sandbox, Server, Then, play_on, raise_file_limit};
use crate::usage::{Quantiles, cpu_seconds};

const PLAYERS: usize = 20;
const SPECTATORS: usize = 1000;
/// How often a live page asks.
const POLL_INTERVAL: Duration = Duration::from_millis(350);
const ONE_ROUND: &str = "name = 'T'
format = 'swiss'
rounds = 1
clock = '12s'";

pub(crate) fn run() {
    raise_file_limit();
    let alone = watched_tournament(0);
    let watched = watched_tournament(SPECTATORS);
    let added = watched.percentile_99 - alone.percentile_99;
    println!("{added:+.1} ms at the 99th percentile");
}

/// Prints and returns the milliseconds that a move is charged beyond thinking.
fn watched_tournament(spectators: usize) -> Quantiles {
    let names: Vec<_> = (0..PLAYERS).map(|number| format!("p{number}")).collect();
    let entries: Vec<_> = names
        .iter()
        .map(|name| format!("{{name = '{name}'}}"))
        .collect();
    let file = format!("{ONE_ROUND}\nplayer = [{}]", entries.join(", "));
    let sandbox = Sandbox::with_tournament(&file);
    let server = sandbox.serve_many("tournament.toml");
    let address = Mutex::new(server.address.clone());

    let began = Instant::now();
    let mut overcharges = Vec::new();
    let mut snapshots = 0;
    thread::scope(|scope| {
        let players: Vec<_> = names
            .iter()
            .map(|name| scope.spawn(|| play(&address, name)))
            .collect();
        let is_over = || players.iter().all(ScopedJoinHandle::is_finished);
        snapshots = watch(&server, spectators, is_over);

        for player in players {
            overcharges.extend(player.join().unwrap());
        }
    });

    let load = 100.0 * cpu_seconds(server.process.id()) / began.elapsed().as_secs_f64();
    let moves = overcharges.len();
    let overcharge = Quantiles::of(overcharges);
    println!(
        "{spectators} spectators, {snapshots} snapshots, {moves} moves, {load:.0}% of a core; charged beyond thinking: \
         median {:.1}, 99th percentile {:.1}, worst {:.1} ms",
        overcharge.median, overcharge.percentile_99, overcharge.largest
    );
    overcharge
}

/// Thinks for about a second a move, and returns each move's overcharge in milliseconds.
fn play(address: &Mutex<String>, name: &str) -> Vec<f64> {
    let mut overcharges = Vec::new();
    let mut expected_ms = None;
    play_on(address, name, |message| {
        match message["type"].text() {
            "your_turn" => {
                let started = Instant::now();
                thread::sleep(Duration::from_millis(rand::random_range(900..1100)));
                let thought_ms = started.elapsed().as_secs_f64() * 1000.0;
                expected_ms = Some(movers_clock(message) - thought_ms);
            }
            "moved" => {
                if let Some(expected_ms) = expected_ms.take() {
                    overcharges.push(expected_ms - movers_clock(message));
                }
            }
            _ => expected_ms = None,
        }
        Then::GoOn
    });
    overcharges
}

/// The milliseconds left to the player of the message's ply.
fn movers_clock(message: &Value) -> f64 {
    let is_first = message["ply"].integer() % 2 == 1;
    let key = if is_first { "first_ms" } else { "second_ms" };
    message["clock"][key].as_f64().unwrap()
}

/// One open page, which follows all ten boards as the page's script does.
struct Spectator {
    socket: BufReader<TcpStream>,
    version: String,
}

impl Spectator {
    fn join(server: &Server) -> Self {
        Self {
            socket: BufReader::new(TcpStream::connect(&server.http).unwrap()),
            version: String::new(),
        }
    }

    /// Asks for the snapshot, and fetches the page again if it has another version.
    fn poll(&mut self) {
        let snapshot = self.get("/api/tournaments/1/snapshot");
        let (_, version) = snapshot.split_once("\"version\":").unwrap();
        let (version, _) = version.split_once(',').unwrap();
        if version != self.version {
            self.version = version.into();
            assert!(self.get("/tournaments/1").contains("Standings"));
        }
    }

    /// Keeps its one connection, as a browser does, and costs less than an HTTP client would.
    fn get(&mut self, path: &str) -> String {
        let request = format!("GET {path} HTTP/1.1\r\nhost: banqi\r\n\r\n");
        self.socket.get_mut().write_all(request.as_bytes()).unwrap();

        let mut length = 0;
        let head = (&mut self.socket).lines().map(Result::unwrap);
        for line in head.take_while(|line| !line.is_empty()) {
            if let Some(value) = line.strip_prefix("content-length: ") {
                length = value.parse().unwrap();
            }
        }
        std::io::read_to_string((&mut self.socket).take(length)).unwrap()
    }
}

/// Returns how many snapshots the spectators have read in all.
fn watch(server: &Server, spectators: usize, is_over: impl Fn() -> bool) -> usize {
    let mut spectators: Vec<_> = (0..spectators).map(|_| Spectator::join(server)).collect();
    let mut snapshots = 0;
    while !is_over() {
        let began = Instant::now();
        for spectator in &mut spectators {
            spectator.poll();
        }
        snapshots += spectators.len();
        thread::sleep(POLL_INTERVAL.saturating_sub(began.elapsed()));
    }
    snapshots
}
