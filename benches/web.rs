//! What spectators cost the players, and what a large database costs the pages.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::analysis::write_random_games;
use crate::support::{Json, Sandbox, Server, Then, play_on, raise_file_limit};
use crate::usage::Quantiles;

const PLAYERS: usize = 20;
const SPECTATORS: usize = 1000;
const ONE_ROUND: &str = "name = 'T'
format = 'swiss'
rounds = 1
clock = '12s'";
const PAGES: [&str; 6] = [
    "/games",
    "/games?before=5000",
    "/games?player=p7",
    "/games?result=1-0",
    "/explorer",
    "/explorer?view=decisions&line=b2+c2",
];

pub(crate) fn spectators() {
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

    let mut overcharges = Vec::new();
    let mut events = 0;
    thread::scope(|scope| {
        let players: Vec<_> = names
            .iter()
            .map(|name| scope.spawn(|| play(&address, name)))
            .collect();
        let is_over = || players.iter().all(ScopedJoinHandle::is_finished);
        events = watch(&server, spectators, is_over);

        for player in players {
            overcharges.extend(player.join().unwrap());
        }
    });

    let moves = overcharges.len();
    let overcharge = Quantiles::of(overcharges);
    println!(
        "{spectators} spectators, {events} events, {moves} moves; charged beyond thinking: \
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

/// One open page, which follows all ten boards.
struct Spectator {
    /// A bare socket, since an HTTP client would need a thread for each spectator.
    socket: TcpStream,
    games_ended: String,
}

impl Spectator {
    fn join(server: &Server) -> Self {
        let mut socket = TcpStream::connect(&server.http).unwrap();
        let request = b"GET /api/tournaments/1/events HTTP/1.1\r\nhost: banqi\r\n\r\n";
        socket.write_all(request).unwrap();
        socket.set_nonblocking(true).unwrap();
        Self {
            socket,
            games_ended: String::new(),
        }
    }

    /// Counts the events that have come. Like the page's script, it fetches the page again when a
    /// game has ended.
    fn read_events(&mut self, server: &Server, buffer: &mut [u8]) -> usize {
        let length = self.socket.read(buffer).unwrap_or(0);
        let text = String::from_utf8_lossy(&buffer[..length]);

        if let Some((_, rest)) = text.rsplit_once("games_ended")
            && let Some((games_ended, _)) = rest.split_once(',')
            && games_ended != self.games_ended
        {
            self.games_ended = games_ended.into();
            assert!(server.get("/tournaments/1", None).contains("Standings"));
        }
        text.matches("data: ").count()
    }
}

/// Returns how many events the spectators have read in all.
fn watch(server: &Server, spectators: usize, is_over: impl Fn() -> bool) -> usize {
    let mut spectators: Vec<_> = (0..spectators).map(|_| Spectator::join(server)).collect();
    let mut buffer = vec![0; 1 << 16];
    let mut events = 0;
    while !is_over() {
        for spectator in &mut spectators {
            events += spectator.read_events(server, &mut buffer);
        }
        thread::sleep(Duration::from_millis(100));
    }
    events
}

struct PageTimes {
    first_ms: f64,
    median_ms: f64,
}

pub(crate) fn pages() {
    let few_games = time_pages(10_000);
    let many_games = time_pages(100_000);

    println!("Median ms, and the first request's, with 10,000 and 100,000 games:");
    for ((path, few), many) in PAGES.iter().zip(few_games).zip(many_games) {
        println!(
            "{path:38} {:5.2} ({:4.0})  {:5.2} ({:4.0})  {:.2} times",
            few.median_ms,
            few.first_ms,
            many.median_ms,
            many.first_ms,
            many.median_ms / few.median_ms
        );
    }
}

fn time_pages(games: usize) -> [PageTimes; PAGES.len()] {
    let sandbox = Sandbox::new();
    write_random_games(&sandbox.path("games.cdc"), games, |game| {
        let first = game % 50;
        let second = 50 + game % 7;
        format!("[First \"p{first}\"]\n[Second \"p{second}\"]\n")
    });
    sandbox.run("import games.cdc").ok();
    let server = sandbox.serve_many("");

    PAGES.map(|path| {
        let fetch = |_| {
            let started = Instant::now();
            assert!(server.get(path, None).starts_with("HTTP/1.1 200"));
            started.elapsed().as_secs_f64() * 1000.0
        };
        let times: Vec<_> = (0..200).map(fetch).collect();
        PageTimes {
            first_ms: times[0],
            median_ms: Quantiles::of(times).median,
        }
    })
}
