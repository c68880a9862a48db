//! Many windows, a proxy, and a browser's own settings.

use serde_json::json;

use super::{BOARD, cells, visit};
use crate::support::{Browser, Duel, Json, Sandbox};

in_both_browsers!(ten_live_windows_and_many_clicks_all_go_on);

fn ten_live_windows_and_many_clicks_all_go_on(browser: &Browser) {
    let mut duel = Duel::begin("");
    let mut windows = Vec::new();
    for path in ["/tournaments/1", "/games/1"].repeat(5) {
        windows.push(browser.new_window());
        visit(browser, &duel.server, path);
    }
    duel.play("b2");
    for window in &windows {
        browser.switch_to(window);
        browser.wait_for(BOARD, cells(duel.turn["position"].text()));
    }

    // Each page that is left stays in the browser's cache for going back.
    for _ in 0..4 {
        browser.click(".brand");
        browser.click(".card");
        browser.click("[data-game='1']");
        browser.wait_for_text("#result", "Live");
    }
    browser.back();
    duel.play("c2");
    browser.wait_for_text("#state", "Live");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium and nginx"]
fn the_pages_and_the_events_pass_a_bare_nginx_under_any_path() {
    use ureq::http::Request;

    use crate::support::{Nginx, http};

    let browser = Browser::chromium();
    for path in ["/", "/clubs/banqi/"] {
        let mut duel = Duel::begin_served(Sandbox::new(), "", "");
        let nginx = Nginx::start(path, &duel.server.http);
        let root = format!("http://{}{path}", nginx.address);
        let assert_links_stay = || {
            let strays = format!(
                "[...document.querySelectorAll('[href], [src], form')].map((link) => link.href ?? link.src ?? link.action)
                    .filter((address) => !address.startsWith('{root}'))"
            );
            assert_eq!(browser.evaluate(&strays), json!([]));
        };

        let request = Request::get(format!("{root}api/games/1/events"));
        let mut events = http::send(request.body(()).unwrap()).events();
        browser.open(&root);
        browser.click(".card");
        duel.play("b2");
        assert!(events.any(|event| event["games"][0]["plies"] == 1));
        browser.wait_for(BOARD, cells(duel.turn["position"].text()));
        assert_links_stay();

        browser.click("[data-game='1']");
        browser.wait_for_text("#result", "Live");
        duel.peers.first.send(&json!({"type": "resign", "game": 1}));
        browser.wait_for_text("#result", "0-1, resignation");
        let links = [
            "h1 a",
            "#results a",
            "nav a[href$=explorer]",
            ".choice a",
            "#plots",
            "nav a[href$=view]",
        ];
        for link in links {
            assert_links_stay();
            browser.click(link);
        }
        browser.type_into("textarea", "1. d1(g) 0-1");
        browser.click("#paste button");
        browser.wait_for_text("#ply", "1 / 1");
        assert_links_stay();
    }
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_work_when_site_data_is_blocked() {
    let mut duel = Duel::begin("");
    let blocked = json!({"profile.default_content_setting_values.cookies": 2});
    let browser = Browser::chromium_with("en-US", &blocked);
    visit(&browser, &duel.server, "/games/1");
    assert_eq!(
        browser.run("try { localStorage; } catch (error) { return error.name; }"),
        "SecurityError"
    );

    browser.click("#letters");
    browser.wait_for("document.documentElement.className", "letters");
    duel.play("b2");
    browser.wait_for(BOARD, cells(duel.turn["position"].text()));
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn the_language_is_the_browsers_until_it_is_switched() {
    let duel = Duel::begin("");
    let browser = Browser::chromium_with("zh-TW", &json!({}));
    let left_open = browser.new_window();
    visit(&browser, &duel.server, "/tournaments/1");

    let other = browser.new_window();
    visit(&browser, &duel.server, "/");
    browser.wait_for_text("h1", "賽事");
    browser.click("#language");
    browser.wait_for_text("h1", "Tournaments");
    browser.click("#letters");

    // A page that is open keeps its language, and does not undo the choice as it updates.
    duel.admin("pause").ok();
    browser.switch_to(&left_open);
    browser.wait_for_text("#state", "暫停");
    browser.switch_to(&other);
    browser.click("nav a[href$=games]");
    browser.wait_for_text("h1", "Games");
    browser.wait_for("document.documentElement.className", "letters");
    browser.assert_clean_console();
}
