//! Files, ports and databases that cannot be used.

use std::net::TcpListener;

use sqlx::{Connection, Executor};

use crate::support::{Sandbox, shared_data, two_remotes};

const BOTS: &str =
    "name = 'T'\nplayer = [{name = 'a', bot = 'greedy'}, {name = 'b', bot = 'random'}]\n";

#[test]
fn a_bad_tournament_file_is_refused_before_anything_starts() {
    Sandbox::new()
        .run("run")
        .assert_fails(1, "tournament.toml: there is no such file; `banqi init`");
    let sandbox = Sandbox::with_tournament(&format!("{BOTS}clok = '1m'"));
    sandbox.run("run").assert_fails(
        1,
        "tournament.toml:3: unknown key \"clok\"; did you mean `clock`?",
    );
    assert_eq!(sandbox.files(), ["tournament.toml"]);
}

#[test]
fn two_files_of_one_name_are_named_and_no_database_is_made() {
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox.write("copy.toml", BOTS);
    sandbox
        .run("serve tournament.toml copy.toml")
        .assert_fails(1, "tournament.toml and copy.toml are both named");
    assert!(!sandbox.path("banqi.db").exists());
}

#[test]
fn a_port_in_use_is_named_and_no_database_is_made() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox
        .run(&format!("run --listen {address}"))
        .assert_fails(1, &format!("{address} is already in use"));
    assert_eq!(sandbox.files(), ["tournament.toml"]);
}

#[test]
fn a_player_without_a_token_keeps_the_server_on_loopback() {
    two_remotes("")
        .run("run --listen 0.0.0.0:0")
        .assert_fails(1, "tournament.toml:4: A has no token");
}

#[test]
fn a_second_server_is_refused_while_readers_and_imports_are_not() {
    let sandbox = two_remotes("");
    let _server = sandbox.serve();
    sandbox.write("other.toml", BOTS);
    sandbox
        .run("run other.toml")
        .assert_fails(1, "another banqi server is using this database");
    assert_eq!(sandbox.run("standings --json").json()["finished"], false);
    sandbox.write("games.txt", include_str!("../examples/olympiad-2022.txt"));
    assert_eq!(sandbox.run("import games.txt --json").json()["imported"], 2);
}

#[test]
fn a_file_that_no_longer_matches_changes_nothing() {
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox.run("run").ok();
    let before = sandbox.read("banqi.db");
    sandbox.write(
        "tournament.toml",
        format!("{}[rules]\nno_progress = 60", BOTS.replace("'b'", "'c'")),
    );
    let refused = sandbox.run("run");
    refused.assert_fails(1, "no_progress is now 60, but was 180");
    refused.assert_fails(1, "b was entered, but is now missing");
    assert!(sandbox.read("banqi.db") == before);
}

#[test]
fn a_damaged_or_missing_database_gives_every_command_a_plain_message() {
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox
        .run("games")
        .assert_fails(1, "banqi.db: there is no database here");
    sandbox
        .run("run --db nowhere/x.db")
        .assert_fails(1, "its folder does not exist");
    sandbox.run("run").ok();
    let mut bytes = sandbox.read("banqi.db");
    bytes.truncate(bytes.len() / 2);
    sandbox.write("banqi.db", &bytes);
    for command in [
        "run",
        "games",
        "standings",
        "replay",
        "verify",
        "export",
        "analyze",
    ] {
        sandbox
            .run(command)
            .assert_fails(1, "banqi.db: the database is damaged");
    }
    assert!(sandbox.read("banqi.db") == bytes);
}

#[tokio::test]
async fn a_database_locked_by_another_program_is_named() {
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox.run("run").ok();
    sandbox.write("tournament.toml", BOTS.replace("'T'", "'U'"));
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(sandbox.path("banqi.db"));
    let mut other = sqlx::SqliteConnection::connect_with(&options)
        .await
        .unwrap();
    other.execute("BEGIN EXCLUSIVE").await.unwrap();
    sandbox
        .run("run")
        .assert_fails(1, "the database is locked by another program");
    other.close().await.unwrap();
    assert_eq!(sandbox.games().len(), 2);
}

#[test]
fn a_damaged_record_is_named_and_the_others_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.cdc",
        "1. a1(K) a2(k) 1-0\n1. a1(K) a1(k) 1-0\n1. a1(K) zz 1-0\n1. b1(P) 0-1\n",
    );
    let listed = sandbox.run("games games.cdc");
    listed.assert_fails(1, "games.cdc:2: game 2: ply 2, a1(k), is illegal");
    listed.assert_fails(1, "games.cdc:3: ply 2: `zz` is not a ply");
    assert_eq!(listed.stdout.lines().count(), 3);
}

#[test]
fn wrong_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        (
            "bot gready --name a",
            "use random, greedy, alphabeta, mcts, nnue or zero",
        ),
        ("perft 1 --position 4/4", "is not a position"),
        ("games --since yesterday", "write a date as"),
        ("games --reason bored", "use one of no_progress"),
    ] {
        sandbox.run(arguments).assert_fails(2, message);
    }
}

#[test]
fn a_backslash_that_became_a_line_break_in_an_argument_is_pointed_out() {
    let players = r#"[{name = 'e', command = ['./absent', "books\new"]}, {name = 'r'}]"#;
    let sandbox = Sandbox::with_tournament(&format!("name = 'T'\nplayer = {players}"));
    let warning = r#"warning: tournament.toml:2: command: a backslash in "books\new" stands for"#;
    sandbox.run("run").assert_fails(1, warning);
}

#[test]
#[ignore = "needs ../shared"]
fn a_windows_path_in_double_quotes_is_given_its_mend() {
    let sandbox = Sandbox::new();
    let file = shared_data("awkward/toml-windows-path-backslashes.toml");
    sandbox.write("tournament.toml", file);

    let ran = sandbox.run("run");
    ran.assert_fails(1, "tournament.toml:5: ");
    ran.assert_fails(1, "double each backslash, or put a path in single quotes");
}
