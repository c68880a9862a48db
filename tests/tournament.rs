//! Whole tournaments, as an organizer runs them.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Json, Peer, Process, Sandbox, repository, two_remotes};

#[test]
fn init_then_run_plays_in_an_empty_folder_and_a_second_run_prints_the_table() {
    let sandbox = Sandbox::new();
    sandbox.run("init").ok();
    sandbox.run("init").assert_fails(1, "already exists");
    let first = sandbox.run("run").ok();
    let results = first.lines().filter(|line| line.starts_with("Game "));
    assert_eq!(results.count(), 6);
    assert!(first.contains("repetition by position"), "{first}");
    assert!(first.contains("Openings of 6 games"), "{first}");

    let second = sandbox.run("run").ok();
    assert!(second.contains("Rank"), "{second}");
    assert!(first.ends_with(&second), "{second}");
    assert!(second.contains(&sandbox.run("standings").ok()));
    assert_eq!(sandbox.games().len(), 6);
}

#[test]
fn the_olympiad_example_plays_each_ordered_pair_once() {
    let sandbox = Sandbox::with_tournament(include_str!("../examples/olympiad.toml"));
    let table = sandbox.run("run --json").json();
    assert_eq!(table, sandbox.run("standings --json").json());
    assert_eq!(table["standings"].items().len(), 5);
    assert_eq!(table["standings"].total("points"), 20);

    let games = sandbox.games();
    let distinct = |key: fn(&Value) -> String| games.iter().map(key).collect::<BTreeSet<_>>().len();
    assert_eq!(
        distinct(|game| format!("{} {}", game["first"], game["second"])),
        20
    );
    assert_eq!(distinct(|game| game["secret"].to_string()), 20);
    assert!(
        games
            .iter()
            .all(|game| game["time_control"]["base_ms"] == 900_000)
    );
    let verified = sandbox.run("verify --json").json();
    assert_eq!(verified["ended_on_board"], 20);
    assert_eq!(verified["deals_checked"], 20);
}

#[test]
fn a_seed_repeats_the_deals_and_the_bots() {
    let plies = |seed: u32| -> Vec<Value> {
        let players =
            "player = [{name = 'a', bot = 'greedy'}, {name = 'b', bot = 'alphabeta:depth=1'}]";
        let file = format!("name = 'T'\nseed = {seed}\nrules.no_progress = 10\n{players}");
        let sandbox = Sandbox::with_tournament(&file);
        sandbox.run("run").ok();
        sandbox
            .games()
            .iter()
            .map(|game| game["plies"].clone())
            .collect()
    };
    let first = plies(1);
    assert_eq!(first, plies(1));
    assert_ne!(first, plies(2));
}

#[test]
fn a_connection_plays_as_many_games_at_once_as_it_asks_for() {
    let sandbox = two_remotes("cycles = 2");
    let server = sandbox.serve();
    let mut many = Peer::login_with(&server.address, &json!({"name": "A", "max_games": 9}));
    let mut peer = Peer::login_with(&server.address, &json!({"name": "B", "max_games": 3}));
    let games: BTreeSet<_> = (0..3)
        .map(|_| peer.expect("game_start")["game"].as_u64().unwrap())
        .collect();
    assert_eq!(games, [1, 2, 3].into());

    many.say_ready(2);
    peer.send(&json!({"type": "resign", "game": 2}));
    peer.expect("game_end");
    assert_eq!(peer.expect("game_start")["game"], 4);
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_completes_a_tournament() {
    let sandbox = Sandbox::with_tournament(include_str!("../examples/my-bot.toml"));
    let server = sandbox.serve();
    let mut python = Command::new("python3");
    python
        .arg(repository("examples/bot.py"))
        .args([&server.address, "mine"]);
    Process::spawn(&mut python).wait().ok();
    server.table();
    let verified = sandbox.run("verify --json --player mine").json();
    assert_eq!(verified["sound"], 4);
    assert_eq!(verified["ended_on_board"], 4);
}
