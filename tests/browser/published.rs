//! A published site, opened from the disk.

use serde_json::Value;

use super::table::assert_shows_the_table;
use super::{BOARD, position, texts, with_games};
use crate::support::{Browser, Json, Sandbox};

in_both_browsers!(the_cells_of_many_cycles_add_up_and_lead_to_their_games);

const BOTS: &str = "name = 'Cup'
seed = 1
rules.no_progress = 10
player = [{name = 'a', bot = 'greedy'}, {name = 'b', bot = 'random'}, {name = 'c', bot = 'greedy'}]";

/// Publishes the latest tournament, and checks its table and that each row adds up.
#[track_caller]
fn publish_and_check(browser: &Browser, sandbox: &Sandbox) -> Value {
    sandbox.run("publish site").ok();
    browser.open(&format!(
        "file://{}",
        sandbox.path("site/index.html").display()
    ));
    let table = assert_shows_the_table(browser, sandbox, "");

    let adds_up = "[...document.querySelectorAll('#standings tr[data-key]')].every((row) =>
        [...row.querySelectorAll('.crossed, .byes')].reduce((sum, cell) => sum + Number(cell.textContent), 0)
            === Number(row.querySelector('.total').textContent))";
    assert_eq!(browser.evaluate(adds_up), true);
    table
}

fn the_cells_of_many_cycles_add_up_and_lead_to_their_games(browser: &Browser) {
    let sandbox = Sandbox::with_tournament(&format!("cycles = 6\n{BOTS}"));
    sandbox.run("run").ok();
    publish_and_check(browser, &sandbox);

    browser.click("#language");
    browser.wait_for_text("#state", "已結束");
    browser.click("tr[data-key='a'] td[data-key='b'] a");
    let games = sandbox.run("games --json --player a --player b").json();
    let short = |result: &Value| result.text().replace("1/2", "½");
    browser.wait_for(
        &texts(":target .fixture strong"),
        games.each("result").iter().map(short).collect::<Value>(),
    );

    browser.click(":target .fixture");
    browser.click("#first");
    browser.click("#on");
    browser.wait_for(
        BOARD,
        position(&sandbox, &format!("--id {} --ply 1", games[0]["id"])),
    );
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_match_a_swiss_and_imported_games_are_published_with_their_tables() {
    let browser = Browser::chromium();
    let of_match = Sandbox::new();
    of_match
        .run("match bot:greedy bot:random --games 20 --no-progress 10 --db banqi.db")
        .ok();
    publish_and_check(&browser, &of_match);

    let of_swiss = Sandbox::with_tournament(&format!("format = 'swiss'\nrounds = 3\n{BOTS}"));
    of_swiss.run("run").ok();
    let official = publish_and_check(&browser, &of_swiss);

    let imported = with_games(of_swiss.run("export").ok());
    assert_eq!(publish_and_check(&browser, &imported), official);
    publish_and_check(&browser, &super::with_the_olympiad());
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_published_playoff_stands_apart() {
    let sandbox = Sandbox::with_tournament("name = 'T'\nplayer = [{name = 'A'}, {name = 'B'}]");
    let server = sandbox.serve_many("tournament.toml");
    let acts = [
        "adjudicate 1 1-0",
        "adjudicate 2 1-0",
        "playoff --clock 1m",
        "adjudicate 3 1-0",
        "adjudicate 4 0-1",
    ];
    for act in acts {
        server.admin(&sandbox, act).ok();
    }

    let browser = Browser::chromium();
    publish_and_check(&browser, &sandbox);
    browser.wait_for(&texts(".rounds h3"), ["Round 1", "Round 2", "Play-off 1"]);
    browser.click("tr[data-key='A'] td[data-key='B'] a");
    browser.wait_for(&texts(":target .fixture strong"), ["1-0", "1-0"]);
    browser.click(".playoff .fixture");
    browser.wait_for_text(".facts .tag", "Play-off 1");
}
