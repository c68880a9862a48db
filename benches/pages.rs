//! What the pages cost with a large database, a large field, a long game and stalled uploads.

use std::io::Write;
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use crate::analysis::write_random_games;
use crate::support::{Sandbox, Server, long_game, raise_file_limit};
use crate::usage::{Quantiles, cpu_seconds, peak_mib};

const PAGES: [&str; 7] = [
    "/games",
    "/games?before=5000",
    "/games?player=p7",
    "/games?player=p7&outcome=lost",
    "/games?result=1-0",
    "/explorer",
    "/explorer?view=decisions&line=b2+c2",
];
const VIEWS: usize = 8;
const STALLED_UPLOADS: usize = 400;

/// Fetches a page, and returns its size in bytes and the milliseconds that it took.
fn fetch(server: &Server, path: &str) -> (usize, f64) {
    let started = Instant::now();
    let reply = server.get(path, None);
    assert!(reply.starts_with("HTTP/1.1 200"));
    (reply.len(), started.elapsed().as_secs_f64() * 1000.0)
}

/// Fetches a page [`VIEWS`] times at once.
fn fetch_together(server: &Server, path: &str) {
    let url = format!("http://{}{path}", server.http);
    thread::scope(|scope| {
        for _ in 0..VIEWS {
            scope.spawn(|| {
                let mut reply = ureq::get(&url).call().unwrap().into_body().into_reader();
                std::io::copy(&mut reply, &mut std::io::sink()).unwrap();
            });
        }
    });
}

pub(crate) fn large_database() {
    let few_games = time_pages(10_000);
    let many_games = time_pages(100_000);

    println!("Milliseconds with 10,000 and 100,000 games:");
    for ((what, few), (_, many)) in few_games.into_iter().zip(many_games) {
        println!("{what:50} {few:8.2} {many:8.2}  {:5.2} times", many / few);
    }
}

fn time_pages(games: usize) -> Vec<(String, f64)> {
    let sandbox = Sandbox::new();
    write_random_games(&sandbox.path("games.cdc"), games, |game| {
        let first = game % 50;
        let second = 50 + game % 7;
        format!("[First \"p{first}\"]\n[Second \"p{second}\"]\n")
    });
    sandbox.run("import games.cdc").ok();
    let server = sandbox.serve_many("");

    // The API waits until a tree is whole. Only the default view's is begun when the server starts.
    let mut times = Vec::new();
    for (view, when) in [
        ("outcomes", "as the server starts"),
        ("habits", "in another view"),
    ] {
        let (_, first_step) = fetch(&server, &format!("/explorer?view={view}"));
        let (_, rest) = fetch(&server, &format!("/api/explorer?view={view}"));
        times.push((format!("the first step, {when}"), first_step));
        times.push((
            "  until all the games are counted".into(),
            first_step + rest,
        ));
    }
    fetch(&server, "/api/explorer?view=decisions");

    for path in PAGES {
        let each: Vec<_> = (0..200).map(|_| fetch(&server, path).1).collect();
        times.push((format!("median of {path}"), Quantiles::of(each).median));
    }
    times
}

pub(crate) fn large_swiss() {
    raise_file_limit();
    let player = |number| format!("{{name = 'p{number}', bot = 'random'}}");
    let players: Vec<_> = (0..1000).map(player).collect();
    let sandbox = Sandbox::with_tournament(&format!(
        "name = 'T'\nformat = 'swiss'\nrounds = 7\ndurability = 'game'\nconcurrency = 50
        rules.no_progress = 60\nplayer = [{}]",
        players.join(", ")
    ));
    sandbox.run("run --json").ok();

    // The server's first work is the explorer's tree, which is no part of this.
    let server = sandbox.serve_many("");
    fetch(&server, "/api/explorer");
    let before = cpu_seconds(server.process.id());
    for _ in 0..VIEWS {
        fetch(&server, "/tournaments/1");
        thread::sleep(Duration::from_secs(1));
    }
    let spent = cpu_seconds(server.process.id()) - before;

    let table = server.json("/api/tournaments/1");
    let rows = table["standings"].as_array().unwrap();
    let rated = rows.iter().filter(|row| !row["elo"].is_null()).count();
    println!("{VIEWS} views of a Swiss of 1,000, of whom {rated} are rated: {spent:.2} s of CPU");
}

pub(crate) fn stalled_uploads() {
    raise_file_limit();
    for sent in [2_000_000, 8_000_000] {
        let sandbox = Sandbox::new();
        let server = sandbox.serve_many("");
        let head = format!(
            "POST /view HTTP/1.1\r\nhost: banqi\r\ncontent-length: {}\r\n\r\n",
            sent + 1
        );
        let request = [head.into_bytes(), vec![b' '; sent]].concat();
        let stall = |_| {
            let mut socket = TcpStream::connect(&server.http).unwrap();
            socket.write_all(&request).unwrap();
            socket
        };
        let _stalled: Vec<_> = (0..STALLED_UPLOADS).map(stall).collect();

        thread::sleep(Duration::from_secs(1));
        let peak = peak_mib(server.process.id()).unwrap();
        println!("{STALLED_UPLOADS} uploads that stall after {sent} bytes: {peak} MiB at the peak");
    }
}

pub(crate) fn long_game_page() {
    let sandbox = Sandbox::new();
    sandbox.write("long.cdc", long_game(300_000));
    sandbox.run("import long.cdc").ok();
    let server = sandbox.serve_many("");

    let (bytes, milliseconds) = fetch(&server, "/games/1");
    fetch_together(&server, "/games/1");
    println!(
        "A game of 300,000 plies: a page of {:.1} MiB in {milliseconds:.0} ms; {} MiB at the peak of {VIEWS} views at once",
        bytes as f64 / f64::from(1 << 20),
        peak_mib(server.process.id()).unwrap()
    );
}
