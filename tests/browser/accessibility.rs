//! Every kind of page, checked by axe-core in both themes.

use serde_json::json;

use super::screens::swiss_of_thirty;
use super::visit;
use crate::support::{Browser, repository};

const SERIOUS: &str = "axe.run({resultTypes: ['violations']}).then(({violations}) => violations
    .filter(({impact}) => impact === 'serious' || impact === 'critical')
    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`))";
const CUP: &str = "name = 'Cup'
format = 'swiss'
rounds = 3
rules.no_progress = 10
player = [{name = 'a', bot = 'greedy', country = 'TW'}, {name = 'b', bot = 'random'}, {name = 'c', bot = 'random'}]";

#[track_caller]
pub(super) fn check(browser: &Browser) {
    let path = repository("server/web/node_modules/axe-core/axe.min.js");
    browser.run(&std::fs::read_to_string(path).expect("run `npm --prefix server/web ci` first"));
    for theme in ["light", "dark"] {
        browser.run(&format!("document.documentElement.className = '{theme}'"));
        let place = browser.evaluate("location.href");
        assert_eq!(browser.evaluate(SERIOUS), json!([]), "{place}, {theme}");
    }
}

#[test]
#[ignore = "needs Chromium, and axe-core from npm"]
fn no_page_has_a_serious_fault() {
    let (sandbox, mut server, _peers) = swiss_of_thirty();
    sandbox.write(
        "olympiad.txt",
        include_str!("../../examples/olympiad-2022.txt"),
    );
    sandbox.run("import olympiad.txt").ok();
    sandbox.run("annotate --store --nodes 300 --id 31").ok();
    server.admin(&sandbox, "adjudicate 2 1-0").ok();
    server.admin(&sandbox, "adjudicate 2 0-1").ok();
    sandbox.write("cup.toml", CUP);
    server.admin(&sandbox, "create cup.toml").ok();

    let browser = Browser::chromium();
    visit(&browser, &server, "/tournaments/2");
    browser.wait_for_text("#state", "Finished");
    for path in [
        "/",
        "/tournaments/2",
        "/games",
        "/games?player=alphacad&since=2020-01-01",
        "/games/1",
        "/games/2",
        "/games/31#7",
        "/games/32?turned=1",
        "/player?player=a",
        "/player",
        "/explorer",
        "/explorer?flip=a1",
        "/explorer?line=b9",
        "/explorer/plots",
        "/nothing",
        "/view",
    ] {
        visit(&browser, &server, path);
        check(&browser);
    }
    browser.type_into(
        "input[type=file]",
        sandbox.path("olympiad.txt").to_str().unwrap(),
    );
    browser.wait_for_text("h1", "olympiad.txt");
    check(&browser);

    browser.resize(390, 844);
    visit(&browser, &server, "/tournaments/1?lang=zh");
    check(&browser);
    server.process.kill();
    browser.wait_for("document.querySelector('#offline').hidden", false);
    check(&browser);

    sandbox.run("publish site").ok();
    for page in ["index.html", "player-1.zh.html"] {
        browser.open(&format!(
            "file://{}",
            sandbox.path("site").join(page).display()
        ));
        check(&browser);
    }
}
