//! The pace of play beside a large import, and beside the creation of a large tournament.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::bots::Bots;
use super::machine::{block_on, on_second_core};
use super::measure::fields;
use super::subject::{Program, Subject};
use crate::analysis::write_random_games;
use crate::support::Sandbox;

const GAMES_IMPORTED: usize = 30_000;
const GAMES_CREATED: usize = 200_000;
/// Enough that play outlasts the other work.
const GAMES_TO_PLAY: usize = 60_000;
const GAMES_AT_ONCE: [usize; 2] = [1, 100];
/// How long the pace is measured before the other work, and again after it.
const TIME_ALONE: Duration = Duration::from_secs(3);
const LOOK_INTERVAL: Duration = Duration::from_millis(5);

pub(crate) fn run() {
    let files = Sandbox::new();
    let games = files.path("games.cdc");
    write_random_games(&games, GAMES_IMPORTED, |number| {
        format!(
            "[First \"a{}\"]\n[Second \"b{}\"]\n\n",
            number % 50,
            number % 49
        )
    });
    let cycles = GAMES_CREATED / 2;
    let large = format!(
        "name = 'Large'\nformat = 'gauntlet'\ncycles = {cycles}\nplayer = [{{name = 'x', anchor = true}}, {{name = 'y'}}]"
    );
    files.write("large.toml", large);

    let databases = [
        ("SQLite", Sandbox::new as fn() -> Sandbox),
        ("PostgreSQL", Sandbox::with_postgres),
    ];
    println!(
        "database    games  work          seconds  plies/s alone  beside  ratio  longest gap, ms  paused"
    );
    on_second_core(|| {
        for (database, new_sandbox) in databases {
            for games_at_once in GAMES_AT_ONCE {
                for (work, file) in [
                    ("import", &games),
                    ("admin create", &files.path("large.toml")),
                ] {
                    print!("{database:10} {games_at_once:6}  {work:12}");
                    report(new_sandbox(), games_at_once, work, file);
                }
            }
        }
    });
}

fn report(sandbox: Sandbox, games_at_once: usize, work: &str, file: &Path) {
    let program = Program::this_build();
    let fields = fields(program, games_at_once);
    let subject = Subject::start_in(sandbox, program, fields, GAMES_TO_PLAY);

    block_on(async {
        let bots = subject.connect_players(Duration::ZERO).await;
        sleep(Duration::from_secs(1)).await;
        let before = pace_alone(&bots).await;

        let mut command = subject.command(work);
        let mut worker = command.arg(file).stdout(Stdio::null()).spawn().unwrap();
        let beside = pace_until(&bots, || worker.try_wait().unwrap().is_some()).await;
        assert!(worker.wait().unwrap().success(), "{work} has failed");

        // The machine's speed drifts, so the pace alone is the mean of before and after.
        let after = pace_alone(&bots).await;
        assert!(after.plies_a_second > 0.0, "play has run out of games");
        let alone = f64::midpoint(before.plies_a_second, after.plies_a_second);
        println!(
            "{:9.1} {alone:14.0} {:7.0} {:6.2} {:16} {:>7}",
            beside.time.as_secs_f64(),
            beside.plies_a_second,
            beside.plies_a_second / alone,
            beside.longest_gap.as_millis(),
            if bots.has_been_paused() { "yes" } else { "no" },
        );
    });
}

struct Pace {
    time: Duration,
    plies_a_second: f64,
    /// The longest time in which no ply was played.
    longest_gap: Duration,
}

async fn pace_alone(bots: &Bots) -> Pace {
    let started = Instant::now();
    pace_until(bots, || started.elapsed() >= TIME_ALONE).await
}

async fn pace_until(bots: &Bots, mut is_over: impl FnMut() -> bool) -> Pace {
    let started = Instant::now();
    let plies_before = bots.plies();
    let mut last_ply = started;
    let mut longest_gap = Duration::ZERO;
    while !is_over() {
        let plies = bots.plies();
        sleep(LOOK_INTERVAL).await;
        longest_gap = longest_gap.max(last_ply.elapsed());
        if bots.plies() > plies {
            last_ply = Instant::now();
        }
    }

    let time = started.elapsed();
    Pace {
        time,
        plies_a_second: (bots.plies() - plies_before) as f64 / time.as_secs_f64(),
        longest_gap,
    }
}
