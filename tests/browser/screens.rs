//! A field of 30 with long names, on a projector and on a phone.

use serde_json::json;

use super::{is_in_view, visit};
use crate::support::{Browser, Peer, Sandbox, Server};

/// A Swiss whose first round has 15 games open.
pub(super) fn swiss_of_thirty() -> (Sandbox, Server, Vec<Peer>) {
    let names: Vec<_> = (1..=30)
        .map(|number| format!("University_Dark_Chess_Team_v2.{number}"))
        .collect();
    let players: Vec<_> = names
        .iter()
        .map(|name| format!("{{name = '{name}'}}"))
        .collect();
    let file = format!(
        "name = 'Open'\nformat = 'swiss'\nrounds = 5\nplayer = [{}]",
        players.join(", ")
    );
    let sandbox = Sandbox::with_tournament(&file);
    let server = sandbox.serve_many("tournament.toml");

    let mut peers: Vec<_> = names
        .iter()
        .map(|name| Peer::login(&server.address, name))
        .collect();
    for peer in &mut peers {
        peer.expect("game_start");
    }
    (sandbox, server, peers)
}

#[test]
#[ignore = "needs Chromium"]
fn a_projector_shows_every_board_with_its_names_and_the_whole_table() {
    let (_sandbox, server, _peers) = swiss_of_thirty();
    let browser = Browser::chromium();
    browser.resize(1920, 1080);
    visit(&browser, &server, "/tournaments/1");

    browser.wait_for_text("#progress", "0 / 150 games");
    browser.wait_for_text("#round", "Round 1 of 5");
    browser.wait_for_text("#to-pair h3", "Rounds 2 to 5");
    browser.wait_for("document.querySelectorAll('[data-game]').length", 15);
    browser.wait_for(&is_in_view(".boards"), true);
    browser.wait_for(&is_in_view("#standings"), true);
    let is_cut = "[...document.querySelectorAll('.name')].some((name) => name.scrollWidth > name.clientWidth)";
    assert_eq!(browser.evaluate(is_cut), false);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_the_points_and_keeps_its_place_through_an_update() {
    const PLACE: &str = "[document.activeElement.textContent, document.querySelector('.scroll').scrollLeft, scrollY > 0]";
    let (sandbox, server, _peers) = swiss_of_thirty();
    server.admin(&sandbox, "adjudicate 2 1-0").ok();
    let browser = Browser::chromium();
    browser.resize(390, 844);
    visit(&browser, &server, "/tournaments/1#table");
    browser.wait_for(&is_in_view("#standings .total"), true);
    assert_eq!(
        browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
        true
    );

    // The act moves this player's row to the top.
    let name = "University_Dark_Chess_Team_v2.3";
    browser.run(&format!(
        "document.querySelector('tr[data-key=\"{name}\"] a').focus(); document.querySelector('.scroll').scrollLeft = 20"
    ));
    server.admin(&sandbox, "adjudicate 4 0-1").ok();
    browser.wait_for_text("#progress", "2 / 150 games");
    assert_eq!(browser.evaluate(PLACE), json!([name, 20, true]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_tap_in_the_explorer_does_not_go_back_to_the_top() {
    let sandbox = super::with_the_olympiad();
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    browser.resize(390, 500);
    visit(&browser, &server, "/explorer");

    for crumbs in [2, 2, 3] {
        let address = browser.evaluate("location.href");
        browser.click(".choice a");
        browser.wait_for(&format!("location.href === {address}"), false);
        browser.wait_for("document.querySelector('#line').children.length", crumbs);
        assert_eq!(browser.evaluate("scrollY > 100"), true);
        assert_eq!(browser.evaluate(&is_in_view(".choice a")), true);
    }
}
