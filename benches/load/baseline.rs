//! The CPU of a ply in this build, beside that in another binary.

use std::path::PathBuf;
use std::time::Duration;

use super::machine::on_second_core;
use super::measure::{Load, measure};
use super::subject::Program;
use crate::settings::{named_path, rounds};
use crate::usage::Quantiles;

const LOAD: Load = Load {
    games_at_once: 100,
    thinking: Duration::ZERO,
    window: Duration::from_secs(4),
};
const USUAL_ROUNDS: usize = 9;

/// `BANQI_BASELINE` is the absolute path of the other binary, and `ROUNDS` may set the rounds.
pub(crate) fn run() {
    let path = baseline();
    let rounds = rounds(USUAL_ROUNDS);
    on_second_core(|| compare(Program::Banqi(&path), rounds));
}

pub(super) fn baseline() -> PathBuf {
    named_path("BANQI_BASELINE", "a release build of banqi")
}

fn compare(baseline: Program, rounds: usize) {
    let cost = |program| measure(program, LOAD).cpu_micros_a_ply;
    let mut baseline_costs = Vec::new();
    let mut own_costs = Vec::new();
    let mut ratios = Vec::new();

    println!(
        "Microseconds of CPU a ply, at {} games at once",
        LOAD.games_at_once
    );
    println!(" round  baseline  this build  ratio");
    for round in 1..=rounds {
        // A machine's speed drifts, so the two take turns, and each goes first in every other round.
        let theirs;
        let ours;
        if round.is_multiple_of(2) {
            ours = cost(Program::this_build());
            theirs = cost(baseline);
        } else {
            theirs = cost(baseline);
            ours = cost(Program::this_build());
        }

        println!("{round:6} {theirs:9.1} {ours:11.1} {:6.2}", ours / theirs);
        baseline_costs.push(theirs);
        own_costs.push(ours);
        ratios.push(ours / theirs);
    }

    let theirs = Quantiles::of(baseline_costs).median;
    let ours = Quantiles::of(own_costs).median;
    let ratio = Quantiles::of(ratios).median;
    println!("median {theirs:9.1} {ours:11.1} {ratio:6.2}");
}
