//! The pages, in a real browser.

use serde_json::json;

use crate::support::{Browser, Duel, Json, Sandbox, Server};

/// An expression for the letters on the page's board.
const BOARD: &str = "[...document.querySelectorAll('.table .cell .piece')].map((piece) => piece.dataset.piece).join('')";
const BOTS: &str = "name = 'Cup'
seed = 1
player = [{name = 'a', bot = 'greedy'}, {name = 'b', bot = 'random'}, {name = 'c', bot = 'greedy'}]";
const SCRIPT: &str = "<script>alert(1)</script>";
/// The codes of two keys in `WebDriver`.
const HOME: &str = "\u{e011}";
const RIGHT: &str = "\u{e014}";

fn visit(server: &Server, path: &str) -> Browser {
    let browser = Browser::new("en-US");
    browser.open(&format!("http://{}{path}", server.http));
    browser
}

/// A position's squares as the page holds them.
fn cells(position: &str) -> String {
    let ranks = position.split(' ').next().unwrap().replace('/', "");
    ranks
        .chars()
        .map(|letter| {
            letter
                .to_digit(10)
                .map_or(letter.into(), |run| "-".repeat(run as usize))
        })
        .collect()
}

/// The squares of the position that `banqi replay` shows with these arguments.
fn position(sandbox: &Sandbox, arguments: &str) -> String {
    let shown = sandbox.run(&format!("replay --json {arguments}")).json();
    cells(shown["position"].text())
}

fn with_the_olympiad() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", include_str!("../examples/olympiad-2022.txt"));
    sandbox.run("import games.txt").ok();
    sandbox
}

fn with_a_finished_cup() -> Sandbox {
    let sandbox = Sandbox::with_tournament(BOTS);
    sandbox.run("run").ok();
    sandbox
}

#[test]
#[ignore = "needs Chromium"]
fn a_live_game_moves_and_ends() {
    let mut duel = Duel::begin("");
    let browser = visit(&duel.server, "/tournaments/1");
    browser.wait_for(BOARD, "X".repeat(32));
    duel.play("a8");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));
    browser.click("[data-game='1']");
    browser.wait_for_text("#result", "Live");
    browser.wait_for(
        "document.querySelector('.on-turn .clock').textContent < '14:59'",
        true,
    );
    let moved = duel.play("d1");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));
    browser.wait_for_text("#moves [aria-current]", moved["move"].text());

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    browser.wait_for_text("#result", "0-1, resignation");
    browser.wait_for_text("#deal summary", "The whole deal ✓");
    browser.wait_for_text("#info", "my plan");

    browser.open(&format!("http://{}/tournaments/1", duel.server.http));
    browser.wait_for("document.querySelector('[data-game]')?.dataset.game", "2");
    duel.admin("pause").ok();
    browser.wait_for_text("#state", "Paused");
    browser.assert_clean_console();
    duel.server.process.kill();
    browser.wait_for("document.querySelector('#offline').hidden", false);
}

#[test]
#[ignore = "needs Chromium"]
fn the_olympiads_first_game_is_stepped_through_to_its_last_board() {
    let sandbox = with_the_olympiad();
    let plies = sandbox.games()[0]["plies"].items().len();
    let server = sandbox.serve_many("");

    let browser = visit(&server, "/games/1#6");
    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 6"));
    browser.type_into("body", HOME);
    browser.wait_for(BOARD, "X".repeat(32));
    browser.wait_for_text("[data-letter='P'] .odds", "× 5 · 16%");
    browser.type_into("body", &RIGHT.repeat(plies));
    browser.wait_for("location.hash", format!("#{plies}"));
    browser.wait_for(BOARD, position(&sandbox, "--id 1"));

    // Playing starts again from the first ply, and takes minutes to come back to the last.
    browser.click("#play");
    let ply = "Number(location.hash.slice(1))";
    browser.wait_for(&format!("2 <= {ply} && {ply} < {plies}"), true);
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_cross_table_leads_to_a_game_on_the_server_and_from_a_disk() {
    let sandbox = with_a_finished_cup();
    let server = sandbox.serve_many("");
    let browser = visit(&server, "/");
    browser.click(".card");
    browser.click("#standings a[href$='player=a&opponent=b']");
    browser.wait_for("document.querySelectorAll('tr').length", 3);
    browser.click("td a");
    let id = browser.evaluate("location.pathname.slice(7)");
    browser.wait_for(BOARD, position(&sandbox, &format!("--id {}", id.text())));
    browser.wait_for(
        "document.querySelector('h1').textContent.split(' – ').sort().join()",
        "a,b",
    );

    sandbox.run("publish site").ok();
    browser.open(&format!(
        "file://{}",
        sandbox.path("site/index.html").display()
    ));
    browser.click("#language");
    browser.wait_for_text("#state", "已結束");
    browser.click("#standings a[href='game-1.zh.html']");
    browser.click("#first");
    browser.click("#on");
    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 1"));
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_explorer_goes_three_plies_down() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.txt",
        "b2(K) b3(p) *\nb2(K) b3(g) b2-b3 1-0\nc7(k) c6(G) c7-c6 d1(p) 0-1\nb2(P) a1(p) 1-0",
    );
    sandbox.run("import games.txt").ok();
    let server = sandbox.serve_many("");
    let browser = visit(&server, "/explorer");
    browser.click("[data-square='b2'] a");
    browser.wait_for_text("#choices tr:nth-child(2)", " b2(K)21-0-150.0%66.7%6.2%");
    for _ in 0..4 {
        browser.click("#choices a");
    }
    browser.wait_for_text("#line", "Startb2(K)b3(g)b2-b3");
    browser.wait_for(BOARD, cells("XXXX/XXXX/XXXX/XXXX/XXXX/XKXX/X1XX/XXXX"));
    browser.click("a[href^='/explorer/plots']");
    browser.wait_for("document.querySelectorAll('figure svg').length > 1", true);
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn names_and_comments_stay_text() {
    let record = format!(
        "[Event \"{SCRIPT}\"]\n[First \"{SCRIPT}\"]\n[Second \"b\"]\n1. a1(K) {{{SCRIPT}}} 1-0\n"
    );
    let sandbox = Sandbox::new();
    sandbox.write("game.cdc", &record);
    sandbox.run("import game.cdc").ok();
    let server = sandbox.serve_many("");
    let browser = visit(&server, "/games");
    browser.wait_for_text("td.text a", SCRIPT);
    browser.click("td.text a");
    browser.wait_for_text("h1", SCRIPT);
    browser.click("td.middle a");
    browser.wait_for_text("#info", SCRIPT);
    browser.click("a[href='/view']");
    browser.type_into(
        "input[type=file]",
        sandbox.path("game.cdc").to_str().unwrap(),
    );
    browser.wait_for_text("h1", &format!("{SCRIPT} – b"));
    browser.wait_for("document.scripts.length", 1);
    browser.assert_clean_console();
    assert_eq!(sandbox.games().len(), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn the_language_is_the_browsers_until_it_is_switched() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let browser = Browser::new("zh-TW");
    browser.open(&format!("http://{}/", server.http));
    browser.wait_for_text("h1", "賽事");
    browser.click("#language");
    browser.click("#letters");
    browser.click("a[href='/games']");
    browser.wait_for_text("h1", "Games");
    browser.wait_for("document.documentElement.className", "letters");
    browser.assert_clean_console();
}
