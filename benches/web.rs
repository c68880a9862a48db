//! What spectators cost the players, and what a large database costs the pages.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::analysis::write_random_games;
use crate::support::{Sandbox, Server, Then, play_on};
use crate::usage::quantiles;

const PLAYERS: usize = 20;
const SPECTATORS: usize = 1000;

pub(crate) fn spectators() {
    crate::support::raise_file_limit();
    let [alone, watched] = [0, SPECTATORS].map(|spectators| {
        let (mut overcharges, events) = watched_tournament(spectators);
        let [median, high, worst] = quantiles(&mut overcharges);
        println!(
            "{spectators} spectators, {events} events, {} moves; charged beyond thinking: median {median:.1}, 99th percentile {high:.1}, worst {worst:.1} ms",
            overcharges.len()
        );
        high
    });
    println!("{:+.1} ms at the 99th percentile", watched - alone);
}

/// Gives each move's overcharge in milliseconds, and how many events were read.
fn watched_tournament(spectators: usize) -> (Vec<f64>, usize) {
    let players: Vec<_> = (0..PLAYERS)
        .map(|player| format!("{{name = 'p{player}'}}"))
        .collect();
    let settings =
        "name = 'T'\nformat = 'swiss'\nrounds = 1\nclock = '12s'\nlag = '0s'\ntrusted = true";
    let sandbox =
        Sandbox::with_tournament(&format!("{settings}\nplayer = [{}]", players.join(", ")));
    let server = sandbox.serve_many("tournament.toml");
    let (address, playing) = (
        Mutex::new(server.address.clone()),
        AtomicUsize::new(PLAYERS),
    );
    std::thread::scope(|scope| {
        let (address, playing) = (&address, &playing);
        let player = |player| {
            scope.spawn(move || {
                (
                    play(address, &format!("p{player}")),
                    playing.fetch_sub(1, Ordering::Relaxed),
                )
                    .0
            })
        };
        let players: Vec<_> = (0..PLAYERS).map(player).collect();
        let events = watch(&server, spectators, playing);
        (
            players
                .into_iter()
                .flat_map(|player| player.join().unwrap())
                .collect(),
            events,
        )
    })
}

fn play(address: &Mutex<String>, name: &str) -> Vec<f64> {
    let (mut overcharges, mut expected) = (Vec::new(), None);
    play_on(address, name, |message| {
        let clock = |ply: u64| {
            message["clock"][if ply % 2 == 1 {
                "first_ms"
            } else {
                "second_ms"
            }]
            .as_f64()
        };
        match (
            message["type"].as_str(),
            message["ply"].as_u64().and_then(clock),
        ) {
            (Some("your_turn"), Some(clock)) => {
                let began = Instant::now();
                std::thread::sleep(Duration::from_millis(rand::random_range(900..1100)));
                expected = Some(clock - began.elapsed().as_secs_f64() * 1000.0);
            }
            (Some("moved"), Some(clock)) => {
                overcharges.extend(expected.take().map(|expected| expected - clock))
            }
            _ => expected = None,
        }
        Then::GoOn
    });
    overcharges
}

/// Each spectator follows all ten boards, and fetches the page again whenever its script would.
fn watch(server: &Server, spectators: usize, playing: &AtomicUsize) -> usize {
    let join = |_| {
        // An HTTP client would need a thread for each spectator.
        let mut socket = TcpStream::connect(&server.http).unwrap();
        socket
            .write_all(b"GET /api/tournaments/1/events HTTP/1.1\r\nhost: banqi\r\n\r\n")
            .unwrap();
        socket.set_nonblocking(true).unwrap();
        (socket, String::new())
    };
    let mut sockets: Vec<_> = (0..spectators).map(join).collect();
    let (mut buffer, mut events) = (vec![0; 1 << 16], 0);
    while playing.load(Ordering::Relaxed) > 0 {
        for (socket, shown) in &mut sockets {
            let length = socket.read(&mut buffer).unwrap_or(0);
            let text = String::from_utf8_lossy(&buffer[..length]);
            events += text.matches("data: ").count();
            let ended = text
                .rsplit_once("games_ended")
                .and_then(|(_, rest)| rest.split(',').next());
            if let Some(ended) = ended.filter(|ended| ended != shown) {
                *shown = ended.into();
                assert!(server.get("/tournaments/1", None).contains("Standings"));
            }
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    events
}

pub(crate) fn pages() {
    let paths = [
        "/games",
        "/games?before=5000",
        "/games?player=p7",
        "/games?result=1-0",
        "/explorer",
        "/explorer?view=decisions&line=b2+c2",
    ];
    let [few, many] = [10_000, 100_000].map(|games| {
        let sandbox = Sandbox::new();
        write_random_games(&sandbox.path("games.cdc"), games, |game| {
            format!(
                "[First \"p{}\"]\n[Second \"p{}\"]\n",
                game % 50,
                50 + game % 7
            )
        });
        sandbox.run("import games.cdc").ok();
        let server = sandbox.serve_many("");
        paths.map(|path| {
            let fetch = |_| {
                let began = Instant::now();
                assert!(server.get(path, None).starts_with("HTTP/1.1 200"));
                began.elapsed().as_secs_f64() * 1000.0
            };
            let mut times: Vec<_> = (0..200).map(fetch).collect();
            (times[0], quantiles(&mut times)[0])
        })
    });
    println!("Median ms, and the first request's, with 10,000 and 100,000 games:");
    for (path, ((cold, few), (colder, many))) in paths.iter().zip(few.into_iter().zip(many)) {
        println!(
            "{path:38} {few:5.2} ({cold:4.0})  {many:5.2} ({colder:4.0})  {:.2} times",
            many / few
        );
    }
}
