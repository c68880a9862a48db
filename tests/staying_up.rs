//! A fault in one place does not stop the work in another.

use std::io::pipe;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Duel, Json, Peer, Sandbox, Server, on_both_databases, wait_until};

on_both_databases!(
    a_tournament_with_a_damaged_ply_is_set_aside,
    a_created_tournament_is_still_hosted_after_it_was_served_from_its_file,
);

const GOOD: &str = "name = 'Good'
rules.no_progress = 10
player = [{name = 'p'}, {name = 'r', bot = 'random'}]";

/// Waits until the tournament has been set aside, and returns the cause.
fn cause_of_failure(server: &Server, sandbox: &Sandbox, tournament: &str) -> String {
    let command = format!("status --json --tournament {tournament}");
    let mut status = Value::Null;
    wait_until("the tournament is set aside", || {
        status = server.admin(sandbox, &command).json()[0].take();
        status["state"] == "failed"
    });
    status["error"].text().to_owned()
}

fn assert_good_is_played(server: &Server) {
    let end = Peer::login(&server.address, "p").lose_the_rest();
    assert_eq!(end["standings"].total("points"), 2);
}

fn a_tournament_with_a_damaged_ply_is_set_aside(sandbox: Sandbox) {
    let mut duel = Duel::begin_in(sandbox, "");
    duel.play("a1");
    duel.play("b1");
    duel.server.process.kill();
    let sandbox = duel.sandbox;
    sandbox.run_sql("UPDATE journal SET lines = replace(lines, 'b1', 'z9')");
    sandbox.write("good.toml", GOOD);

    let server = sandbox.serve_many("tournament.toml good.toml");
    let cause = cause_of_failure(&server, &sandbox, "Duel");
    assert!(cause.contains("damaged"), "{cause}");
    assert!(
        server
            .admin(&sandbox, "status")
            .ok()
            .contains("Duel: set aside")
    );
    assert!(
        server
            .get("/metrics", None)
            .contains("banqi_tournaments_set_aside 1")
    );

    let refusal = Peer::hello(&server.address, &json!({"name": "A"})).expect_error("busy");
    assert_eq!(refusal["retry"], true);
    assert_good_is_played(&server);
}

#[test]
fn a_ply_whose_game_cannot_be_read_stops_no_other_tournament() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.play("b1");
    duel.server.process.kill();
    let sandbox = duel.sandbox;
    sandbox.run_sql("UPDATE journal SET lines = 'x' || lines WHERE lines LIKE '%b1%'");
    sandbox.write("good.toml", GOOD);

    assert_good_is_played(&sandbox.serve_many("tournament.toml good.toml"));
}

#[cfg(unix)]
#[test]
fn a_tournament_whose_engines_find_no_descriptor_is_set_aside() {
    use crate::support::Process;

    let sandbox = Sandbox::with_mock();
    sandbox.write("good.toml", GOOD);
    sandbox.write(
        "greedy.toml",
        "name = 'Greedy'\ncycles = 20\nconcurrency = 40
        player = [{name = 'e', command = ['./mock', 'mgtp', 'hang=move']}, {name = 'r', bot = 'random'}]",
    );
    let serve = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 greedy.toml good.toml";
    let mut server = Server::new(Process::spawn(&mut sandbox.limited("ulimit -n 100", serve)));

    server.process.hear("set aside");
    let cause = cause_of_failure(&server, &sandbox, "Greedy");
    assert!(cause.contains("play fewer games at once"), "{cause}");
    assert_good_is_played(&server);

    let games = sandbox.run("games --json --tournament Greedy").json();
    assert!(
        games.each("result").iter().all(|result| result == "*"),
        "{games}"
    );
}

fn a_created_tournament_is_still_hosted_after_it_was_served_from_its_file(sandbox: Sandbox) {
    sandbox.write("good.toml", GOOD);
    sandbox
        .serve_many("")
        .admin(&sandbox, "create good.toml")
        .ok();

    let server = sandbox.serve_many("good.toml");
    wait_until("it is hosted from its file", || {
        server.admin(&sandbox, "pause").code == Some(0)
    });
    drop(server);

    let server = sandbox.serve_many("");
    wait_until("it is hosted without", || {
        server.admin(&sandbox, "resume").code == Some(0)
    });
    assert_good_is_played(&server);
}

/// Runs the command with an output that nobody reads, as in `banqi … | head -0`.
fn exit_code_without_a_reader(command: &mut Command) -> Option<i32> {
    let (reader, writer) = pipe().unwrap();
    drop(reader);
    command
        .stdout(writer)
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .code()
}

fn ten_quick_games() -> Sandbox {
    Sandbox::with_tournament(
        "name = 'T'\nseed = 1\ncycles = 5\nrules.no_progress = 5
        player = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
    )
}

#[test]
fn a_tournament_is_played_to_its_end_though_nobody_reads_the_results() {
    let sandbox = ten_quick_games();
    assert_eq!(
        exit_code_without_a_reader(&mut sandbox.command("run")),
        Some(0)
    );
    assert_eq!(sandbox.reasons(), ["board"; 10]);
}

#[test]
fn verify_tells_of_a_fault_though_nobody_reads_its_output() {
    let sandbox = ten_quick_games();
    sandbox.run("run").ok();
    sandbox.run_sql("UPDATE games SET record = replace(record, '(P)', '(K)') WHERE id = 10");

    for command in ["verify", "verify --verbose", "verify --json"] {
        assert_eq!(
            exit_code_without_a_reader(&mut sandbox.command(command)),
            Some(1),
            "{command}"
        );
    }
}
