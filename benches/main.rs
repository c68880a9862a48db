//! Measurements of the real binary on Linux, which are no part of the tests.
//!
//! `cargo bench -p banqi -- NAME…` runs those named, or all.

#![allow(
    clippy::unwrap_used,
    clippy::needless_pass_by_value,
    clippy::cast_precision_loss
)]

mod analysis;
mod calibration;
mod load;
#[allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "the tests use the rest"
)]
#[path = "../tests/support/mod.rs"]
mod support;
mod usage;
mod web;

fn main() {
    if std::env::args().any(|word| word == "--relay") {
        return load::relay::run();
    }
    let benchmarks: [(&str, fn()); _] = [
        ("load", load::run),
        ("league", load::league),
        ("siege", siege),
        ("chess", analysis::beside_the_reference),
        ("million", analysis::a_million_games),
        ("spectators", web::spectators),
        ("pages", web::pages),
        ("calibration", calibration::run),
    ];
    let named: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (name, run) in benchmarks {
        if named.is_empty() || named.iter().any(|word| word == name) {
            println!("== {name}");
            run();
        }
    }
}

fn siege() {
    let mut peaks = Vec::new();
    let games =
        support::besieged_tournament(|server| peaks.extend(usage::peak_mib(server.process.id())))
            .games();
    let timeouts = games
        .iter()
        .filter(|game| game["reason"] == "timeout")
        .count();
    println!(
        "{} games, {timeouts} lost on time; the server grew from {} to {} MiB",
        games.len(),
        peaks[0],
        peaks[1]
    );
}
