//! The ladder, from a stranger's first login to the organizer's acts.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Json, Peer, Process, Sandbox, Server, on_both_databases, wait_until};

const TOKEN: &str = "a-token-of-my-own-making";
const FILE: &str = "name = 'Practice ladder'
format = 'ladder'
registration = 'open'
clock = '10m'
rules.no_progress = 20
player = [{name = 'greedy', bot = 'greedy', rating = 1000}]";

fn bot(sandbox: &Sandbox, server: &Server, name: &str, more: &str) -> Process {
    let address = &server.address;
    sandbox.spawn(&format!(
        "bot random --connect {address} --name {name} --token {TOKEN} {more}"
    ))
}

fn login(server: &Server, name: &str) -> Peer {
    Peer::login_with(&server.address, &json!({"name": name, "token": TOKEN}))
}

#[track_caller]
fn assert_refused(server: &Server, hello: Value, cause: &str) {
    let error = Peer::hello(&server.address, &hello).expect_error("unauthorized");
    assert!(error["message"].text().contains(cause), "{error}");
}

/// Each row's name, rating, error and counts.
fn ratings(table: &Value) -> Vec<Value> {
    let keys = [
        "rank",
        "name",
        "rating",
        "rating_error",
        "provisional",
        "wins",
        "draws",
        "losses",
    ];
    let rows = table["standings"].items().iter();
    rows.map(|row| json!(keys.map(|key| &row[key]))).collect()
}

/// Waits until the server's live ranking is that of a fresh count of the records, and returns it.
#[track_caller]
fn agreed_ratings(sandbox: &Sandbox, server: &Server) -> Vec<Value> {
    let counted = ratings(&sandbox.run("standings --json").json());
    wait_until("the live ranking is that of the records", || {
        ratings(&server.json("/api/tournaments/1")) == counted
    });
    counted
}

fn opponents_of(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let games = sandbox.run(&format!("games --json --player {name}")).json();
    let opponent = |game: &Value| {
        game[if game["first"] == name {
            "second"
        } else {
            "first"
        }]
        .text()
        .to_owned()
    };
    games.items().iter().map(opponent).collect()
}

#[test]
fn a_stranger_registers_plays_and_gets_a_rating() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    let table = bot(&sandbox, &server, "Poyo", "--stop-after 6 --json")
        .wait()
        .json();

    let own = table["standings"]
        .items()
        .iter()
        .find(|row| row["name"] == "Poyo")
        .unwrap();
    assert!(own["rating"].as_f64().unwrap() < 1000.0, "{own}");
    assert_eq!(own["provisional"], true);
    let first_players = json!(sandbox.games()).each("first");
    assert_eq!(first_players, ["Poyo", "greedy"].repeat(3));
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 6);
    assert_eq!(agreed_ratings(&sandbox, &server), ratings(&table));

    let text = sandbox.run("standings").ok();
    let as_told = format!("{}? ± ", own["rating"].as_f64().unwrap());
    assert!(
        text.contains("1000 fixed") && text.contains(&as_told),
        "{text}"
    );
    let csv = sandbox.run("standings --format csv").ok();
    assert!(csv.contains(",rating,rating_error,provisional,"), "{csv}");

    for name in ["Poyo", "POYO", "Ｐｏｙｏ", "Greedy"] {
        assert_refused(
            &server,
            json!({"name": name, "token": "the-token-of-somebody-else"}),
            "is taken",
        );
    }
    assert_refused(
        &server,
        json!({"name": "Yahari", "token": "short"}),
        "16 characters",
    );
    assert_eq!(
        login(&server, "poyo").expect("game_start")["opponent"],
        "greedy"
    );
}

#[test]
fn bot_and_connect_meet_the_opponent_that_they_ask_for_and_then_stop() {
    let sandbox = Sandbox::with_tournament(&format!("join_code = 'CS101'\n{FILE}"));
    let server = sandbox.serve();
    let refused = bot(&sandbox, &server, "a", "").wait();
    refused.assert_fails(1, "--join-code");

    let mut waiting = bot(
        &sandbox,
        &server,
        "a",
        "--join-code CS101 --opponent b --stop-after 3",
    );
    waiting.hear("no player \"b\"; waiting until one comes");
    let engine = format!("{} bot random --mgtp", env!("CARGO_BIN_EXE_banqi"));
    let connect = format!(
        "connect {} --name b --token {TOKEN} --join-code CS101 --opponent a --stop-after 3 -- {engine}",
        server.address
    );
    assert!(
        sandbox
            .run(&connect)
            .ok()
            .contains("with a provisional rating of")
    );
    waiting.wait().ok();
    assert_eq!(opponents_of(&sandbox, "a"), ["b"; 3]);
    assert_eq!(sandbox.games().len(), 3);
}

#[test]
fn a_player_is_told_why_its_opponent_does_not_come() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    for name in ["absent", "removed"] {
        bot(&sandbox, &server, name, "--stop-after 0").wait().ok();
    }
    server.admin(&sandbox, "withdraw removed").ok();

    for (opponent, cause) in [
        ("ABSENT", "absent is away"),
        ("removed", "removed has been removed"),
        ("me", "me is yourself"),
    ] {
        let hello = json!({"name": "me", "token": TOKEN, "opponent": opponent});
        let notice = Peer::login_with(&server.address, &hello).expect_error("bad_message");
        assert!(notice["message"].text().contains(cause), "{notice}");
    }
}

#[test]
fn a_bot_that_is_given_the_pages_address_says_so() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    let page = format!("http://{}/tournaments/1", server.http);
    for address in [&page, &server.http] {
        let failed = sandbox.run(&format!("bot random --connect {address} --name a"));
        failed.assert_fails(1, "that the tournament's page shows");
    }
}

#[test]
fn a_listed_game_that_has_ended_is_one_of_those_asked_for() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    let hello = json!({"name": "a", "token": TOKEN, "stop_after": 1});
    Peer::login_with(&server.address, &hello).resign_the_rest();

    let hello = json!({"name": "a", "token": TOKEN, "stop_after": 2, "open": [1]});
    Peer::login_with(&server.address, &hello).resign_the_rest();
    assert_eq!(sandbox.games().len(), 2);
}

#[test]
fn the_organizer_resets_a_token_and_removes_a_player() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    let mut peer = login(&server, "a");
    peer.expect("game_start");

    let token = server.admin(&sandbox, "token a --json").json()["token"].take();
    assert_eq!(peer.skip_to("error")["retry"], false);
    assert_refused(&server, json!({"name": "a", "token": TOKEN}), "is taken");

    let hello = json!({"name": "a", "token": token});
    let mut peer = Peer::login_with(&server.address, &hello);
    peer.expect("game_start");
    server.admin(&sandbox, "withdraw a").ok();
    assert_eq!(peer.skip_to("game_end")["reason"], "forfeit");
    assert!(
        peer.expect_error("unauthorized")["message"]
            .text()
            .contains("removed")
    );
    assert_refused(&server, hello, "removed");
    assert_eq!(agreed_ratings(&sandbox, &server).len(), 1);
}

#[test]
fn a_bot_that_cannot_get_ready_is_set_aside_at_no_cost() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    let mut peer = login(&server, "a");
    for _ in 0..3 {
        let game = peer.skip_to("game_start")["game"].take();
        peer.send(&json!({"type": "resign", "game": game, "forfeit": true}));
    }
    assert!(
        peer.skip_to("error")["message"]
            .text()
            .contains("set aside")
    );
    assert_eq!(agreed_ratings(&sandbox, &server)[1][2], 1000.0);
    login(&server, "a").expect("game_start");
}

fn a_kill_an_adjudication_and_an_export_all_give_the_numbers_of_a_fresh_count(sandbox: Sandbox) {
    sandbox.write("tournament.toml", FILE);
    let mut server = sandbox.serve_many("tournament.toml");
    let mut bots = ["a", "b", "c"].map(|name| bot(&sandbox, &server, name, "--stop-after 12"));
    for _ in 0..4 {
        bots[0].hear(" against ");
    }
    sandbox.serve_again(&mut server, "tournament.toml");
    for bot in bots {
        bot.wait().ok();
    }
    for name in ["a", "b", "c"] {
        assert_eq!(opponents_of(&sandbox, name).len(), 12);
    }
    let before = agreed_ratings(&sandbox, &server);

    let first = &sandbox.games()[0];
    let other_result = if first["result"] == "1-0" {
        "0-1"
    } else {
        "1-0"
    };
    server
        .admin(
            &sandbox,
            &format!("adjudicate {} {other_result}", first["id"]),
        )
        .ok();
    let after = agreed_ratings(&sandbox, &server);
    assert_ne!(after, before);

    sandbox.serve_again(&mut server, "tournament.toml");
    assert_eq!(agreed_ratings(&sandbox, &server), after);
    for file in ["games.cdc", "games.jsonl", "games.csv"] {
        sandbox.run(&format!("export --output {file}")).ok();
        assert_eq!(
            ratings(&sandbox.run(&format!("standings --json {file}")).json()),
            after,
            "{file}"
        );
    }
    // A server that does not host the ladder counts its games.
    sandbox.serve_again(&mut server, "");
    assert_eq!(agreed_ratings(&sandbox, &server), after);
}

on_both_databases!(a_kill_an_adjudication_and_an_export_all_give_the_numbers_of_a_fresh_count);

#[test]
#[ignore = "needs PostgreSQL"]
fn a_standby_sends_strangers_on_and_takes_the_ladder_over() {
    let sandbox = Sandbox::with_postgres();
    sandbox.write("tournament.toml", FILE);
    let mut host = sandbox.serve_many("tournament.toml");
    let standby = sandbox.serve_many("tournament.toml");
    Peer::hello(&standby.address, &json!({"name": "a", "token": TOKEN})).expect_error("busy");

    let addresses = format!("{},{}", standby.address, host.address);
    let mut bot = sandbox.spawn(&format!(
        "bot random --connect {addresses} --name a --token {TOKEN} --stop-after 8"
    ));
    bot.hear(" against ");
    host.process.kill();
    bot.wait().ok();

    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 8);
    agreed_ratings(&sandbox, &standby);
    assert_refused(
        &standby,
        json!({"name": "a", "token": "the-token-of-somebody-else"}),
        "is taken",
    );
}

#[test]
fn a_player_of_another_tournament_who_mistypes_its_token_is_not_registered() {
    let sandbox = Sandbox::with_tournament(FILE);
    sandbox.write(
        "cup.toml",
        "name = 'Cup'\nplayer = [{name = 'a', token = 'right'}, {name = 'b'}]",
    );
    let server = sandbox.serve_many("tournament.toml cup.toml");
    assert_refused(&server, json!({"name": "a", "token": TOKEN}), "wrong token");

    let hello = json!({"name": "a", "token": TOKEN, "tournament": "Practice ladder"});
    Peer::login_with(&server.address, &hello).expect("game_start");
    let mut in_cup = Peer::login_with(&server.address, &json!({"name": "b", "stop_after": 1}));
    assert!(
        in_cup.expect_error("bad_message")["message"]
            .text()
            .contains("are ignored")
    );
}

#[test]
fn the_pages_list_search_and_page_the_players_and_show_each_one() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    bot(&sandbox, &server, "<b>&Poyo", "--stop-after 4")
        .wait()
        .ok();
    for number in 0..60 {
        let hello = json!({"name": format!("Bot {number}"), "token": TOKEN, "stop_after": 0});
        Peer::login_with(&server.address, &hello).expect("tournament_end");
    }
    agreed_ratings(&sandbox, &server);

    let rows = |query: &str| {
        server
            .get(&format!("/tournaments/1{query}"), None)
            .matches("<tr data-key")
            .count()
    };
    assert_eq!(rows(""), 50);
    assert_eq!(rows("?skip=50"), 12);
    assert_eq!(rows("?search=BOT+5"), 11);
    assert_eq!(rows("?search=nobody"), 0);

    let page = server.get("/tournaments/1/player?name=%3Cb%3E%26poyo", None);
    assert!(
        page.contains("<h1>&lt;b&gt;&amp;Poyo</h1>") && page.contains("<polyline"),
        "{page}"
    );
    assert!(
        page.contains("against <a href=\"../../tournaments/1/player?name=greedy\">"),
        "{page}"
    );
    assert!(
        server
            .get("/tournaments/1/player?name=nobody", None)
            .contains(" 404 ")
    );

    server.admin(&sandbox, "cancel").ok();
    assert_eq!(
        server.process.wait().json()["standings"][0]["rating"],
        1000.0
    );
    sandbox.run("publish site").ok();
    assert!(sandbox.read_text("site/index.html").contains("fixed"));
}

#[test]
#[ignore = "needs Python"]
fn the_page_alone_is_enough_to_join() {
    let sandbox = Sandbox::with_tournament(FILE);
    let server = sandbox.serve();
    sandbox.write(
        "first_bot.py",
        server.send("GET", "/first_bot.py", None).text(),
    );
    let page = server.get("/tournaments/1", None);
    let (_, rest) = page.split_once("<pre id=\"first-bot\">").unwrap();
    let (shown, _) = rest.split_once("<span").unwrap();

    let command = format!("{}{TOKEN} --stop-after 2", shown.replace("NAME", "Poyo"));
    let mut shell = Command::new("sh");
    let output = Process::spawn(shell.args(["-c", &command]).current_dir(sandbox.path("")))
        .wait()
        .ok();
    let own = agreed_ratings(&sandbox, &server)
        .into_iter()
        .find(|row| row[1] == "Poyo")
        .unwrap();
    let told = format!("Poyo is rated {:.0} +/- ", own[2].as_f64().unwrap());
    assert!(output.contains(&told), "{output}");

    for (mistake, cause) in [
        (
            format!("--connect {}", server.http),
            "not the players' port",
        ),
        ("--connect localhost".into(), "HOST:PORT"),
        ("--stop-after -1".into(), "0 or more"),
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{command} {mistake}")]);
        let failed = Process::spawn(shell.current_dir(sandbox.path(""))).wait();
        failed.assert_fails(1, cause);
    }
}

#[test]
fn keys_that_do_not_fit_are_refused_with_their_line() {
    let players = "player = [{name = 'a'}, {name = 'b'}]";
    for (text, message) in [
        (
            format!("registration = 'open'\n{players}"),
            ":2: registration: this needs format = \"ladder\"",
        ),
        (
            format!("join_code = 'x'\nformat = 'ladder'\n{players}"),
            ":2: join_code: this needs a ladder with",
        ),
        (
            format!("registration = true\nformat = 'ladder'\n{players}"),
            ":2: registration: use \"closed\" or \"open\"",
        ),
        (
            format!("cycles = 2\nformat = 'ladder'\n{players}"),
            ":2: cycles: a ladder has no end",
        ),
        (
            format!("deals = 'paired'\nformat = 'ladder'\n{players}"),
            ":2: deals: a ladder's games come singly",
        ),
        (
            "seed = 1\nformat = 'ladder'\nregistration = 'open'".into(),
            ":2: seed: a remote player could",
        ),
        (
            "player = [{name = 'a', rating = 1}, {name = 'b'}]".into(),
            ":2: rating: this needs format",
        ),
        (
            "player = [{name = 'a'}, {name = 'A'}]\nformat = 'ladder'".into(),
            ":2: name: A is already entered",
        ),
        (
            "player = [{name = 'a', human = true, bot = 'greedy'}]".into(),
            ":2: bot: this player has human = true",
        ),
    ] {
        Sandbox::with_tournament(&format!("name = 'T'\n{text}"))
            .run("run")
            .assert_fails(1, message);
    }
}
