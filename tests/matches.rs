//! `banqi match`.

use serde_json::Value;

use crate::support::{Json, Process, Sandbox};

fn exported(sandbox: &Sandbox, filter: &str) -> Vec<Value> {
    let lines = sandbox.run(&format!("export --format jsonl {filter}")).ok();
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn the_test_accepts_the_stronger_player_and_rejects_the_weaker() {
    let sandbox = Sandbox::new();
    let strong = sandbox
        .run("match bot:greedy bot:random --sprt 0,50 --seed 1 --json")
        .json();
    assert_eq!(strong["verdict"], "accepted", "{strong}");
    assert!(strong["llr"].as_f64().unwrap() > 2.944, "{strong}");
    assert_eq!(strong["finished"], true);
    let games = sandbox.games().len();
    assert!(games.is_multiple_of(2), "{games}");
    assert!((20..80).contains(&games), "{games}");

    let weak = sandbox
        .run("match bot:random bot:greedy --sprt 0,50 --seed 1")
        .ok();
    assert!(weak.contains("random against greedy"), "{weak}");
    assert!(weak.contains("SPRT    rejected"), "{weak}");
}

#[test]
fn a_pair_shares_its_deal_with_the_seats_swapped() {
    let sandbox = Sandbox::new();
    let flags = "--games 5 --repetition cycle --no-progress 60 --clock 90s --json";
    let result = sandbox
        .run(&format!("match bot:greedy bot:greedy {flags}"))
        .json();
    assert_eq!(result["llr"], Value::Null);
    assert_eq!(result["verdict"], Value::Null);
    let pairs: u64 = result["pairs"].items().iter().map(Json::integer).sum();
    assert_eq!(pairs, 3);

    let games = exported(&sandbox, "");
    assert_eq!(games.len(), 6);
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["first"], "greedy-A");
        assert_eq!(pair[1]["first"], "greedy-B");
        assert_eq!(pair[0]["deal"].as_str().unwrap(), pair[1]["deal"]);
    }
    assert_ne!(games[0]["deal"], games[2]["deal"]);
    assert_eq!(
        games[0]["rules"].to_string(),
        r#"{"no_progress":60,"repetition":"cycle"}"#
    );
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 6);
    assert_eq!(
        sandbox.run("standings --json").json()["standings"],
        result["standings"]
    );
}

#[test]
fn a_named_match_is_extended_to_what_one_run_would_have_played() {
    let sandbox = Sandbox::new();
    let play = |flags| sandbox.run(&format!("match bot:greedy bot:random --seed 5 {flags}"));
    play("--games 4 --tournament parts").ok();
    assert!(
        play("--games 10 --tournament parts")
            .stderr
            .contains("Resuming, with 4 games ended")
    );
    play("--games 10 --tournament parts").ok();
    play("--games 10 --tournament whole").ok();
    let plies = |name| {
        let games = exported(&sandbox, &format!("--tournament {name}"));
        games
            .iter()
            .map(|game| game["plies"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(plies("parts").len(), 10);
    assert_eq!(plies("parts"), plies("whole"));

    play("--tournament parts --clock 1s").assert_fails(1, "clock is now 1s, but was 15m");
}

#[test]
fn an_unnamed_match_is_always_a_new_one() {
    let sandbox = Sandbox::new();
    let play = || {
        sandbox
            .run("match bot:greedy bot:random --games 2 --json")
            .json()
    };
    assert_eq!(play()["tournament"], "greedy vs random");
    assert_eq!(play()["tournament"], "greedy vs random 2");
}

#[test]
fn a_remote_player_takes_part() {
    let sandbox = Sandbox::new();
    let mut host =
        sandbox.spawn("match remote:far bot:random --games 4 --listen 127.0.0.1:0 --token t");
    let address = host.hear_address("Listening on ");
    let join = |token| {
        sandbox.run(&format!(
            "bot greedy --connect {address} --name far --token {token}"
        ))
    };
    join("wrong").assert_fails(1, "wrong token");
    join("t").ok();
    assert!(host.wait().ok().contains("far vs random: 4 games"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_result_so_far_and_the_match_resumes() {
    let sandbox = Sandbox::with_mock();
    let flags = "--games 400 --tournament T --json --no-progress 1";
    let quirks = "resign stall-in-game=5";
    let running = sandbox.spawn_match("mgtp", quirks, flags);
    sandbox.wait_for_file("stalled");

    running.interrupt();
    let ran = running.wait();
    ran.assert_fails(1, "--tournament \"T\" resumes");
    let so_far: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(so_far["finished"], false, "{so_far}");
    assert_eq!(so_far["pairs"][0], 2, "{so_far}");
    assert_eq!(so_far["elo"], Value::Null);

    let resumed = sandbox.spawn_match("mgtp", quirks, flags).wait().json();
    assert_eq!(resumed["pairs"][0], 200);
    let logs = sandbox.path("banqi-logs/T").read_dir().unwrap().count();
    assert!(
        (200..300).contains(&logs),
        "old logs are deleted, but there are {logs}"
    );
}

#[cfg(unix)]
#[test]
fn a_rebuilt_engine_stops_the_match() {
    let sandbox = Sandbox::with_mock();
    let build = |version| {
        sandbox.write(
            "engine.sh",
            format!("exec ./mock mgtp stall=move # {version}"),
        )
    };
    let play = || {
        let mut command = sandbox.command("match --concurrency 1 --tournament T");
        Process::spawn(command.args(["mgtp:sh -o nounset engine.sh", "bot:random"]))
    };
    build(1);
    let running = play();
    sandbox.wait_for_file("stalled");
    build(2);
    sandbox.write("go", "");
    let ran = running.wait();
    ran.assert_fails(1, "engine.sh has changed or gone in mid-run");
    assert!(ran.stdout.contains("T: 1 game so far"), "{ran:#?}");
    play().wait().assert_fails(1, "with SHA-256");
    assert_eq!(sandbox.reasons(), ["board", "open"]);
}

#[test]
fn wrong_usage_names_the_mend() {
    let sandbox = Sandbox::new();
    for (arguments, code, message) in [
        (
            "greedy bot:random",
            2,
            "write bot:greedy, remote:NAME or mgtp:./engine",
        ),
        ("bot:deep bot:random", 2, "there is no bot"),
        (
            "bot:greedy bot:random --sprt 10,0",
            2,
            "must be below the second",
        ),
        (
            "bot:greedy bot:random --sprt nan,1",
            2,
            "between -100 and 100",
        ),
        ("bot:greedy bot:random --sprt 5", 2, "such as 0,10"),
        ("bot:greedy bot:random --games 0", 2, "--games"),
        (
            "bot:greedy bot:random --names a,a",
            1,
            "both players are named a",
        ),
        ("remote:a bot:random --listen 0.0.0.0:0", 1, "give --token"),
    ] {
        sandbox
            .run(&format!("match {arguments}"))
            .assert_fails(code, message);
    }
    assert!(sandbox.files().is_empty());
}

#[test]
fn a_test_gives_no_verdict_against_an_engine_that_never_moves() {
    let sandbox = Sandbox::with_mock();
    let ran = sandbox
        .spawn_match("mgtp", "crash=start", "--sprt 0,10")
        .wait();
    ran.assert_fails(1, "mock has failed 10 games without a move");
    assert!(ran.stdout.contains("undecided"), "{ran:#?}");
}

#[cfg(unix)]
#[test]
fn running_out_of_file_descriptors_costs_no_engine_a_game() {
    let sandbox = Sandbox::with_mock();
    let mut command = sandbox.limited("ulimit -n 60", "match --games 20 --concurrency 20");
    let ran = Process::spawn(command.args(["mgtp:./mock mgtp hang=move", "bot:random"])).wait();
    ran.assert_fails(1, "play fewer games at once");
    assert!(sandbox.reasons().iter().all(|reason| reason == "open"));
}

#[test]
fn the_page_of_a_test_draws_its_ratio_from_zero_to_beyond_the_bound() {
    let sandbox = Sandbox::new();
    let result = sandbox
        .run("match bot:greedy bot:random --sprt 0,50 --seed 1 --tournament T --json")
        .json();
    let page = sandbox.serve_many("").get("/tournaments/1", None);
    let llr = result["llr"].as_f64().unwrap();
    assert!(page.contains(&format!("LLR {llr:+.2}")), "{page}");
    assert!(page.contains("Accepted: greedy"), "{page}");

    let after = |key: &str, end: char| {
        let (_, rest) = page.split_once(key).unwrap();
        rest.split(end).next().unwrap()
    };
    let points: Vec<_> = after("<polyline points=\"", '"')
        .split_whitespace()
        .collect();
    assert_eq!(points.len(), 1 + sandbox.games().len() / 2);
    assert_eq!(points[0], "0.00,50.00");

    // The picture's y grows downwards.
    let upper_bound: f64 = after("class=\"bound\" d=\"M0 ", 'h').parse().unwrap();
    let last: f64 = points[points.len() - 1]
        .strip_prefix("100.00,")
        .unwrap()
        .parse()
        .unwrap();
    assert!(last < upper_bound, "{last} {upper_bound}");
}
