//! Measurements of the real binary on Linux, which are no part of the tests.
//!
//! `cargo bench -p banqi -- NAME…` runs those named, or all that need nothing but this build.

#![allow(
    clippy::unwrap_used,
    clippy::needless_pass_by_value,
    clippy::cast_precision_loss
)]

mod analysis;
mod calibration;
mod load;
mod pages;
mod peers;
mod scale;
mod settings;
mod spectators;
#[allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "the tests use the rest"
)]
#[path = "../tests/support/mod.rs"]
mod support;
mod usage;
mod withdraw;

use crate::support::Json;

/// These need other programs or PostgreSQL.
const ONLY_IF_NAMED: [&str; 5] = ["baseline", "yardstick", "peers", "share", "beside"];

fn main() {
    if std::env::args().any(|word| word == "--relay") {
        return load::relay::run();
    }

    let benchmarks: [(&str, fn()); _] = [
        ("load", load::sizes::run),
        ("baseline", load::baseline::run),
        ("yardstick", load::yardstick::run),
        ("peers", peers::run),
        ("share", share),
        ("reading", scale::reading),
        ("thousand", scale::large_round_robin),
        ("league", load::league::run),
        ("ladder", load::ladder::run),
        ("beside", load::beside::run),
        ("withdraw", withdraw::run),
        ("siege", siege),
        ("chess", analysis::beside_the_reference),
        ("million", analysis::a_million_games),
        ("spectators", spectators::run),
        ("pages", pages::large_database),
        ("swiss", pages::large_swiss),
        ("uploads", pages::stalled_uploads),
        ("long", pages::long_game_page),
        ("calibration", calibration::run),
    ];
    let named: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();

    for (name, run) in benchmarks {
        let is_default = named.is_empty() && !ONLY_IF_NAMED.contains(&name);
        if is_default || named.iter().any(|word| word == name) {
            println!("== {name}");
            run();
        }
    }
}

fn share() {
    let result = support::troubled_match(2000);
    for worker in result["workers"].items() {
        println!("{}: {} games", worker["name"].text(), worker["games"]);
    }
    println!("Every pair is whole, and counts once: {}", result["pairs"]);
}

fn siege() {
    let mut peaks = Vec::new();
    let sandbox = support::besieged_tournament("clock = '10s'\ncycles = 3", |server| {
        peaks.extend(usage::peak_mib(server.process.id()));
    });

    let games = sandbox.run("games --json --tournament Honest").json();
    let reasons = games.each("reason");
    let timeouts = reasons.iter().filter(|&reason| reason == "timeout").count();
    println!(
        "{} games, {timeouts} lost on time; the server grew from {} to {} MiB",
        reasons.len(),
        peaks[0],
        peaks[1]
    );
}
