//! The page `/view`.

use super::{BOARD, position, texts, visit, with_games};
use crate::support::{Browser, Sandbox};

in_both_browsers!(a_file_lists_its_games_and_the_other_language_keeps_the_one_shown);

const SCRIPT: &str = "<script>alert(1)</script>";

fn a_file_lists_its_games_and_the_other_language_keeps_the_one_shown(browser: &Browser) {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.txt",
        include_str!("../../examples/olympiad-2022.txt"),
    );
    let server = sandbox.serve_many("");
    visit(browser, &server, "/view");
    browser.type_into(
        "input[type=file]",
        sandbox.path("games.txt").to_str().unwrap(),
    );

    let games = sandbox.run("games --json games.txt").json();
    let players =
        [0, 1].map(|game| [&games[game]["first"], &games[game]["second"]].map(Clone::clone));
    browser.wait_for(&texts("#games .name"), players.concat());
    browser.click("#games tr:last-child a");
    browser.click("#first");
    browser.click("#on");
    browser.click("#language");
    browser.wait_for_text("a[download]", "下載棋譜");
    browser.wait_for(BOARD, position(&sandbox, "games.txt --id 2 --ply 1"));
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn pasted_text_outlasts_a_switch_of_language_and_a_mistake() {
    const TEXT: &str = "document.querySelector('textarea')?.value";
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    visit(&browser, &server, "/view");
    browser.type_into("textarea", "1. d1(g) d1(k)");
    browser.click("#language");
    browser.wait_for_text("h1", "檢視棋譜");
    browser.wait_for(TEXT, "1. d1(g) d1(k)");

    browser.click("#paste button");
    browser.wait_for(
        "document.querySelector('#problem')?.textContent.includes('ply 2')",
        true,
    );
    browser.wait_for(TEXT, "1. d1(g) d1(k)");

    browser.run("document.querySelector('textarea').value = '1. d1(g) d3(k) 0-1'");
    browser.click("#paste button");
    browser.wait_for_text("#ply", "2 / 2");
    browser.click("#language");
    browser.wait_for_text("a[download]", "Download");
    browser.wait_for_text("#ply", "2 / 2");
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn names_and_comments_stay_text() {
    let record = format!(
        "[Event \"{SCRIPT}\"]\n[First \"{SCRIPT}\"]\n[Second \"b\"]\n1. a1(K) {{{SCRIPT}}} 1-0\n"
    );
    let sandbox = with_games(record);
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    visit(&browser, &server, "/games");
    browser.click("input[name=player]");
    browser.wait_for(
        "[...document.querySelector('#players').options].map((name) => name.value)",
        [SCRIPT, "b"],
    );

    browser.click("td.name a");
    browser.wait_for_text("h1", SCRIPT);
    browser.click("td.middle a");
    browser.wait_for_text("#info", SCRIPT);
    browser.click("nav a[href$='/view']");
    browser.type_into("input[type=file]", sandbox.path("games").to_str().unwrap());
    browser.wait_for_text("h1", &format!("{SCRIPT} – b"));
    browser.wait_for("document.scripts.length", 1);
    browser.assert_clean_console();
    assert_eq!(sandbox.games().len(), 1);
}
