//! What the pages say when they have nothing to show, and the filters that they share with the commands.

use serde_json::json;

use crate::support::{Duel, Json, Sandbox, Server, on_both_databases, wait_until};

on_both_databases!(
    each_cause_of_an_empty_page_is_named,
    won_drawn_and_lost_are_from_the_players_side,
);

const GAMES: &str = r#"[Event "Cup"] [Round "1"] [First "Poyo"] [Second "Yahari"] b2(K) b3(p) 1-0
[Event "Cup"] [Round "2"] [First "Yahari"] [Second "Poyo"] b2(K) b3(g) 1-0
[Event "Cup"] [Round "3"] [First "Yahari"] [Second "Poyo"] [Reason "forfeit"] 0-0
[Event "Cup"] [Round "4"] [First "Yahari"] [Second "Poyo"] a1(K) 0-1
[Event "Cup"] [Round "5"] [First "Yahari"] [Second "Poyo"] [SupersededBy "99"] a2(K) 1-0
[Event "Cup"] [Round "6"] [First "Yahari"] [Second "Poyo"] [Playoff "1"] a3(K) 1/2-1/2
[Event "Open"] [First "Idle"] [Second "Yahari"] a4(K) *
"#;

/// The status of a page, and the text of what it says is the matter.
fn problem(server: &Server, path: &str) -> (u16, String) {
    let reply = server.send("GET", path, None);
    let status = reply.status();
    let page = reply.text();
    assert!(page.contains("<form"), "{path} has no form");

    let (_, rest) = page
        .split_once("class=\"problem\"")
        .unwrap_or_else(|| panic!("{path}: {page}"));
    let (markup, _) = rest.split_once("</p>").unwrap();
    let pieces = markup
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1));
    (status, pieces.collect())
}

fn each_cause_of_an_empty_page_is_named(sandbox: Sandbox) {
    let server = sandbox.serve_many("");
    for path in ["/games", "/explorer", "/player?player=x"] {
        assert!(
            problem(&server, path).1.contains("has no games yet"),
            "{path}"
        );
    }

    sandbox.write("games.cdc", GAMES);
    sandbox.run("import games.cdc").ok();
    for (path, status, cause) in [
        (
            "/games?player=poyo",
            200,
            "named “poyo”. Similar names: Poyo",
        ),
        ("/player?player=Yahar", 404, "Similar names: Yahari"),
        (
            "/explorer?player=Poyo&opponent=Yaharu",
            200,
            "Similar names: Yahari",
        ),
        (
            "/explorer?tournament=cup",
            200,
            "tournament named “cup”. Similar names: Cup",
        ),
        (
            "/games?tournament=Open&player=Poyo",
            200,
            "Some match without: Tournament, Player",
        ),
        (
            "/explorer?player=Poyo&since=2030-01-01",
            200,
            "Some match without: From",
        ),
        ("/explorer?player=Idle", 200, "none has an opening"),
        ("/games?outcome=won", 400, "need a player"),
        ("/explorer?flip=z1", 400, "flip:"),
        ("/explorer?line=b9", 400, "ply 1, &quot;b9&quot;, is no ply"),
        (
            "/explorer?line=b2",
            400,
            "does not say what the flip showed",
        ),
        (
            "/explorer?line=b2(K)+b3(K)",
            400,
            "ply 2, &quot;b3(K)&quot;, is illegal",
        ),
        (
            "/explorer?line=b2(K)&flip=b2",
            400,
            "b2 holds no face-down piece",
        ),
        (
            "/explorer?view=decisions&line=b2+b3-b4",
            400,
            "b3 holds no face-up piece",
        ),
        ("/explorer?view=habits&line=jump", 400, "is no kind of ply"),
        (
            "/explorer?line=b1(C)",
            200,
            "possible, but none of the 4 games",
        ),
        ("/explorer?line=b9&lang=zh", 400, "不是著法"),
    ] {
        let (found_status, text) = problem(&server, path);
        assert!(
            found_status == status && text.contains(cause),
            "{path}: {found_status} {text}"
        );
    }

    let names = server.json("/api/names");
    assert_eq!(names["players"].items(), ["Idle", "Poyo", "Yahari"]);
    assert_eq!(names["tournaments"].items(), ["Cup", "Open"]);
    assert_eq!(server.json("/api/explorer?line=b9")["games"], 0);
    assert!(server.json("/api/explorer?line=b9")["impossible"].is_string());
    assert_eq!(server.json("/api/explorer?flip=c7")["games"], 2);
}

fn won_drawn_and_lost_are_from_the_players_side(sandbox: Sandbox) {
    sandbox.write("games.cdc", GAMES);
    sandbox.run("import games.cdc").ok();
    let server = sandbox.serve_many("");

    for (player, outcome, rounds) in [
        ("Poyo", "won", &[1, 4][..]),
        ("Poyo", "drawn", &[6]),
        ("Poyo", "lost", &[2, 3]),
        ("Yahari", "won", &[2]),
        ("Yahari", "lost", &[1, 3, 4]),
    ] {
        for source in ["", "games.cdc"] {
            let games = sandbox.run(&format!(
                "games --json {source} --player {player} --{outcome}"
            ));
            assert_eq!(
                games.json().each("round"),
                rounds,
                "{player} {outcome} {source}"
            );
        }
        let mut shown =
            server.json(&format!("/api/games?player={player}&outcome={outcome}"))["games"]
                .each("round");
        shown.reverse();
        assert_eq!(shown, rounds, "{player} {outcome}");
    }

    assert_eq!(
        server.json("/api/games?stage=playoff")["games"].each("round"),
        [6]
    );
    assert_eq!(
        server.json("/api/games?stage=main")["games"].each("round"),
        [4, 3, 2, 1]
    );
    sandbox.run("games --lost").assert_fails(2, "--player");
    sandbox
        .run("games --player Poyo --won --lost")
        .assert_fails(2, "cannot be used with");
}

#[test]
fn the_plots_of_a_line_are_those_that_analyze_writes() {
    let sandbox = Sandbox::with_tournament(
        "name = 'T'\ncycles = 60\nrules.no_progress = 4\ndurability = 'game'
        player = [{name = 'a', bot = 'random'}, {name = 'b', bot = 'random'}]",
    );
    sandbox.run("run").ok();
    let server = sandbox.serve_many("");
    let figures = |page: &str| {
        let (_, rest) = page.split_once("<div class=\"figures\">").unwrap();
        rest.split_once("</div>").unwrap().0.to_owned()
    };

    for (arguments, query) in [
        ("--view outcomes", ""),
        ("--view habits --line flip", "view=habits&line=flip"),
    ] {
        sandbox
            .run(&format!("analyze --html plots.html {arguments}"))
            .ok();
        let shown = figures(
            &server
                .send("GET", &format!("/explorer/plots?{query}"), None)
                .text(),
        );
        assert!(shown.contains("<svg"));
        assert!(
            shown == figures(&sandbox.read_text("plots.html")),
            "{query}"
        );
    }
    assert!(
        server
            .get("/explorer/plots?lang=zh", None)
            .contains("線越陡")
    );
}

#[test]
fn the_explorer_follows_a_game_that_ends_and_its_correction() {
    let mut duel = Duel::begin_served(Sandbox::new(), "", "");
    duel.play("b2");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.both_expect_next_game();
    assert_eq!(duel.server.json("/api/explorer")["losses"], 1);

    duel.admin("adjudicate 1 1-0").ok();
    wait_until("the explorer has the correction", || {
        let root = duel.server.json("/api/explorer");
        root["wins"] == 1 && root["games"] == 1
    });
}

#[test]
fn a_line_goes_over_into_another_view_as_far_as_it_can() {
    let sandbox = Sandbox::new();
    sandbox.write("games.cdc", GAMES);
    sandbox.run("import games.cdc").ok();
    let server = sandbox.serve_many("");

    for (query, place) in [
        ("from=decisions&view=outcomes&line=b2+b3", "b2(?)"),
        ("from=habits&view=decisions&line=flip", "Start"),
        ("from=outcomes&view=habits&line=b2(K)+b3(p)", "beside-own"),
    ] {
        let page = server.get(&format!("/explorer?{query}"), None);
        assert!(
            page.contains(&format!("<strong>{place}</strong>")),
            "{query}"
        );
        assert!(!page.contains("class=\"problem\""), "{query}");
    }
}
