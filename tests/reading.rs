//! Choosing and reading games, on the command line and over HTTP.

use serde_json::{Value, json};
use ureq::http::Request;

use crate::support::{Process, Sandbox, http};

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

#[test]
fn every_failure_under_api_is_json() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let token = String::from_utf8(sandbox.read("banqi.db.admin-token")).unwrap();
    let token = Some(token.trim());
    let too_large = " ".repeat((2 << 20) + 1);
    let json = "application/json";

    for (reply, status, message) in [
        (server.send("GET", "/api", None), 404, "no such route"),
        (server.send("GET", "/api/", None), 404, "no such route"),
        (server.send("GET", "/api/games/%ff", None), 400, "UTF-8"),
        (server.send("DELETE", "/api/games/1", None), 405, "method"),
        (
            server.send("DELETE", "/api/admin/acts", None),
            401,
            "admin token",
        ),
        (
            server.send("GET", "/api/admin/nothing", None),
            401,
            "admin token",
        ),
        (
            server.send("DELETE", "/api/admin/acts", token),
            405,
            "method",
        ),
        (
            server.send("GET", "/api/admin/nothing", token),
            404,
            "no such admin route",
        ),
        (
            server.post("/api/admin/acts", token, json, "{"),
            400,
            "JSON",
        ),
        (
            server.post("/api/admin/acts", token, json, &too_large),
            413,
            "2 MiB",
        ),
        (
            server.post("/api/admin/tournaments", token, json, &too_large),
            413,
            "2 MiB",
        ),
    ] {
        assert_eq!(
            (reply.status(), reply.media_type()),
            (status, json),
            "{message}"
        );
        let body = reply.json();
        assert!(body["error"].as_str().unwrap().contains(message), "{body}");
    }
    assert!(
        server
            .request("DELETE", "/api/games/1", None)
            .contains("allow: GET,HEAD")
    );
}

#[test]
fn the_language_is_from_the_query_or_the_cookie_or_the_browser() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let not_numbers = "en;q=NaN,de;q=0.3,fr;q=0.9,".repeat(20) + "zh;q=0.1";

    for (query, cookie, accepted, expected) in [
        ("", "", "", "en"),
        ("", "", "fr, ZH-tw, en", "zh-Hant"),
        ("", "", "en;q=0.5, zh-TW;q=0.8", "zh-Hant"),
        ("", "", "zh;q=0.5, en", "en"),
        ("", "", "zh;q=0, fr", "en"),
        ("", "", &not_numbers, "zh-Hant"),
        ("", "a=b;lang=zh-Hant", "en", "zh-Hant"),
        ("?lang=en", "lang=zh-Hant", "zh", "en"),
    ] {
        let request = Request::get(format!("http://{}/games{query}", server.http))
            .header("cookie", cookie)
            .header("accept-language", accepted);
        let page = http::send(request.body(()).unwrap()).whole();

        let case = format!("{query} {cookie} {accepted}");
        assert!(
            page.contains(&format!("<html lang=\"{expected}\">")),
            "{case}"
        );
        assert!(
            page.contains(&format!("set-cookie: lang={expected};")),
            "{case}"
        );
    }
}

#[test]
fn admin_sends_its_token_through_no_proxy() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());

    let mut admin = sandbox.command(&format!("admin --server {} status", server.http));
    admin
        .env("http_proxy", &proxy_url)
        .env("HTTP_PROXY", &proxy_url);
    admin.env_remove("no_proxy").env_remove("NO_PROXY");
    assert!(
        Process::spawn(&mut admin)
            .wait()
            .ok()
            .contains("No tournament is hosted")
    );
}

#[test]
fn a_list_that_is_printed_in_parts_has_one_heading_and_every_game() {
    let sandbox = Sandbox::new();
    let game = |name: &str| format!("[First \"{name}\"] a1(K) 1-0\n");
    sandbox.write("games.cdc", game("a").repeat(4500) + &game("a longer name"));

    let list = sandbox.run("games games.cdc").ok();
    let ids = list
        .lines()
        .filter_map(|line| line.split_whitespace().next()?.parse::<u32>().ok());
    assert!(ids.eq(1..=4501));
    assert_eq!(list.lines().count(), 4502);
    assert!(list.contains("a longer name"));
}
