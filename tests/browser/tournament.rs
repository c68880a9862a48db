//! A tournament's page that stays open while things happen.

use serde_json::json;

use super::table::assert_shows_the_table;
use super::{BOARD, cells, is_in_view, texts, visit};
use crate::support::{Browser, Duel, Json, Peer, Sandbox, Server};

in_both_browsers!(the_page_follows_every_act, the_page_catches_up_after_a_kill,);
#[cfg(unix)]
in_both_browsers!(a_frozen_server_is_noticed_wherever_the_page_is_scrolled);

const THREE_REMOTES: &str = "name = 'T'
start = 'manual'
no_show = '1h'
player = [{name = 'A'}, {name = 'B'}, {name = 'C'}]";
const LIT_LAMPS: &str =
    "[...document.querySelectorAll('tr:has(.lamp.on)')].map((row) => row.dataset.key).sort()";

/// Marks the page, so that a reload would show.
fn open_marked(browser: &Browser, server: &Server) {
    visit(browser, server, "/tournaments/1");
    browser.run("document.body.dataset.mark = 'kept'");
}

fn the_page_follows_every_act(browser: &Browser) {
    let sandbox = Sandbox::with_tournament(THREE_REMOTES);
    let server = sandbox.serve_many("tournament.toml");
    open_marked(browser, &server);
    let act = |arguments: &str| {
        let printed = server
            .admin(&sandbox, &format!("--tournament T {arguments}"))
            .ok();
        assert_shows_the_table(browser, &sandbox, "--tournament T");
        printed
    };
    let adjudicate_the_rest = |result: &str| {
        while let Some(game) = server.status(&sandbox)["next"].items().first() {
            act(&format!("adjudicate {} {result}", game["id"]));
        }
    };

    // The number of those who are connected stays the same, and the lamp must move.
    let first = Peer::login(&server.address, "A");
    browser.wait_for(LIT_LAMPS, ["A"]);
    drop(first);
    let _second = Peer::login(&server.address, "B");
    browser.wait_for(LIT_LAMPS, ["B"]);
    act("token B");
    browser.wait_for(LIT_LAMPS, json!([]));

    act("add D");
    browser.wait_for_text("#progress", "0 / 12 games");
    act("start");
    act("pause");
    browser.wait_for_text("#state", "Paused");
    browser.wait_for(&is_in_view("#paused"), true);
    act("resume");
    browser.wait_for_text("#state", "Waiting");
    act("drain");
    browser.wait_for_text("#state", "No new games for now");
    act("resume");

    let _opponent = Peer::login(&server.address, "A");
    act("withdraw D");
    act("add D");
    act("replay --forfeits-of D");
    adjudicate_the_rest("1-0");
    browser.wait_for_text("#state", "Finished");

    act("playoff --clock 1m");
    browser.wait_for_text("#playoffs", "Play-off: 0 / 12 games");
    browser.wait_for_text("#progress", "12 / 12 games");
    adjudicate_the_rest("1/2-1/2");
    browser.wait_for(&texts(".playoff h3"), ["Play-off 1"]);
    browser.wait_for("document.querySelectorAll('.playoff .fixture').length", 12);

    let games = sandbox.run("games --json --player A --won").json();
    act(&format!("adjudicate {} 0-1", games[0]["id"]));
    act(&format!("replay {}", games[1]["id"]));
    browser.wait_for_text("#progress", "11 / 12 games");
    adjudicate_the_rest("0-0");
    browser.wait_for_text("#state", "Finished");
    act("withdraw B");
    act("replay --games-of C");
    act("cancel");
    browser.wait_for_text("#state", "Cancelled");

    sandbox.write("other.toml", THREE_REMOTES.replace("'T'", "'U'"));
    server.admin(&sandbox, "create other.toml").ok();
    let table = assert_shows_the_table(browser, &sandbox, "--tournament T");
    assert_eq!(browser.evaluate("document.body.dataset.mark"), "kept");

    // A link leads to just the games that its number counts: no overruled game and no play-off.
    let own = table["standings"]
        .items()
        .iter()
        .find(|row| row["name"] == "A");
    browser.click("tr[data-key='A'] a[href*='outcome=lost']");
    browser.wait_for(
        "document.querySelectorAll('#games tr').length - 1",
        own.unwrap()["losses"].clone(),
    );
    browser.back();
    browser.click("tr[data-key='A'] td[data-key='D'] a");
    browser.wait_for("document.querySelectorAll('#games tr').length - 1", 2);
    browser.assert_clean_console();
}

fn the_page_catches_up_after_a_kill(browser: &Browser) {
    let mut duel = Duel::begin_served(Sandbox::new(), "", "");
    open_marked(browser, &duel.server);
    duel.play("a8");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.server.process.kill();
    browser.wait_for(&is_in_view("#offline"), true);

    duel.sandbox
        .serve_again(&mut duel.server, "tournament.toml");
    browser.wait_for(&is_in_view("#offline"), false);
    browser.wait_for_text("#progress", "1 / 2 games");
    browser.wait_for(LIT_LAMPS, json!([]));
    assert_shows_the_table(browser, &duel.sandbox, "");
    assert_eq!(browser.evaluate("document.body.dataset.mark"), "kept");
    browser.assert_clean_console();
}

#[cfg(unix)]
fn a_frozen_server_is_noticed_wherever_the_page_is_scrolled(browser: &Browser) {
    const CLOCK: &str = "document.querySelector('.on-turn .clock')?.textContent";
    let duel = Duel::begin_served(Sandbox::new(), "cycles = 60", "");
    open_marked(browser, &duel.server);
    browser.wait_for(&format!("{CLOCK} < '15:00'"), true);
    browser.run("scrollTo(0, 500)");
    assert_eq!(browser.evaluate("scrollY"), 500);

    duel.server.process.signal("STOP");
    browser.wait_for(&is_in_view("#offline"), true);
    assert_eq!(
        browser.evaluate("document.querySelector('#state').offsetHeight"),
        0
    );

    // A clock that ran would change within two of the page's own seconds.
    let stopped_at = browser.evaluate(CLOCK);
    browser.evaluate("new Promise((resolve) => setTimeout(resolve, 2000))");
    assert_eq!(browser.evaluate(CLOCK), stopped_at);

    duel.server.process.signal("CONT");
    browser.wait_for(&is_in_view("#offline"), false);
    browser.wait_for(&format!("{CLOCK} !== {stopped_at}"), true);
    assert_shows_the_table(browser, &duel.sandbox, "");
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_last_table_arrives_though_the_command_then_ends() {
    let mut duel = Duel::begin("");
    let browser = Browser::chromium();
    open_marked(&browser, &duel.server);
    duel.play("a8");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));

    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    duel.both_expect("game_end");
    duel.both_expect_next_game();
    duel.resign_next_game();
    duel.server.process.wait().ok();

    browser.wait_for_text("#state", "Finished");
    assert_shows_the_table(&browser, &duel.sandbox, "");
    assert_eq!(browser.evaluate(&is_in_view("#offline")), false);
}

#[test]
#[ignore = "needs Chromium and PostgreSQL"]
fn a_standby_shows_the_table_of_a_tournament_that_it_does_not_host() {
    let sandbox = Sandbox::with_postgres();
    sandbox.write("tournament.toml", THREE_REMOTES);
    let host = sandbox.serve_many("tournament.toml");
    let other = sandbox.serve_many("");
    let browser = Browser::chromium();
    open_marked(&browser, &other);

    host.admin(&sandbox, "adjudicate 1 1-0").ok();
    assert_shows_the_table(&browser, &sandbox, "");
}

#[test]
#[ignore = "needs Chromium"]
fn the_list_of_tournaments_gains_one_that_is_created() {
    let sandbox = Sandbox::with_tournament(THREE_REMOTES);
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    visit(&browser, &server, "/");
    server.admin(&sandbox, "create tournament.toml").ok();
    browser.wait_for_text(".card h2", "T");
}
