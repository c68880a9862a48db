//! How the time of `admin withdraw` grows with the number of games that it forfeits.

use std::time::Instant;

use crate::support::{Duel, Peer, two_remotes};

const SIZES: [u32; 2] = [5_000, 20_000];
const ROUNDS: usize = 5;

pub(crate) fn run() {
    let mut fastest = SIZES.map(|_| f64::INFINITY);
    for _ in 0..ROUNDS {
        for (best, games) in fastest.iter_mut().zip(SIZES) {
            *best = best.min(seconds_to_withdraw(games));
        }
    }

    for (seconds, games) in fastest.into_iter().zip(SIZES) {
        println!("{games:6} games: {seconds:.2} s");
    }
    let [few, many] = fastest;
    println!(
        "{} times the games take {:.1} times as long",
        SIZES[1] / SIZES[0],
        many / few
    );
}

fn seconds_to_withdraw(games: u32) -> f64 {
    let sandbox = two_remotes(&format!("cycles = {}", games / 2));
    let server = sandbox.serve_many("tournament.toml");
    let mut players = Duel::NAMES.map(|name| Peer::login(&server.address, name));
    players.first.expect("game_start");

    let started = Instant::now();
    let summary = server.admin(&sandbox, "withdraw A").ok();
    let seconds = started.elapsed().as_secs_f64();
    assert!(
        summary.contains(&format!("forfeited: {games}")),
        "{summary}"
    );
    seconds
}
