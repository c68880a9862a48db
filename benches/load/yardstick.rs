//! What a durable ply costs above the relay of the reference data, in this build and in another.

use std::path::Path;
use std::process::Command;

use super::baseline::baseline;
use super::subject::{SERVE, tournament_file};
use crate::settings::{named_path, rounds};
use crate::support::{Process, Sandbox};
use crate::usage::{on_first_core, spread};

const PLAYERS: usize = 200;
const SECONDS: usize = 4;

/// `BANQI_RELAY` is the folder with the release builds of `../shared/tools/relay`.
pub(crate) fn run() {
    let tools = named_path("BANQI_RELAY", "the folder of the relay's server and load");
    let baseline = baseline();
    let this_build = Path::new(env!("CARGO_BIN_EXE_banqi"));

    let mut baseline_ratios = Vec::new();
    let mut own_ratios = Vec::new();
    let mut excess_shares = Vec::new();
    println!("Microseconds of CPU a ply\n relay  baseline  this build");
    for _ in 0..rounds(5) {
        let relay = cost_in_relay(&tools);
        let theirs = cost_in_banqi(&baseline, &tools);
        let ours = cost_in_banqi(this_build, &tools);
        println!("{relay:6.1} {theirs:9.1} {ours:11.1}");

        baseline_ratios.push(theirs / relay);
        own_ratios.push(ours / relay);
        excess_shares.push((ours - relay) / (theirs - relay));
    }
    println!("The baseline, in relays:   {}", spread(baseline_ratios));
    println!("This build, in relays:     {}", spread(own_ratios));
    println!("Its share of their excess: {}", spread(excess_shares));
}

fn cost_in_relay(tools: &Path) -> f64 {
    let sandbox = Sandbox::new();
    let mut server =
        Process::spawn_with_one_output(on_first_core(&sandbox).arg(tools.join("server")));
    let port = server.hear("");
    cost(&server, &port, tools)
}

fn cost_in_banqi(binary: &Path, tools: &Path) -> f64 {
    let names = (0..PLAYERS).map(|player| format!("p{player}"));
    let sandbox = Sandbox::with_tournament(&tournament_file(0, names, 1));
    let mut command = on_first_core(&sandbox);
    command.arg(binary).args(SERVE.split(' '));

    let mut server = Process::spawn(command.arg("tournament.toml"));
    let address = server.hear_address("Listening on ");
    let (_, port) = address.rsplit_once(':').unwrap();
    cost(&server, port, tools)
}

fn cost(server: &Process, port: &str, tools: &Path) -> f64 {
    let mut load = Command::new("taskset");
    load.args(["-c", "1"]).arg(tools.join("load")).arg(port);
    load.args([PLAYERS, SECONDS, server.id() as usize].map(|number| number.to_string()));

    let figures = Process::spawn(&mut load).wait().ok();
    let (plies, nanoseconds) = figures.trim().split_once(' ').unwrap();
    nanoseconds.parse::<f64>().unwrap() / plies.parse::<f64>().unwrap() / 1000.0
}
