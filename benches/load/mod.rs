//! What a ply costs the server, beside a bare relay. Each runs on the first core, and the players on
//! the second.

#![allow(clippy::cast_possible_truncation, clippy::cast_sign_loss)]

mod bots;
pub(crate) mod relay;

use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use self::bots::Crowd;
use crate::support::{Process, Sandbox};
use crate::usage::{self, quantiles};

/// The players of one round-robin. More games at once are more tournaments.
const FIELD: usize = 20;
const WARM_UP: Duration = Duration::from_secs(1);

fn block_on<T>(work: impl Future<Output = T>) -> T {
    crate::support::raise_file_limit();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, work)
}

fn pin_self(cores: &str) {
    let pinned = Command::new("taskset")
        .args(["-pc", cores, &std::process::id().to_string()])
        .stdout(Stdio::null())
        .status();
    assert!(
        pinned.unwrap().success(),
        "this needs taskset and two cores"
    );
}

/// A server or the relay, with the players that it awaits.
struct Subject {
    process: Process,
    address: String,
    tournaments: usize,
    field: usize,
    _sandbox: Sandbox,
}

impl Subject {
    fn start(is_server: bool, tournaments: usize, field: usize) -> Self {
        let (sandbox, mut command) = (Sandbox::new(), Command::new("taskset"));
        command.args(["-c", "0"]).current_dir(sandbox.path(""));
        if is_server {
            command
                .arg(env!("CARGO_BIN_EXE_banqi"))
                .args("serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --log-level warn".split(' '));
            // Enough that none runs out of games.
            let cycles = (1600 / (tournaments * field * (field - 1))).max(1);
            for tournament in 0..tournaments {
                let players: Vec<_> = (0..field)
                    .map(|player| format!("{{name = 'p{tournament}-{player}'}}"))
                    .collect();
                let settings =
                    "clock = '15m'\nno_show = '10m'\ndurability = 'ply'\nrules.no_progress = 60";
                let file = format!("{tournament}.toml");
                sandbox.write(
                    &file,
                    format!(
                        "name = 'T{tournament}'\n{settings}\ncycles = {cycles}\nplayer = [{}]",
                        players.join(", ")
                    ),
                );
                command.arg(file);
            }
        } else {
            command.arg(std::env::current_exe().unwrap()).arg("--relay");
        }
        let mut process = Process::spawn(&mut command);
        let address = process
            .hear("Listening on ")
            .rsplit(' ')
            .next()
            .unwrap()
            .to_owned();
        Self {
            process,
            address,
            tournaments,
            field,
            _sandbox: sandbox,
        }
    }

    async fn gather(&self, crowd: Crowd) -> Rc<Crowd> {
        let crowd = Rc::new(crowd);
        for place in 0..self.tournaments * self.field {
            bots::join(
                &self.address,
                place / self.field,
                place % self.field,
                Rc::clone(&crowd),
            )
            .await;
        }
        crowd.has_gathered.send_replace(true);
        crowd
    }
}

struct Figures {
    cpu_a_ply: f64,
    high_overcharge: f64,
    row: String,
}

fn measure(is_server: bool, games: usize, thinking: Duration, window: Duration) -> Figures {
    let field = FIELD.min(2 * games);
    let subject = Subject::start(is_server, 2 * games / field, field);
    block_on(async {
        let crowd = subject
            .gather(Crowd {
                thinking,
                is_refereed: is_server,
                ..Crowd::default()
            })
            .await;
        sleep(WARM_UP + 2 * thinking).await;
        let id = subject.process.id();
        let (cpu, plies, endings, began) = (
            usage::cpu_seconds(id),
            crowd.plies.get(),
            crowd.endings.get(),
            Instant::now(),
        );
        crowd.overcharges.replace(Some(Vec::new()));
        sleep(window).await;
        let plies = (crowd.plies.get() - plies) as f64;
        let (cpu_a_ply, rate) = (
            1e6 * (usage::cpu_seconds(id) - cpu) / plies,
            plies / began.elapsed().as_secs_f64(),
        );
        let [median, high, worst] = quantiles(&mut crowd.overcharges.take().unwrap());
        let row = format!(
            "{games:5} {:5} {:6} {rate:8.0} {cpu_a_ply:7.1} {median:7.1} {high:6.1} {worst:6.1} {:5} {:6} {:8}",
            thinking.as_secs(),
            if is_server { "banqi" } else { "relay" },
            usage::peak_mib(id).unwrap(),
            (crowd.endings.get() - endings) / 2,
            crowd.timeouts.get() / 2,
        );
        Figures {
            cpu_a_ply,
            high_overcharge: high,
            row,
        }
    })
}

/// Games at once, seconds of thought, seconds measured, and rounds. The last lasts longer than most
/// games, since a game's memory grows with its plies.
const CASES: [(usize, u64, u64, usize); 5] = [
    (1, 0, 3, 3),
    (100, 0, 4, 7),
    (1000, 0, 8, 7),
    (5000, 0, 16, 1),
    (5000, 1, 150, 1),
];

/// `GAMES=100` keeps to one size.
pub(crate) fn run() {
    pin_self("1");
    println!("This takes up to ten minutes.");
    let only = std::env::var("GAMES")
        .ok()
        .map(|games| games.parse().unwrap());
    let is_wanted = |case: &(usize, _, _, _)| only.is_none_or(|only: usize| only == case.0);
    let mut cases: Vec<_> = CASES
        .into_iter()
        .filter(is_wanted)
        .map(|case| (case, [Vec::new(), Vec::new()]))
        .collect();
    // A virtual machine's speed drifts by a quarter, so the cases take turns, and the median counts.
    for round in 0..CASES.iter().map(|case| case.3).max().unwrap() {
        for ((games, thinking, window, _), [relay, server]) in
            cases.iter_mut().filter(|(case, _)| round < case.3)
        {
            let (thinking, window) = (Duration::from_secs(*thinking), Duration::from_secs(*window));
            relay.push(measure(
                false,
                *games,
                thinking,
                window.min(Duration::from_secs(30)),
            ));
            server.push(measure(true, *games, thinking, window));
        }
    }
    println!("{:41}overcharge, ms", "");
    println!("games think         plies/s  us/ply  median    99%  worst   MiB  ended timeouts");
    for (_, rounds) in cases {
        let [relay, server] = rounds.map(|mut rounds| {
            rounds.sort_by(|a, b| a.cpu_a_ply.total_cmp(&b.cpu_a_ply));
            rounds.swap_remove(rounds.len() / 2)
        });
        println!(
            "{}\n{}\n{:35.2} times {:+7.1}",
            relay.row,
            server.row,
            server.cpu_a_ply / relay.cpu_a_ply,
            server.high_overcharge - relay.high_overcharge
        );
    }
    pin_self("0-1");
}

/// One double round-robin of 200 players, from start to end.
pub(crate) fn league() {
    const PLAYERS: usize = 200;
    pin_self("1");
    let subject = Subject::start(true, 1, PLAYERS);
    block_on(async {
        let crowd = subject
            .gather(Crowd {
                is_refereed: true,
                ..Crowd::default()
            })
            .await;
        // The players' work is the same throughout, so their cost shows how the machine's speed drifts.
        println!("tenth  games/s  us/ply  players' us/ply  plies so far  peak MiB");
        let cpu = || [subject.process.id(), std::process::id()].map(usage::cpu_seconds);
        let tenth = (PLAYERS * (PLAYERS - 1) / 10) as u64;
        for part in 1..=10 {
            let (began, cpu_before, plies_before) = (Instant::now(), cpu(), crowd.plies.get());
            while crowd.endings.get() / 2 < part * tenth {
                assert!(
                    began.elapsed() < Duration::from_mins(5),
                    "the league stands still"
                );
                sleep(Duration::from_millis(10)).await;
            }
            let rate = tenth as f64 / began.elapsed().as_secs_f64();
            let (cpu, plies) = (cpu(), (crowd.plies.get() - plies_before) as f64);
            let [server, players] = [0, 1].map(|side| 1e6 * (cpu[side] - cpu_before[side]) / plies);
            println!(
                "{part:5} {rate:8.0} {server:7.1} {players:16.1} {:13} {:9}",
                crowd.plies.get(),
                usage::peak_mib(subject.process.id()).unwrap()
            );
        }
    });
    pin_self("0-1");
}
