//! The routes that anyone may read.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::{
    Duel, Json, Sandbox, Server, first_paired_deal, on_both_databases, wait_until,
};

on_both_databases!(games_are_filtered_and_paged);

const SQUARES: [&str; 8] = ["a1", "a2", "a3", "a4", "b1", "b2", "b3", "b4"];

/// Two-ply games, no two alike, with a spread of events, dates, players and results.
fn varied_games() -> String {
    let mut text = String::new();
    for game in 0..120 {
        let event = game / 8;
        let first = game % 3;
        let second = game % 4 + 1;
        let square = SQUARES[game % 8];
        let piece = &"kgmrncpGMRNCPPP"[event..=event];
        let result = ["1-0", "0-1", "1/2-1/2"][game % 5 % 3];

        writeln!(text, "[Event \"e{event}\"]\n[Date \"2026.01.1{first}\"]").unwrap();
        writeln!(text, "[First \"p{first}\"]\n[Second \"p{second}\"]").unwrap();
        writeln!(text, "{square}(K) d8({piece}) {result}").unwrap();
    }
    text
}

/// The games on every page of a list.
fn all_pages(server: &Server, query: &str) -> Vec<Value> {
    let mut games = Vec::new();
    let mut next = json!(format!("/api/games?{query}"));
    while let Some(path) = next.as_str() {
        let page = server.json(path);
        games.extend_from_slice(page["games"].items());
        next = page["next"].clone();
    }
    games
}

fn games_are_filtered_and_paged(sandbox: Sandbox) {
    sandbox.write("games.cdc", varied_games());
    sandbox.run("import games.cdc").ok();
    let all = sandbox.games();
    assert!(all.len() > 100);

    let server = sandbox.serve_many("");
    let check = |query: &str, holds: &dyn Fn(&Value) -> bool| {
        let found = all_pages(&server, query);
        let newest_first = all.iter().rev().filter(|game| holds(game));
        assert!(!found.is_empty(), "{query}");
        assert!(found.iter().eq(newest_first), "{query}");
    };
    check("", &|_| true);
    check("player=p1", &|game| {
        game["first"] == "p1" || game["second"] == "p1"
    });
    check("player=p1&seat=second&opponent=p2", &|game| {
        game["first"] == "p2" && game["second"] == "p1"
    });
    check("tournament=e3&result=1-0&reason=", &|game| {
        game["tournament"] == "e3" && game["result"] == "1-0"
    });
    check("since=2026-01-11&until=2026-01-11", &|game| {
        game["first"] == "p1"
    });
    assert_eq!(server.json("/api/games/7"), all[6]);
    assert!(
        server
            .get("/player?player=p1", None)
            .contains("against <a href=\"./player?player=p2\"")
    );

    let step = server.json("/api/explorer?view=decisions&player=p2");
    assert_eq!(
        step["tree"],
        sandbox.run("analyze --json --player p2 --levels 1").json()["tree"]
    );
    sandbox.write("more.cdc", "[First \"p2\"]\nb4(K) a1(k) a2(p) 1-0");
    sandbox.run("import more.cdc").ok();
    wait_until("the explorer has the new game", || {
        server.json("/api/explorer?view=decisions&player=p2")["games"] != step["games"]
    });
}

/// All that the server tells anyone, while this game is open.
fn everything_served(server: &Server, game: u32) -> String {
    let pages = [
        "/",
        "/games",
        "/api/games",
        "/tournaments/1",
        "/api/tournaments",
        "/api/tournaments/1",
        "/player?player=A",
        "/explorer",
        "/api/explorer",
        "/api/tournaments/1/snapshot",
        &format!("/api/games/{game}/plies"),
        &format!("/games/{game}?turned=1&commentary=1"),
        "/games/1",
        "/api/games/1",
        "/games/1/record.cdc",
        &format!("/games/{game}"),
        &format!("/api/games/{game}"),
        &format!("/games/{game}/record.cdc"),
    ];
    let streams = [
        "/api/tournaments/1/events",
        &format!("/api/games/{game}/events"),
    ];

    let mut text = String::new();
    for path in pages {
        let reply = server.get(path, None);
        assert!(reply.starts_with("HTTP/1.1 200"), "{path}: {reply}");
        text += &reply;
    }
    for path in streams {
        text += &server.events(path).next().unwrap().to_string();
    }
    text
}

#[test]
fn nothing_served_tells_of_a_deal_that_is_still_in_play() {
    let mut duel = Duel::begin("seed = 5\ndeals = 'paired'");
    duel.play("a1");
    let during = everything_served(&duel.server, 1);
    assert!(during.contains("a1("));
    assert!(!during.contains("my plan"));

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.both_expect_next_game();
    let between = everything_served(&duel.server, 2);

    let end = duel.resign_next_game();
    let deal = first_paired_deal(5).reveal();
    assert_eq!(end["deal"], deal);

    duel.server.process.wait().ok();
    let server = duel.sandbox.serve_many("");
    let after = everything_served(&server, 2);

    // Finding each of these afterwards shows that the search would find a leak.
    for hidden in [end["secret"].text(), &deal, "id=\"deal\""] {
        assert!(!during.contains(hidden), "{hidden} leaks in the first game");
        assert!(
            !between.contains(hidden),
            "{hidden} leaks in the second game"
        );
        assert!(after.contains(hidden), "{hidden} is never shown");
    }
}

#[test]
fn the_event_stream_follows_a_game_to_its_end() {
    let mut duel = Duel::begin("");
    assert_eq!(duel.server.json("/api/games?result=*")["games"][0]["id"], 1);
    let mut events = duel.server.events("/api/games/1/events");
    let moved = duel.play("b2");
    let event = events
        .find(|event| event["games"][0]["plies"] == 1)
        .unwrap();
    let game = &event["games"][0];
    assert_eq!(game["move"], moved["move"]);
    assert_eq!(game["position"], duel.turn["position"]);
    assert_eq!(game["on_turn"], "second");

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    assert!(events.any(|event| event["games"] == json!([])));
}

#[test]
fn unknown_ids_and_bad_parameters_are_named() {
    let duel = Duel::begin("");
    for (path, status, message) in [
        ("/games/2", 404, "no game 2"),
        ("/games/99999999999999999999", 404, "no game"),
        ("/games/18446744073709551615", 404, "no game"),
        ("/tournaments/x", 404, "no tournament x"),
        ("/tournaments/2", 404, "no tournament 2"),
        ("/nothing", 404, "no such"),
        ("/games?result=win", 400, "use one of 1-0"),
        ("/games?until=soon", 400, "write a day"),
        ("/games?before=-1", 400, "before"),
        ("/games?seat=first", 400, "need a "),
        ("/games?player=a&player=b", 400, "duplicate"),
        ("/explorer?view=x", 400, "use outcomes"),
    ] {
        for root in ["", "/api"] {
            let reply = duel.server.get(&format!("{root}{path}"), None);
            let status_line = format!("HTTP/1.1 {status}");
            assert!(reply.starts_with(&status_line), "{root}{path}: {reply}");
            assert!(reply.contains(message), "{root}{path}: {reply}");
            assert!(reply.contains("content-security-policy: default-src 'none'"));
        }
    }

    assert_eq!(
        duel.server.send("DELETE", "/api/games/1", None).status(),
        405
    );
    duel.sandbox
        .run("publish site")
        .assert_fails(1, "not finished");
}

#[test]
fn publishing_leaves_other_files_alone() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'
        rules.no_progress = 6
        player = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
    );
    sandbox.run("run").ok();
    sandbox
        .run("publish .")
        .assert_fails(1, "holds other files");
    sandbox
        .run("publish site --tournament U")
        .assert_fails(1, "no such tournament");
    for _ in 0..2 {
        assert!(sandbox.run("publish site").ok().contains("2 games"));
    }

    let renamed = sandbox.read_text("tournament.toml").replace("'T'", "'U'");
    sandbox.write("tournament.toml", renamed);
    sandbox.run("run").ok();
    sandbox
        .run("publish site")
        .assert_fails(1, "another tournament");
    sandbox
        .run("analyze site/games.cdc --html site/games.cdc")
        .assert_fails(1, "would overwrite");
    sandbox
        .run("export --player nobody -o site/games.cdc")
        .assert_fails(1, "left as it was");
    assert_eq!(
        sandbox.run("verify --json site/games.cdc").json()["sound"],
        2
    );
}
