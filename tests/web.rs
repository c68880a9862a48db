//! The routes that anyone may read.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::{Duel, Sandbox, first_deal, on_both_databases};

on_both_databases!(games_are_filtered_and_paged);

const SQUARES: [&str; 8] = ["a1", "a2", "a3", "a4", "b1", "b2", "b3", "b4"];

fn games_are_filtered_and_paged(sandbox: Sandbox) {
    let mut text = String::new();
    for game in 0..120 {
        let (first, second, result) = (
            game % 3,
            game % 4 + 1,
            ["1-0", "0-1", "1/2-1/2"][game % 5 % 3],
        );
        let (square, event) = (SQUARES[game % 8], game / 8);
        let _ = writeln!(
            text,
            "[Event \"e{event}\"]\n[Date \"2026.01.1{first}\"]\n[First \"p{first}\"]\n[Second \"p{second}\"]\n{square}(K) d8({}) {result}",
            &"kgmrncpGMRNCPPP"[event..=event]
        );
    }
    sandbox.write("games.cdc", text);
    sandbox.run("import games.cdc").ok();
    let (server, all) = (sandbox.serve_many(""), sandbox.games());
    assert!(all.len() > 100);
    let check = |query: &str, holds: &dyn Fn(&Value) -> bool| {
        let (mut found, mut next) = (Vec::new(), json!(format!("/api/games?{query}")));
        while let Some(path) = next.as_str() {
            let page = server.json(path);
            found.extend_from_slice(page["games"].as_array().unwrap());
            next = page["next"].clone();
        }
        assert!(
            !found.is_empty() && found.iter().eq(all.iter().rev().filter(|game| holds(game))),
            "{query}"
        );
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
            .contains("against <a href=\"/player?player=p2\"")
    );

    let step = server.json("/api/explorer?view=decisions&player=p2");
    assert_eq!(
        step["tree"],
        sandbox.run("analyze --json --player p2 --levels 1").json()["tree"]
    );
    sandbox.write("more.cdc", "[First \"p2\"]\nb4(K) a1(k) a2(p) 1-0");
    sandbox.run("import more.cdc").ok();
    while server.json("/api/explorer?view=decisions&player=p2")["games"] == step["games"] {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

#[test]
fn nothing_served_tells_of_a_deal_that_is_still_in_play() {
    let mut duel = Duel::begin("seed = 5\ndeals = 'paired'");
    let everything = |duel: &Duel, game: u32| {
        let paths = [
            "/".into(),
            "/games".into(),
            "/api/games".into(),
            "/tournaments/1".into(),
            "/api/tournaments".into(),
            "/api/tournaments/1".into(),
            "/player?player=A".into(),
            "/explorer".into(),
            "/api/explorer".into(),
            "/games/1".into(),
            "/games/1/record.cdc".into(),
            format!("/api/games/{game}"),
            format!("/games/{game}"),
        ];
        let replies = paths.map(|path: String| duel.server.get(&path, None));
        assert!(
            replies
                .iter()
                .all(|reply| reply.starts_with("HTTP/1.1 200"))
        );
        let events = [
            "/api/tournaments/1/events".into(),
            format!("/api/games/{game}/events"),
        ];
        replies.concat()
            + &events
                .map(|path| duel.server.events(&path).next().unwrap().to_string())
                .concat()
    };
    duel.play("a1");
    let during = everything(&duel, 1);
    assert!(during.contains("a1(") && !during.contains("my plan"));
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.both_expect_next_game();
    let between = everything(&duel, 2);
    duel.peers.first.send(&json!({"type": "resign", "game": 2}));
    let secret = duel.both_expect("game_end")["secret"]
        .as_str()
        .unwrap()
        .to_owned();
    for hidden in [&secret, &first_deal(5).reveal(), "id=\"deal\""] {
        assert!(
            !during.contains(hidden) && !between.contains(hidden),
            "{hidden}"
        );
    }
    drop(duel.server);
    let after = duel.sandbox.serve_many("").get("/games/1/record.cdc", None);
    assert!(after.contains(&secret), "{after}");
}

#[test]
fn the_event_stream_follows_a_game_to_its_end() {
    let mut duel = Duel::begin("");
    assert_eq!(duel.server.json("/api/games?result=*")["games"][0]["id"], 1);
    let mut events = duel.server.events("/api/games/1/events");
    let moved = duel.play("b2");
    let game = events
        .find(|event| event["games"][0]["plies"] == 1)
        .unwrap()["games"][0]
        .take();
    assert_eq!(
        (&game["move"], &game["position"], &game["on_turn"]),
        (&moved["move"], &duel.turn["position"], &json!("second"))
    );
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
        ("/games?seat=first", 400, "need a `player`"),
        ("/games?player=a&player=b", 400, "duplicate"),
        ("/explorer?view=x", 400, "use outcomes"),
    ] {
        for root in ["", "/api"] {
            let reply = duel.server.get(&format!("{root}{path}"), None);
            assert!(
                reply.starts_with(&format!("HTTP/1.1 {status}")) && reply.contains(message),
                "{root}{path}: {reply}"
            );
            assert!(reply.contains("content-security-policy: default-src 'none'"));
        }
    }
    assert!(
        duel.server
            .request("DELETE", "/api/games/1", None)
            .starts_with("HTTP/1.1 405")
    );
    duel.sandbox
        .run("publish site")
        .assert_fails(1, "not finished");
}

#[test]
fn publishing_leaves_other_files_alone() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\nplayer = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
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
    sandbox.write(
        "tournament.toml",
        String::from_utf8(sandbox.read("tournament.toml"))
            .unwrap()
            .replace("'T'", "'U'"),
    );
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
