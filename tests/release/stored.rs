//! A release's databases and records open whole, and its interrupted tournaments go on.

use serde_json::{Value, json};

use super::fixture::{RELEASES, Release, assert_keeps};
use crate::support::{Json, Peer, Sandbox, Server};

/// The token of every remote player in the fixtures' files.
const TOKEN: &str = "fixture";

/// Makes a test of `$test(Release, &Sandbox)` for each database.
macro_rules! on_both_released_databases {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn sqlite() {
                for release in super::RELEASES {
                    super::$test(release, &release.on_sqlite());
                }
            }

            #[test]
            #[ignore = "needs PostgreSQL"]
            fn postgres() {
                for release in super::RELEASES {
                    super::$test(release, &release.on_postgres());
                }
            }
        }
    )*};
}

on_both_released_databases!(the_database_opens_whole, interrupted_tournaments_resume);

fn parse_lines(text: &str) -> Value {
    text.lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect()
}

fn export(sandbox: &Sandbox, arguments: &str) -> Value {
    parse_lines(
        &sandbox
            .run(&format!("export --format jsonl {arguments}"))
            .ok(),
    )
}

fn the_database_opens_whole(release: Release, sandbox: &Sandbox) {
    let contents = release.json("contents.json");
    let ended = parse_lines(&release.read("games.jsonl"));
    assert_keeps(&export(sandbox, ""), &ended, "games");
    let unfinished = sandbox.run("games --json --result *").json();
    assert_keeps(&unfinished, &contents["unfinished_games"], "open games");
    assert_eq!(sandbox.run("verify --json").json()["failed"], 0);

    for (name, released) in contents["tables"].as_object().unwrap() {
        assert_same_table(sandbox, name, released);
    }

    let acts = contents["acts"].as_object().unwrap();
    let files: Vec<_> = acts.keys().map(|name| format!("{name}.toml")).collect();
    let server = sandbox.serve_many(&files.join(" "));
    for (name, released) in acts {
        let log = server.admin(sandbox, &format!("log --json --tournament {name}"));
        assert_keeps(&log.json(), released, &format!("the acts of {name}"));
    }
    for (path, released) in contents["replies"].as_object().unwrap() {
        assert_keeps(&server.json(path), released, path);
    }
}

fn assert_same_table(sandbox: &Sandbox, tournament: &str, released: &Value) {
    let table = sandbox
        .run(&format!("standings --json --tournament {tournament}"))
        .json();
    assert_eq!(table["finished"], released["finished"], "{tournament}");

    let rows = table["standings"].items();
    assert_eq!(rows.len(), released["rows"].as_object().unwrap().len());
    for row in rows {
        let name = row["name"].text();
        let released_row = &released["rows"][name];
        assert_keeps(row, released_row, &format!("{tournament}: {name}"));
        assert_eq!(row["medal"], released_row["medal"], "{tournament}: {name}");
    }
}

fn interrupted_tournaments_resume(release: Release, sandbox: &Sandbox) {
    let contents = release.json("contents.json");
    for interrupted in contents["interrupted"].items() {
        play_to_the_end(sandbox, interrupted);

        let name = interrupted["tournament"].text();
        let table = sandbox.run(&format!("standings --json --tournament {name}"));
        assert_eq!(table.json()["finished"], true, "{name}");

        let games = sandbox
            .run(&format!("games --json --tournament {name}"))
            .json();
        let counted = games.items().iter();
        let counted = counted.filter(|game| game["superseded_by"].is_null());
        assert_eq!(interrupted["games"], counted.count(), "{name}: {games}");

        let mut unfinished = contents["unfinished_games"].items().iter();
        let was_open = unfinished.find(|game| game["tournament"] == name).unwrap();
        let now = with_id(&games, &was_open["id"]);
        if interrupted["keeps_plies"] == true {
            assert_went_on(now, was_open);
        } else {
            assert_eq!(now["reason"], "aborted", "{now}");
        }
    }

    let games = export(sandbox, "");
    for mut released in parse_lines(&release.read("games.jsonl")).items().to_vec() {
        // The end of a pair's second game reveals the deal of its first.
        let fields = released.as_object_mut().unwrap();
        fields.retain(|name, value| !(value.is_null() && (name == "secret" || name == "deal")));
        assert_keeps(with_id(&games, &released["id"]), &released, "game");
    }
    let verified = sandbox.run("verify --json").json();
    assert_eq!(verified["sound"], sandbox.games().len(), "{verified}");
}

fn with_id<'a>(games: &'a Value, id: &Value) -> &'a Value {
    let found = games.items().iter().find(|game| game["id"] == *id);
    found.unwrap_or_else(|| panic!("game {id} is gone"))
}

/// Gives the release's own command again, and plays every remote player.
fn play_to_the_end(sandbox: &Sandbox, interrupted: &Value) {
    let command = interrupted["command"].text();
    let mut process = sandbox.spawn(command);
    let server = if command.contains("--http") {
        Server::new(process)
    } else {
        Server {
            address: process.hear_address("Listening on "),
            http: String::new(),
            process,
        }
    };

    let names = interrupted["players"].text();
    let intruder = json!({"name": names[..1], "token": "wrong"});
    Peer::hello(&server.address, &intruder).expect_error("unauthorized");
    let peers: Vec<_> = names
        .chars()
        .map(|name| Peer::login_with(&server.address, &json!({"name": name, "token": TOKEN})))
        .collect();

    for act in interrupted["acts"].items() {
        server.admin(sandbox, act.text()).ok();
    }
    std::thread::scope(|scope| {
        for peer in peers {
            scope.spawn(|| peer.lose_the_rest());
        }
    });

    if !command.starts_with("serve") {
        server.process.wait().ok();
    }
}

/// Checks that a game was played on from where it stood, with the same deal and clocks.
fn assert_went_on(now: &Value, was_open: &Value) {
    for field in ["plies", "clocks_ms"] {
        let stored = was_open[field].items();
        let played = now[field].items();
        assert!(!stored.is_empty(), "{was_open}");
        assert!(played.starts_with(stored), "{now} after {was_open}");
        assert!(played.len() > stored.len(), "{now} after {was_open}");
    }
    for field in ["first", "second", "commitment", "nonces", "time_control"] {
        assert_keeps(&now[field], &was_open[field], field);
    }
    assert_eq!(now["reason"], "resignation", "{now}");
    assert!(now["superseded_by"].is_null(), "{now}");
}

#[test]
fn the_exports_are_read_whole() {
    for release in RELEASES {
        let sandbox = release.on_sqlite();
        let games = parse_lines(&release.read("games.jsonl"));
        let count = games.items().len();

        for file in ["games.jsonl", "games.cdc", "games.csv"] {
            let mut released = games.clone();
            if file == "games.csv" {
                remove_what_csv_lacks(&mut released);
            }
            assert_keeps(&export(&sandbox, file), &released, file);

            let verified = sandbox.run(&format!("verify --json {file}")).json();
            assert_eq!(verified["sound"], count, "{file}");

            let import = format!("import --json {file} --db {file}.db");
            assert_eq!(sandbox.run(&import).json()["imported"], count, "{file}");
        }

        // Among these is a game that was exported while its secret was hidden.
        let again = sandbox.run("import --json games.jsonl").json();
        assert_eq!(again["imported"], 0, "{again}");
    }
}

fn remove_what_csv_lacks(games: &mut Value) {
    for game in games.as_array_mut().unwrap() {
        let fields = game.as_object_mut().unwrap();
        fields.remove("commitment");
        fields.remove("info");
        // Without a secret, empty cells do not tell empty nonces from none.
        if fields["secret"].is_null() {
            fields.remove("nonces");
        }
    }
}
