//! The organizer's acts, and `serve`.

use std::time::Duration;

use banqi_rules::Seat;
use serde_json::{Value, json};

use crate::support::{
    Duel, Json, Peer, Process, Ran, Sandbox, Server, on_both_databases, two_remotes,
};

on_both_databases!(
    an_event_is_corrected_after_its_end,
    serve_takes_its_tournaments_up_again
);

fn bot(sandbox: &Sandbox, server: &Server, arguments: &str) -> Ran {
    sandbox.run(&format!("bot {arguments} --connect {}", server.address))
}

/// Each row's rank, name and points.
fn table(sandbox: &Sandbox, source: &str) -> String {
    let table = sandbox.run(&format!("standings --json {source}")).json();
    let rows: Vec<_> = table["standings"]
        .items()
        .iter()
        .map(|row| format!("{} {} {}", row["rank"], row["name"].text(), row["points"]))
        .collect();
    rows.join(", ")
}

#[test]
fn no_admin_route_answers_without_the_token() {
    let duel = Duel::begin("");
    let token = duel.sandbox.admin_token();
    let routes = [
        "/status",
        "/acts",
        "/tournaments",
        "/other",
        "",
        "/status?tournament=Duel",
    ];
    for route in routes {
        let path = format!("/api/admin{route}");
        for method in ["GET", "POST", "HEAD", "DELETE"] {
            for offered in [None, Some(""), Some(&token[1..])] {
                let reply = duel.server.send(method, &path, offered);
                assert_eq!(reply.status(), 401, "{method} {path}");
            }
        }
    }

    let status = duel.server.get("/api/admin/status", Some(&token));
    assert!(status.contains("\"playing\""), "{status}");

    duel.sandbox.write("other-token", "x".repeat(40));
    duel.admin("pause --admin-token-file other-token")
        .assert_fails(1, "missing or wrong");

    let flags = format!(
        "--server {} --admin-token-file banqi.db.admin-token",
        duel.server.http
    );
    let mut with_old_token = duel.sandbox.command(&format!("admin status {flags}"));
    Process::spawn(with_old_token.env("BANQI_ADMIN_TOKEN", "old"))
        .wait()
        .ok();
}

#[test]
fn the_scheme_of_the_admin_token_may_be_in_any_case() {
    let sandbox = two_remotes("");
    let server = sandbox.serve();
    let token = sandbox.admin_token();

    for (header, status) in [
        (format!("bearer {token}"), 200),
        (format!("BEARER   {token}"), 200),
        (format!("Bearer{token}"), 401),
        (format!("Basic {token}"), 401),
        (format!("bearer {token}0"), 401),
    ] {
        let request = ureq::http::Request::get(format!("http://{}/api/admin/status", server.http));
        let request = request.header("authorization", &header).body(()).unwrap();
        assert_eq!(
            crate::support::http::send(request).status(),
            status,
            "{header}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_admin_token_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = two_remotes("");
    sandbox.serve().process.kill();
    let path = sandbox.path("banqi.db.admin-token");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    std::fs::set_permissions(path, PermissionsExt::from_mode(0o644)).unwrap();
    sandbox
        .run("run --listen 127.0.0.1:0 --http 127.0.0.1:0")
        .assert_fails(1, "chmod 600");
}

#[test]
fn a_pause_stops_the_clocks_holds_one_move_and_outlasts_a_restart() {
    let mut duel = Duel::begin("");
    duel.admin("pause --reason fire").ok();
    duel.both_expect("paused");
    duel.send_move("a1");
    duel.send_move("b1");
    duel.peers.first.expect_error("not_your_turn");
    let paused = duel.peers.first.pauses.last().unwrap().clone();

    std::thread::sleep(Duration::from_millis(100));
    let status = duel.server.status(&duel.sandbox);
    assert_eq!(status["state"], "paused");
    assert_eq!(status["playing"][0]["clock"], paused["clock"]);

    duel.admin("resume").ok();
    duel.peers.first.expect("resumed");
    let moved = duel.both_expect("moved");
    assert!(moved["move"].text().starts_with("a1"), "{moved}");
    assert_eq!(moved["clock"], paused["clock"]);
    duel.plies = 1;

    duel.admin("pause").ok();
    duel.restart();
    assert_eq!(duel.come_back(Seat::Second)["paused"], true);
    let log = duel.admin("log --json").json();
    assert_eq!(log.each("act"), ["pause", "resume", "pause"]);
    assert_eq!(json!(log.each("reason")), json!(["fire", null, null]));
}

#[test]
fn no_clock_runs_out_in_a_pause() {
    let duel = Duel::gather("clock = '50ms'");
    duel.admin("pause").ok();
    let mut duel = duel.ready();
    std::thread::sleep(Duration::from_millis(200));

    duel.send_move("a1");
    duel.send_move("b1");
    duel.peers.first.expect_error("not_your_turn");
    duel.admin("resume").ok();
    assert_eq!(duel.both_expect("moved")["clock"]["first_ms"], 50);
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
    assert!(status.contains("from 127.0.0.1"), "{status}");
    assert!(status.contains("b to connect"), "{status}");

    server.admin(&sandbox, "start").ok();
    present.expect("tournament_end");
    assert_eq!(server.table(), "a 2, b 0");
}

#[test]
fn an_open_game_is_replayed_with_a_new_deal_or_adjudicated() {
    let mut duel = Duel::begin("");
    let first_start = duel.peers.first.transcript[1].clone();
    duel.play("a1");
    duel.admin("replay 2")
        .assert_fails(1, "has not been played yet");
    duel.admin("adjudicate 2 0-0").ok();

    assert!(duel.admin("replay 1").ok().contains("as game 3"));
    duel.assert_ends("*", "aborted");
    let start = duel.peers.first.expect("game_start");
    assert_eq!(start["game"], 3);
    assert_ne!(start["commitment"], first_start["commitment"]);
    duel.admin("replay 1").assert_fails(1, "superseded");

    duel.admin("adjudicate 3 1/2-1/2 --reason agreed").ok();
    let end = duel.peers.first.expect("game_end");
    assert_eq!(end["reason"], "adjudication");
    assert_eq!(end["note"], "agreed");
    assert_eq!(duel.server.table(), "A 0.5, B 0.5");
    assert_eq!(duel.sandbox.run("verify --json").json()["sound"], 3);
}

#[test]
fn players_are_added_withdrawn_and_given_new_tokens() {
    let mut duel = Duel::begin("");
    duel.play("a1");
    duel.admin("add A").assert_fails(1, "entered already");
    duel.admin("withdraw nobody")
        .assert_fails(1, "is not entered");
    let added = duel.admin("add late --country Japan --json").json();

    let renewed = duel.admin("token B").ok().trim().to_owned();
    let refusal = duel.peers.second.expect_error("unauthorized");
    assert_eq!(refusal["retry"], false);

    duel.admin("withdraw A --reason left").ok();
    assert_eq!(duel.peers.first.skip_to("game_end")["reason"], "forfeit");

    // The file knows nothing of all this.
    duel.restart();
    let address = &duel.server.address;
    Peer::hello(address, &json!({"name": "B"})).expect_error("unauthorized");
    let late = Peer::login_with(address, &json!({"name": "late", "token": added["token"]}));
    let second = Peer::login_with(address, &json!({"name": "B", "token": renewed}));
    late.beat(second);
    assert_eq!(duel.server.table(), "late 4, B 2, A 0");

    let text = duel.sandbox.run("standings").ok();
    assert!(text.contains("Withdrawn: A"), "{text}");
    assert!(text.contains("Japan"), "{text}");
    let stored = duel.sandbox.read_text("banqi.db");
    assert!(stored.contains("Japan"));
    assert!(!stored.contains(&renewed));
}

fn an_event_is_corrected_after_its_end(sandbox: Sandbox) {
    let file = "name = 'T'
rules.no_progress = 30
player = [{name = 'late'}, {name = 'r', bot = 'random'}]";
    sandbox.write("tournament.toml", format!("no_show = '1ms'\n{file}"));
    assert_eq!(sandbox.serve().table(), "r 2, late 0");

    // From here on the players have the usual time to get ready.
    sandbox.write("tournament.toml", file);
    let server = sandbox.serve_many("tournament.toml");
    let admin = |command| server.admin(&sandbox, command);
    let told = bot(&sandbox, &server, "greedy --name late").ok();
    assert_eq!(told, "Rank 2 of 2, with 0 points\n");
    admin("playoff --clock 1m").assert_fails(1, "now that is: nobody");

    admin("replay --forfeits-of r").assert_fails(1, "has forfeited no game");
    admin("replay --forfeits-of late --reason visa").ok();
    bot(&sandbox, &server, "greedy --name late").ok();
    assert_eq!(sandbox.reasons(), ["forfeit", "forfeit", "board", "board"]);

    admin("adjudicate 3 1-0").ok();
    admin("adjudicate 4 1-0").ok();
    assert_eq!(table(&sandbox, ""), "1 late 1, 1 r 1");

    admin("playoff --clock 9m").ok();
    let end = Peer::login(&server.address, "late").lose_the_rest();
    assert_eq!(end["standings"][0]["name"], "r");
    let last_game = sandbox.games().pop().unwrap();
    assert_eq!(last_game["time_control"]["base_ms"], 540_000);
    let text = sandbox.run("standings").ok();
    let working = "Tied on 1: r (play-off 2), late (play-off 0)";
    assert!(text.contains(working), "{text}");
    assert!(text.contains("gold"), "{text}");

    assert_eq!(sandbox.run("verify --json").json()["sound"], 8);
    sandbox.run("export --output all.cdc").ok();
    sandbox.run("import all.cdc --db other.db").ok();
    for source in ["", "all.cdc", "--db other.db"] {
        assert_eq!(table(&sandbox, source), "1 r 1, 2 late 1", "{source}");
    }
}

fn serve_takes_its_tournaments_up_again(sandbox: Sandbox) {
    for name in ["One", "Two"] {
        let players = "player = [{name = 'p'}, {name = 'r', bot = 'random'}]";
        sandbox.write(name, format!("name = '{name}'\n{players}"));
    }
    let with_a_command = "name = 'S'\nplayer = [{name = 'p'}, {name = 'e', command = ['./x']}]";
    sandbox.write("Shell", with_a_command);
    let with_a_file = "name = 'N'\nplayer = [{name = 'p'}, {name = 'n', bot = 'nnue:net=x'}]";
    sandbox.write("Network", with_a_file);

    let mut server = sandbox.serve_many("");
    let admin = |command| server.admin(&sandbox, command);
    admin("pause").assert_fails(1, "hosts no tournament");
    admin("create One").ok();
    admin("create Two").ok();
    admin("create Two").assert_fails(1, "choose another name");
    admin("create Shell").assert_fails(1, "starts no program");
    admin("create Network").assert_fails(1, "reads no network");
    server.process.kill();

    let mut server = sandbox.serve_many("--log-format json");
    let refused = server.admin(&sandbox, "pause");
    refused.assert_fails(1, "with --tournament");
    bot(&sandbox, &server, "greedy --name p").assert_fails(1, "entered in [\"One\", \"Two\"]");
    bot(&sandbox, &server, "greedy --name p --tournament Two").ok();
    let last = bot(&sandbox, &server, "greedy --name p");
    assert!(last.stderr.contains("Logged in to One"), "{last:#?}");

    let metrics = server.get("/metrics", None);
    for metric in ["banqi_games_open 0", "banqi_games_ended_total{reason="] {
        assert!(metrics.contains(metric), "{metrics}");
    }
    let line = server.process.hear("\"message\":\"ended\"");
    let line: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(line["spans"][0]["name"], "tournament", "{line}");
    assert!(line["spans"][1]["id"].is_u64(), "{line}");

    let both = sandbox.run("standings --tournament One --tournament Two --json");
    assert_eq!(both.json()["standings"].total("points"), 4);
}

#[test]
fn a_player_who_is_taken_back_meets_those_who_came_meanwhile() {
    let duel = Duel::gather("");
    for act in ["pause", "withdraw A", "add C", "add A"] {
        duel.admin(act).ok();
    }
    assert_eq!(duel.server.status(&duel.sandbox)["games_left"], 4);
}

#[test]
fn a_changed_token_stops_a_login_that_is_under_way() {
    let duel = Duel::gather("");
    // The server looks these up no faster than its rate limit, so the login takes two seconds.
    let open: Vec<_> = (100..1300).collect();
    let mut slow = Peer::hello(&duel.server.address, &json!({"name": "A", "open": open}));
    duel.admin("token A").ok();

    // If the act came after the login, the connection is closed with the same error.
    assert_eq!(slow.skip_to("error")["code"], "unauthorized");
}

#[test]
fn a_reopened_tournament_waits_for_its_players() {
    let sandbox = two_remotes("no_show = '1ms'");
    let mut server = sandbox.serve_many("tournament.toml");
    Peer::login(&server.address, "A").expect("tournament_end");

    let told = server.admin(&sandbox, "replay 1").ok();
    assert!(told.contains("must connect again"), "{told}");
    server.process.hear("is to be replayed");
    server.process.hear("Waiting for A, B");
    assert_eq!(server.status(&sandbox)["no_show_in_ms"], Value::Null);
}
