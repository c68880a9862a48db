//! A ladder on which 2,000 bots come and go, and what its page costs beside that of 200.

use std::cell::Cell;
use std::io;
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use banqi_rules::Position;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::sleep;

use super::bots::{choose, value_after};
use super::machine::{block_on, on_second_core};
use crate::support::{Process, Sandbox, Server};
use crate::usage::{cpu_seconds, peak_mib};

const FILE: &str = "name = 'Ladder'
format = 'ladder'
registration = 'open'
max_players_per_address = 2000
clock = '15m'
rules.no_progress = 20";
const GAMES_A_TENTH: u64 = 20_000;
const LONGEST_TENTH: Duration = Duration::from_mins(10);
/// A bot plays up to this many games, and then stays away for up to this long.
const MOST_GAMES_A_VISIT: u32 = 20;
const LONGEST_ABSENCE: Duration = Duration::from_mins(1);
const PAGE_REQUESTS: u32 = 2000;

#[derive(Default)]
struct Counts {
    /// Each ending is heard by two bots.
    endings_heard: Cell<u64>,
    plies: Cell<u64>,
    logins: Cell<u64>,
}

pub(crate) fn run() {
    on_second_core(|| {
        let (_small_sandbox, small) = start();
        block_on(play(&small, 200, 1, GAMES_A_TENTH / 10));
        let (large_sandbox, mut large) = start();
        block_on(play(&large, 2000, 10, GAMES_A_TENTH));

        // The bots have left in mid-game, so both pages have their boards.
        for pace in [Duration::ZERO, Duration::from_millis(110)] {
            let [few, many] = page_costs([&small, &large], pace);
            println!(
                "the ranking's page, {pace:?} apart: {few:.0} us with 200 bots, {many:.0} us with 2,000; ratio {:.2}",
                many / few
            );
        }

        let began = Instant::now();
        large_sandbox.serve_again(&mut large, "--log-level warn tournament.toml");
        println!("a restart takes {:.1} s", began.elapsed().as_secs_f64());
    });
}

fn start() -> (Sandbox, Server) {
    let sandbox = Sandbox::with_tournament(FILE);
    let mut command = Command::new("taskset");
    command.args(["-c", "0", env!("CARGO_BIN_EXE_banqi")]);
    command.args("serve --listen 0 --http 0 --log-level warn tournament.toml".split(' '));
    sandbox.name_the_database(&mut command);
    let server = Server::new(Process::spawn(command.current_dir(sandbox.path(""))));
    (sandbox, server)
}

async fn play(server: &Server, bots: usize, parts: u64, games_a_part: u64) {
    let counts = Rc::new(Counts::default());
    for number in 0..bots {
        let address = server.address.clone();
        let counts = Rc::clone(&counts);
        tokio::task::spawn_local(async move {
            loop {
                sleep(LONGEST_ABSENCE.mul_f64(rand::random::<f64>() * bots as f64 / 2000.0)).await;
                visit(&address, number, &counts).await.unwrap();
            }
        });
    }

    println!("{bots} bots\ntenth  games/s  us/game  bots' us/game  plies/game  logins  peak MiB");
    let processes = [server.process.id(), std::process::id()];
    for part in 1..=parts {
        let began = Instant::now();
        let plies_before = counts.plies.get();
        let cpu_before = processes.map(cpu_seconds);
        while counts.endings_heard.get() / 2 < part * games_a_part {
            assert!(began.elapsed() < LONGEST_TENTH, "the ladder stands still");
            sleep(Duration::from_millis(10)).await;
        }

        let games = games_a_part as f64;
        let [own_cost, bots_cost] =
            [0, 1].map(|each| 1e6 * (cpu_seconds(processes[each]) - cpu_before[each]) / games);
        println!(
            "{part:5} {:8.0} {own_cost:8.0} {bots_cost:14.0} {:11.1} {:7} {:9}",
            games / began.elapsed().as_secs_f64(),
            (counts.plies.get() - plies_before) as f64 / games,
            counts.logins.get(),
            peak_mib(processes[0]).unwrap()
        );
    }
}

/// Logs in, plays some games, and leaves.
async fn visit(address: &str, number: usize, counts: &Counts) -> io::Result<()> {
    let socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    let mut socket = BufReader::with_capacity(1024, socket);
    let hello = serde_json::json!({
        "type": "hello",
        "protocol": 1,
        "name": format!("bot {number}"),
        "token": "the same long token for all",
        "stop_after": rand::random_range(1..=MOST_GAMES_A_VISIT),
    });
    socket.write_all(format!("{hello}\n").as_bytes()).await?;

    let mut line = String::new();
    while socket.read_line(&mut line).await? > 0 {
        let game = || value_after(&line, "\"game\":");
        match value_after(&line, "\"type\":\"") {
            "welcome" => counts.logins.update(|count| count + 1),
            "game_start" => {
                let ready = format!("{{\"type\":\"ready\",\"game\":{}}}\n", game());
                socket.write_all(ready.as_bytes()).await?;
            }
            "your_turn" => {
                let position: Position = value_after(&line, "\"position\":\"").parse().unwrap();
                let (game, ply, action) =
                    (game(), value_after(&line, "\"ply\":"), choose(&position));
                let answer = format!(
                    "{{\"type\":\"move\",\"game\":{game},\"ply\":{ply},\"move\":\"{action}\"}}\n"
                );
                socket.write_all(answer.as_bytes()).await?;
                counts.plies.update(|count| count + 1);
            }
            "game_end" => counts.endings_heard.update(|count| count + 1),
            "error" => panic!("{line}"),
            _ => {}
        }
        line.clear();
    }
    Ok(())
}

/// Each server's microseconds of CPU for one request of its page. Requests that are far enough
/// `apart` find no ranking in the cache.
fn page_costs(servers: [&Server; 2], apart: Duration) -> [f64; 2] {
    let requests = if apart.is_zero() {
        PAGE_REQUESTS
    } else {
        PAGE_REQUESTS / 5
    };
    let cpu_before = servers.map(|server| cpu_seconds(server.process.id()));
    for _ in 0..requests {
        for server in servers {
            assert!(server.get("/tournaments/1", None).contains("Lower"));
        }
        std::thread::sleep(apart);
    }
    [0, 1].map(|each| {
        1e6 * (cpu_seconds(servers[each].process.id()) - cpu_before[each]) / f64::from(requests)
    })
}
