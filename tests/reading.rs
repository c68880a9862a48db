//! Choosing and reading games, on the command line and over HTTP.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn ids(games: &Value) -> Value {
    let games = games.as_array().unwrap();
    games.iter().map(|game| game["id"].clone()).collect()
}

fn games_of_the_leader(table: &Value) -> u64 {
    let leader = &table["standings"][0];
    let counts = ["wins", "draws", "losses"].map(|field| leader[field].as_u64().unwrap());
    counts.iter().sum()
}

#[test]
fn until_includes_the_whole_minute_or_second_that_it_names() {
    let sandbox = Sandbox::new();
    let game = json!({"started": "2026-07-31T14:05:09.500Z", "result": "1-0", "plies": ["a1(K)"]});
    sandbox.write("game.jsonl", game.to_string());
    sandbox.run("import game.jsonl").ok();
    let server = sandbox.serve_many("");

    for (bound, time, expected) in [
        ("until", "2026-07-31", json!([1])),
        ("until", "2026-07-31T14:05", json!([1])),
        ("until", "2026-07-31T14:05:09", json!([1])),
        ("until", "2026-07-31T14:05:08", json!([])),
        ("until", "2026-07-31T14:04", json!([])),
        ("since", "2026-07-31T14:05:09", json!([1])),
        ("since", "2026-07-31T14:05:10", json!([])),
    ] {
        for source in ["game.jsonl", ""] {
            let games = sandbox.run(&format!("games --json {source} --{bound} {time}"));
            assert_eq!(ids(&games.json()), expected, "{source} --{bound} {time}");
        }
        let page = server.json(&format!("/api/games?{bound}={time}"));
        assert_eq!(ids(&page["games"]), expected, "{bound}={time}");
    }
}

#[test]
fn standings_count_the_same_games_in_two_files_once() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
    );
    sandbox.run("run").ok();
    sandbox.run("export -o a.cdc").ok();
    // These two look alike, and are different games all the same.
    let forfeit = "[Event \"T\"]\n[First \"a\"]\n[Second \"b\"]\n[Reason \"forfeit\"]\n1-0\n\n";
    let played = String::from_utf8(sandbox.read("a.cdc")).unwrap();
    sandbox.write("a.cdc", played + &forfeit.repeat(2));
    sandbox.run("export a.cdc -o a.jsonl").ok();

    let table = sandbox.run("standings --json a.cdc").json();
    assert_eq!(games_of_the_leader(&table), 4);
    for files in ["a.cdc a.cdc", "a.cdc a.jsonl"] {
        let again = sandbox.run(&format!("standings --json {files}")).json();
        assert_eq!(again, table, "{files}");
    }
    let combined = sandbox.run("standings --json --all a.jsonl a.cdc").json();
    assert_eq!(games_of_the_leader(&combined), 4);
}
