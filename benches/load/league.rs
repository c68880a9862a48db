//! One double round-robin of 200 players, from start to end.

use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::machine::{block_on, on_second_core};
use super::subject::{Field, Program, Subject};
use crate::usage::{cpu_seconds, peak_mib};

const PLAYERS: usize = 200;
const GAMES_A_TENTH: u64 = (PLAYERS * (PLAYERS - 1) / 10) as u64;
const LONGEST_TENTH: Duration = Duration::from_mins(5);

pub(crate) fn run() {
    on_second_core(|| {
        let subject = Subject::start(Program::this_build(), vec![Field::of(PLAYERS)]);
        block_on(report_each_tenth(&subject));
    });
}

async fn report_each_tenth(subject: &Subject) {
    let bots = subject.connect_players(Duration::ZERO).await;
    let server = subject.process_id();
    // The players' work is the same throughout, so their cost shows how the machine's speed drifts.
    let players = std::process::id();

    println!("tenth  games/s  us/ply  players' us/ply  plies so far  peak MiB");
    for tenth in 1..=10 {
        let started = Instant::now();
        let plies_before = bots.plies();
        let server_cpu_before = cpu_seconds(server);
        let players_cpu_before = cpu_seconds(players);

        while bots.games_ended() < tenth * GAMES_A_TENTH {
            assert!(started.elapsed() < LONGEST_TENTH, "the league stands still");
            sleep(Duration::from_millis(10)).await;
        }

        let games_a_second = GAMES_A_TENTH as f64 / started.elapsed().as_secs_f64();
        let plies = (bots.plies() - plies_before) as f64;
        let server_cost = 1e6 * (cpu_seconds(server) - server_cpu_before) / plies;
        let players_cost = 1e6 * (cpu_seconds(players) - players_cpu_before) / plies;
        println!(
            "{tenth:5} {games_a_second:8.0} {server_cost:7.1} {players_cost:16.1} {:13} {:9}",
            bots.plies(),
            peak_mib(server).unwrap()
        );
    }
}
