//! The organizer's acts, and `serve`.

use std::time::Duration;

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{Duel, Peer, Sandbox, Server, on_both_databases};

on_both_databases!(
    an_event_is_corrected_after_its_end,
    serve_takes_its_tournaments_up_again
);

fn bot(sandbox: &Sandbox, server: &Server, arguments: &str) -> crate::support::Ran {
    sandbox.run(&format!("bot {arguments} --connect {}", server.address))
}

fn wait_until_finished(sandbox: &Sandbox, server: &Server) {
    while server.admin(sandbox, "status --json").json()[0]["state"] != "finished" {
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn table(sandbox: &Sandbox, source: &str) -> String {
    let table = sandbox.run(&format!("standings --json {source}")).json();
    let row = |row: &Value| {
        format!(
            "{} {} {}",
            row["rank"],
            row["name"].as_str().unwrap(),
            row["points"]
        )
    };
    table["standings"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn no_admin_route_answers_without_the_token() {
    let duel = Duel::begin("");
    let token = String::from_utf8(duel.sandbox.read("banqi.db.admin-token")).unwrap();
    for route in [
        "/status",
        "/acts",
        "/tournaments",
        "/other",
        "",
        "/status?tournament=Duel",
    ] {
        for method in ["GET", "POST", "HEAD", "DELETE"] {
            for offered in [None, Some(""), Some(&token[1..token.len() - 1])] {
                let reply = duel
                    .server
                    .request(method, &format!("/api/admin{route}"), offered);
                assert!(
                    reply.starts_with("HTTP/1.1 401"),
                    "{method} {route}: {reply}"
                );
            }
        }
    }
    assert!(
        duel.server
            .get("/api/admin/status", Some(token.trim()))
            .contains("\"playing\"")
    );
    duel.sandbox.write("other-token", "x".repeat(40));
    duel.server
        .admin(&duel.sandbox, "pause --admin-token-file other-token")
        .assert_fails(1, "missing or wrong");
}

#[cfg(unix)]
#[test]
fn the_admin_token_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let Duel {
        sandbox, server, ..
    } = Duel::gather("");
    drop(server);
    let path = sandbox.path("banqi.db.admin-token");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o644)).unwrap();
    sandbox
        .run("run --listen 127.0.0.1:0 --http 127.0.0.1:0")
        .assert_fails(1, "chmod 600");
}

#[test]
fn a_pause_stops_the_clocks_holds_one_move_and_outlasts_a_restart() {
    let mut duel = Duel::begin("clock = '3s'");
    duel.server.admin(&duel.sandbox, "pause --reason fire").ok();
    let paused = duel.both_expect("paused");
    duel.send_move("a1");
    duel.send_move("b1");
    duel.peers.first.expect_error("not_your_turn");
    std::thread::sleep(Duration::from_millis(3200));
    let status = duel.server.admin(&duel.sandbox, "status --json").json();
    assert_eq!(
        (&status[0]["state"], &status[0]["playing"][0]["clock"]),
        (&json!("paused"), &paused["clock"])
    );
    duel.server.admin(&duel.sandbox, "resume").ok();
    duel.both_expect("resumed");
    let moved = duel.both_expect("moved");
    assert!(moved["move"].as_str().unwrap().starts_with("a1") && moved["clock"] == paused["clock"]);

    duel.server.admin(&duel.sandbox, "pause").ok();
    duel.server.process.kill();
    (duel.server, duel.plies) = (duel.sandbox.serve(), 1);
    assert_eq!(duel.come_back(Seat::Second)["paused"], true);
    let log = duel.server.admin(&duel.sandbox, "log --json").json();
    let acts: Vec<_> = log
        .as_array()
        .unwrap()
        .iter()
        .map(|act| json!([act["act"], act["reason"]]))
        .collect();
    assert_eq!(
        json!(acts),
        json!([["pause", "fire"], ["resume", null], ["pause", null]])
    );
}

#[test]
fn a_manual_start_waits_for_the_organizer_and_says_who_is_missing() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nstart = 'manual'\nno_show = '1ms'\nplayer = [{name = 'a'}, {name = 'b'}]",
    );
    let mut server = sandbox.serve();
    let mut present = Peer::login(&server.address, "a");
    server.process.hear("Waiting for `banqi admin start`");
    let status = server.admin(&sandbox, "status").ok();
    assert!(
        status.contains("from 127.0.0.1") && status.contains("b to connect"),
        "{status}"
    );
    server.admin(&sandbox, "start").ok();
    present.expect("tournament_end");
    assert_eq!(server.table(), "a 2, b 0");
}

#[test]
fn an_open_game_is_replayed_with_a_new_deal_or_adjudicated() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.server
        .admin(&duel.sandbox, "replay 2")
        .assert_fails(1, "has not been played yet");
    duel.server.admin(&duel.sandbox, "adjudicate 2 0-0").ok();
    assert!(
        duel.server
            .admin(&duel.sandbox, "replay 1")
            .ok()
            .contains("as game 3")
    );
    duel.assert_ends("*", "aborted");
    let start = duel.peers.first.expect("game_start");
    assert!(
        start["game"] == 3 && start["commitment"] != duel.peers.first.transcript[1]["commitment"]
    );
    duel.server
        .admin(&duel.sandbox, "replay 1")
        .assert_fails(1, "superseded");
    duel.server
        .admin(&duel.sandbox, "adjudicate 3 1/2-1/2 --reason agreed")
        .ok();
    let end = duel.peers.first.expect("game_end");
    assert_eq!(
        (&end["reason"], &end["note"]),
        (&json!("adjudication"), &json!("agreed"))
    );
    assert_eq!(duel.server.table(), "A 0.5, B 0.5");
    assert_eq!(duel.sandbox.run("verify --json").json()["sound"], 3);
}

#[test]
fn players_are_added_withdrawn_and_given_new_tokens() {
    let mut duel = Duel::begin("");
    let admin = |duel: &Duel, command| duel.server.admin(&duel.sandbox, command);
    admin(&duel, "add A").assert_fails(1, "entered already");
    admin(&duel, "withdraw nobody").assert_fails(1, "is not entered");
    let late = admin(&duel, "add late --country Japan --json").json()["token"].clone();
    let renewed = admin(&duel, "token B").ok().trim().to_owned();
    assert_eq!(
        duel.peers.second.expect_error("unauthorized")["retry"],
        false
    );
    admin(&duel, "withdraw A --reason left").ok();
    assert_eq!(duel.peers.first.expect("game_end")["reason"], "forfeit");

    // The file knows nothing of all this.
    duel.server.process.kill();
    let Duel { sandbox, .. } = duel;
    let server = sandbox.serve();
    Peer::hello(&server.address, &json!({"name": "B"})).expect_error("unauthorized");
    let _late = Peer::login_with(&server.address, &json!({"name": "late", "token": late}));
    Peer::login_with(&server.address, &json!({"name": "B", "token": renewed})).resign_the_rest();
    assert_eq!(server.table(), "late 4, B 2, A 0");
    let text = sandbox.run("standings").ok();
    assert!(
        text.contains("Withdrawn: A") && text.contains("Japan"),
        "{text}"
    );
    let stored = String::from_utf8_lossy(&sandbox.read("banqi.db")).into_owned();
    assert!(stored.contains("Japan") && !stored.contains(&renewed));
}

fn an_event_is_corrected_after_its_end(sandbox: Sandbox) {
    let players = "player = [{name = 'late'}, {name = 'r', bot = 'random'}]";
    sandbox.write(
        "tournament.toml",
        format!("name = 'T'\nno_show = '3s'\nrules.no_progress = 30\n{players}"),
    );
    let server = sandbox.serve_many("tournament.toml");
    let admin = |command| server.admin(&sandbox, command);
    wait_until_finished(&sandbox, &server);
    assert_eq!(
        bot(&sandbox, &server, "greedy --name late").ok(),
        "Rank 2 of 2, with 0 points\n"
    );
    admin("playoff --clock 1m").assert_fails(1, "now that is: nobody");

    admin("replay --forfeits-of r").assert_fails(1, "has forfeited no game");
    admin("replay --forfeits-of late --reason visa").ok();
    bot(&sandbox, &server, "greedy --name late").ok();
    assert_eq!(sandbox.reasons(), ["forfeit", "forfeit", "board", "board"]);
    admin("adjudicate 3 1-0").ok();
    admin("adjudicate 4 1-0").ok();
    assert_eq!(table(&sandbox, ""), "1 late 1, 1 r 1");

    admin("playoff --clock 90s").ok();
    let mut late = Peer::login(&server.address, "late");
    let start = late.expect("game_start");
    assert_eq!(start["clock"]["first_ms"], 90_000);
    late.send(&json!({"type": "resign", "game": start["game"]}));
    assert_eq!(late.resign_the_rest()["standings"][0]["name"], "r");
    let text = sandbox.run("standings").ok();
    assert!(
        text.contains("Tied on 1: r (play-off 2), late (play-off 0)") && text.contains("gold"),
        "{text}"
    );

    assert_eq!(sandbox.run("verify --json").json()["sound"], 8);
    sandbox.run("export --output all.cdc").ok();
    sandbox.run("import all.cdc --db other.db").ok();
    for source in ["", "all.cdc", "--db other.db"] {
        assert_eq!(table(&sandbox, source), "1 r 1, 2 late 1", "{source}");
    }
}

fn serve_takes_its_tournaments_up_again(sandbox: Sandbox) {
    for name in ["One", "Two"] {
        sandbox.write(
            name,
            format!("name = '{name}'\nplayer = [{{name = 'p'}}, {{name = 'r', bot = 'random'}}]"),
        );
    }
    sandbox.write(
        "Shell",
        "name = 'S'\nplayer = [{name = 'p'}, {name = 'e', command = ['./x']}]",
    );
    let server = sandbox.serve_many("");
    server
        .admin(&sandbox, "pause")
        .assert_fails(1, "hosts no tournament");
    server.admin(&sandbox, "create One").ok();
    server.admin(&sandbox, "create Two").ok();
    server
        .admin(&sandbox, "create Two")
        .assert_fails(1, "choose another name");
    server
        .admin(&sandbox, "create Shell")
        .assert_fails(1, "starts no program");
    drop(server);

    let mut server = sandbox.serve_many("--log-format json");
    server
        .admin(&sandbox, "pause")
        .assert_fails(1, "with --tournament");
    bot(&sandbox, &server, "greedy --name p").assert_fails(1, "entered in [\"One\", \"Two\"]");
    bot(&sandbox, &server, "greedy --name p --tournament Two").ok();
    assert!(
        bot(&sandbox, &server, "greedy --name p")
            .stderr
            .contains("Logged in to One")
    );
    let metrics = server.get("/metrics", None);
    assert!(
        metrics.contains("banqi_games_open 0")
            && metrics.contains("banqi_games_ended_total{reason="),
        "{metrics}"
    );
    let line: Value = serde_json::from_str(&server.process.hear("\"message\":\"ended\"")).unwrap();
    assert_eq!(
        (&line["spans"][0]["name"], line["spans"][1]["id"].is_u64()),
        (&json!("tournament"), true),
        "{line}"
    );
    let both = sandbox
        .run("standings --tournament One --tournament Two --json")
        .json();
    assert_eq!(
        both["standings"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|row| row["points"].as_f64())
            .sum::<f64>()
            .to_string(),
        "4"
    );
}

#[test]
fn a_player_who_is_taken_back_meets_those_who_came_meanwhile() {
    let duel = Duel::gather("");
    for act in ["pause", "withdraw A", "add C", "add A"] {
        duel.server.admin(&duel.sandbox, act).ok();
    }
    assert_eq!(
        duel.server.admin(&duel.sandbox, "status --json").json()[0]["games_left"],
        4
    );
}

#[test]
fn a_changed_token_stops_a_login_that_is_under_way() {
    let duel = Duel::gather("");
    let mut slow = Peer::hello(
        &duel.server.address,
        &json!({"name": "A", "open": (100..1500).collect::<Vec<_>>()}),
    );
    duel.server.admin(&duel.sandbox, "token A").ok();
    slow.expect_error("unauthorized");
}

#[test]
fn a_reopened_tournament_waits_for_its_players() {
    let sandbox = crate::support::two_remotes("no_show = '1ms'");
    let mut server = sandbox.serve_many("tournament.toml");
    Peer::login(&server.address, "A").expect("tournament_end");
    assert!(
        server
            .admin(&sandbox, "replay 1")
            .ok()
            .contains("must connect again")
    );
    server.process.hear("is to be replayed");
    server.process.hear("Waiting for A, B");
    assert_eq!(
        server.admin(&sandbox, "status --json").json()[0]["no_show_in_ms"],
        Value::Null
    );
}
