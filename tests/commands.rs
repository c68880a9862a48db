//! The commands that read games.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Json, Sandbox};

const OLYMPIAD: &str = include_str!("../examples/olympiad-2022.txt");

fn with_olympiad() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", OLYMPIAD);
    sandbox
}

/// A finished tournament of two games, in which one name needs escaping in every format.
fn with_a_tournament() -> Sandbox {
    let sandbox = Sandbox::with_tournament(
        r#"name = "T"
           player = [{name = '=暗 "棋" \<script>', bot = "alphabeta:depth=1"}, {name = "b", bot = "greedy"}]"#,
    );
    sandbox.run("run").ok();
    sandbox
}

#[test]
fn export_then_import_loses_nothing_and_stores_nothing_twice() {
    let sandbox = with_a_tournament();
    let original = sandbox.run("export --format jsonl").ok();
    assert_eq!(sandbox.games()[0]["first"], r#"=暗 "棋" \<script>"#);

    let table = sandbox.run("standings --json").json();

    for file in ["games.cdc", "games.jsonl"] {
        sandbox.run(&format!("export --output {file}")).ok();
        let into_the_same = sandbox.run(&format!("import {file} --json"));
        assert_eq!(into_the_same.json()["duplicates"], 2);

        let into_another = sandbox.run(&format!("import {file} --json --db {file}.db"));
        assert_eq!(into_another.json()["imported"], 2);
        let exported_again = sandbox.run(&format!("export --format jsonl --db {file}.db"));
        assert_eq!(exported_again.ok(), original);

        let table_of_the_file = sandbox.run(&format!("standings --json {file}"));
        assert_eq!(table_of_the_file.json(), table);
    }

    assert_eq!(sandbox.read("games.jsonl"), original.as_bytes());
    sandbox
        .run("export --output banqi.db")
        .assert_fails(1, "would overwrite");
}

#[test]
fn verify_catches_a_changed_secret() {
    let sandbox = with_a_tournament();
    let games = sandbox.games();
    let secret = games[1]["secret"].text();
    let records = sandbox.run("export").ok();
    sandbox.write("games.cdc", records.replace(secret, &"0".repeat(64)));

    let verified = sandbox.run("verify games.cdc");
    verified.assert_fails(1, "game 2: the secret does not match the commitment");
    assert!(verified.stdout.starts_with("1 game verified, 1 failed"));
}

#[test]
fn filters_choose_games() {
    let sandbox = with_olympiad();
    sandbox.write(
        "dated.cdc",
        "[Event \"E\"]\n[Date \"2022.07.25\"]\n[UTCTime \"13:00:00\"]\n1. a1(K) 1-0",
    );
    sandbox.run("import games.txt dated.cdc").ok();

    for (filter, ids) in [
        ("", json!([1, 2, 3])),
        ("--player CLAP_CDC", json!([1, 2])),
        ("--player CLAP_CDC --player alphacat", json!([1])),
        ("--id 1,3", json!([1, 3])),
        ("--result 1-0", json!([1, 3])),
        ("--reason repetition", json!([2])),
        ("--tournament E", json!([3])),
        ("--since 2022-07-25 --until 2022-07-25", json!([3])),
        ("--until 2022-07-25T12:59", json!([])),
        ("--since 2022-07-26", json!([])),
    ] {
        for source in ["games.txt dated.cdc", ""] {
            let games = sandbox.run(&format!("games --json {source} {filter}"));
            assert_eq!(json!(games.json().each("id")), ids, "{source} {filter}");
        }
    }
}

#[test]
fn replay_draws_the_board_and_the_odds() {
    let sandbox = with_olympiad();
    let expected = "\
Game 1
First     CLAP_CDC, black
Second    alphacat, red, to move

 8  .   n   .   .       3 face down; the odds of a flip:
 7  ##  ##  M   .       K  1/3  33.3%
 6  .   P   .   .                         r  1/3  33.3%
 5  G   N   k   .                         p  1/3  33.3%
 4  .   g   .   .
 3  p  [p ] .   .
 2  m  (. ) ##  .
 1  p   R   .   g
    a   b   c   d
";
    let replay = |flags: &str| sandbox.run(&format!("replay games.txt {flags}"));
    let drawn = replay("--id 1 --ply 65 --letters").ok();
    assert!(drawn.starts_with(expected), "{drawn}");
    assert!(drawn.contains("1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp"));
    assert!(replay("--ply 65").ok().contains("帥 1/3"));

    let at_the_end = replay("--id 2").ok();
    assert!(at_the_end.ends_with("Result    1/2-1/2 (repetition)\n"));

    let before_ply_7 = replay("--ply 6 --json").json();
    let in_the_pool = |piece: char| before_ply_7["pool"][piece.to_string()].integer();
    let count = |letters: &str| letters.chars().map(in_the_pool).sum::<u64>();
    assert_eq!(before_ply_7["face_down"], 26);
    assert_eq!(count("KP"), 4);
    assert_eq!(count("GMRNC"), 9);

    replay("--ply 246").assert_fails(1, "give --ply from 0 to 245");
}

#[test]
fn analyze_counts_each_game_once() {
    let sandbox = with_olympiad();
    let report = sandbox
        .run("analyze games.txt games.txt --json --levels 2 --full")
        .json();
    assert_eq!(report["games"], 2);
    assert_eq!(report["score"], 0.75);
    assert_eq!(report["first_moves"], json!({"a1": 1, "b2": 1}));
    assert_eq!(report["tree"][0]["children"][0]["move"], "a3");
}

#[test]
fn perft_prints_the_count_on_its_last_line() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("perft 2").ok(), "192448\n");
    let divided = sandbox.run("perft 2 --divide").ok();
    assert!(divided.ends_with("d8(p) 434\n192448\n"), "{divided}");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::new();
    let mut export = sandbox.command("export -");
    let mut child = export
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();

    // The pipe is closed before the command has anything to write.
    child.stdout = None;
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(OLYMPIAD.as_bytes()).unwrap();

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
