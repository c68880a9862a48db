//! The page of one game.

use serde_json::{Value, json};

use super::{
    BOARD, HOME, RIGHT, cells, is_in_view, position, texts, visit, with_games, with_the_olympiad,
};
use crate::support::{Browser, Duel, Json, SET_POSITION, Sandbox, long_game};

in_both_browsers!(
    a_live_game_shows_every_ply_and_then_its_end,
    a_game_is_stepped_through_as_the_command_replays_it,
);

/// The plies of each row of the list.
const MOVES: &str = "[...document.querySelectorAll('#moves li')].map((row) => [...row.children].map((ply) => ply.textContent))";

fn play_quickly(duel: &mut Duel, squares: &[&str]) -> Vec<Value> {
    squares
        .iter()
        .map(|square| duel.play(square)["move"].take())
        .collect()
}

fn a_live_game_shows_every_ply_and_then_its_end(browser: &Browser) {
    // With this setting, the database has no ply until the game has ended.
    let mut duel = Duel::begin_served(Sandbox::new(), "durability = 'game'", "");
    let mut plies = play_quickly(&mut duel, &["a8", "b8", "c8"]);
    visit(browser, &duel.server, "/tournaments/1");
    browser.click("[data-game='1']");
    browser.wait_for_text("#result", "Live");

    for burst in [&["d8", "a7"][..], &["b7"], &["c7", "d7", "a6", "b6"]] {
        plies.extend(play_quickly(&mut duel, burst));
        browser.wait_for(MOVES, json!(plies.chunks(2).collect::<Vec<_>>()));
        browser.wait_for(BOARD, cells(duel.turn["position"].text()));
    }

    // Somebody who has stepped back stays there, also when the game ends.
    browser.click("#back");
    plies.extend(play_quickly(&mut duel, &["c6"]));
    browser.wait_for_text("#ply", "9 / 11");
    duel.peers.first.send(&json!({"type": "resign", "game": 1}));
    browser.wait_for_text("#result", "0-1, resignation");
    browser.wait_for_text("#ply", "9 / 11");
    browser.wait_for_text("#deal summary", "The whole deal ✓");
    browser.wait_for_text("#info", "my plan");

    duel.admin("adjudicate 1 1-0").ok();
    browser.wait_for_text("#superseded", "Superseded by game 3");
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn plies_that_a_kill_has_lost_leave_the_page_too() {
    let mut duel = Duel::begin_served(Sandbox::new(), "durability = 'game'", "");
    let browser = Browser::chromium();
    visit(&browser, &duel.server, "/games/1");
    play_quickly(&mut duel, &["a8", "b8", "c8"]);
    browser.wait_for_text("#ply", "3 / 3");

    duel.sandbox
        .serve_again(&mut duel.server, "tournament.toml");
    let stored = &duel.sandbox.games()[0];
    assert_eq!(stored["plies"], json!([]));
    browser.wait_for_text("#ply", "0 / 0");
    browser.wait_for(BOARD, "X".repeat(32));
}

fn a_game_is_stepped_through_as_the_command_replays_it(browser: &Browser) {
    let sandbox = with_the_olympiad();
    let server = sandbox.serve_many("");
    visit(browser, &server, "/games/1#6");
    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 6"));
    browser.type_into("body", HOME);
    browser.wait_for(BOARD, "X".repeat(32));
    browser.wait_for_text("[data-letter='P'] .odds", "× 5 · 16%");

    for ply in (35..=245).step_by(35) {
        browser.type_into("body", &RIGHT.repeat(35));
        let shown = sandbox
            .run(&format!("replay --json --id 1 --ply {ply}"))
            .json();
        let [_, _, pool] = shown["position"].text().split(' ').collect::<Vec<_>>()[..] else {
            panic!("{shown}");
        };
        browser.wait_for(BOARD, cells(shown["position"].text()));
        browser.wait_for_text("#quiet", &shown["quiet_plies"].to_string());
        let face_down = "[...document.querySelectorAll('#pool > div')].map((row) =>
            row.dataset.letter.repeat(row.textContent.match(/\\d+/)?.[0] ?? 0)).join('') || '-'";
        browser.wait_for(face_down, pool);
    }

    // The other language opens at the same ply.
    browser.click("#back");
    browser.click("#language");
    browser.wait_for_text("#result", "1-0，棋子被吃光");
    browser.wait_for_text("#ply", "244 / 245");

    // Playing starts again from the first ply, and takes minutes to come back to the last.
    browser.click("#on");
    browser.click("#play");
    browser.wait_for("/^#[2-9]$/.test(location.hash)", true);
    browser.assert_clean_console();
}

/// The server comments only with the time that others leave it. So on a busy machine each ply gets
/// the whole patience, and not the game.
fn wait_for_commentary(browser: &Browser) {
    const PROGRESS: &str = "(document.querySelector('#replay .sides') ? 'done'
        : document.querySelector('[data-refresh] label progress')?.value ?? 0)";
    loop {
        let progress = browser.evaluate(PROGRESS);
        if progress == "done" {
            return;
        }
        browser.wait_for(&format!("{PROGRESS} === {progress}"), false);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn commentary_is_made_on_request_and_shows_where_the_game_was_lost() {
    let sandbox = with_the_olympiad();
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    browser.resize(390, 700);
    visit(&browser, &server, "/games/1");
    browser.click("#ask button");
    let annotation = sandbox.run("annotate --json --id 1").json()[0].take();
    wait_for_commentary(&browser);

    let shown = |selector: &str| {
        format!(
            "[...document.querySelectorAll('{selector}')].filter((mark) => mark.getClientRects().length)
                .map((mark) => Number(mark.closest('[data-ply]').dataset.ply))"
        )
    };
    // The page starts from the side of the loser, who moved second.
    for (side, name) in [("second", "alphacat"), ("first", "CLAP_CDC")] {
        let turns = annotation["turning_points"].items().iter();
        let turns: Vec<_> = turns.filter(|turn| turn["against"] == side).collect();
        let plies: Value = turns.iter().map(|turn| turn["ply"].clone()).collect();
        for marks in [".turns a", "#moves .turn", "#graph circle"] {
            browser.wait_for(&shown(marks), plies.clone());
        }
        let losses = turns
            .iter()
            .map(|turn| format!("-{}", (100.0 * turn["loss"].as_f64().unwrap()).round()));
        browser.wait_for(
            &texts(&format!("[data-for={side}] .turns strong")),
            losses.collect::<Value>(),
        );
        browser.wait_for_text("[aria-pressed=true][data-choose]", name);
        browser.click("[data-choose=first]");
    }

    browser.click("[data-choose=second]");
    browser.wait_for_text(
        "[data-for=second] .turns span",
        "Ply 7, d4(M): lucky flip by CLAP_CDC",
    );
    assert_eq!(browser.evaluate(&is_in_view(".table")), false);
    browser.click("[data-for=second] .turns a");
    browser.wait_for(&is_in_view(".table"), true);
    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 7"));
    let points = |field: &str| (100.0 * annotation["plies"][6][field].as_f64().unwrap()).round();
    let remark = format!(
        "alphacat’s win rate {}% · CLAP_CDC: luck +{}",
        100.0 - points("win_rate"),
        points("luck")
    );
    browser.wait_for_text("#remark", &remark);

    assert_eq!(
        server.send("GET", "/api/games/1/annotation", None).status(),
        404
    );
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_begins_at_its_set_position_and_forced_plies_are_marked() {
    let sandbox = Sandbox::new();
    sandbox.write("openings", format!("{SET_POSITION}\nb2 b3"));
    let flags = "--games 4 --openings openings --clock 1m,2m";
    sandbox
        .run(&format!("match bot:greedy bot:random {flags}"))
        .ok();
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();

    visit(&browser, &server, "/games/1#0");
    browser.wait_for(BOARD, cells(SET_POSITION));
    browser.wait_for_text(".opening", "Set position");
    browser.wait_for_text("#time", "1m – 2m");
    browser.type_into("body", &RIGHT.repeat(3));
    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 3"));

    visit(&browser, &server, "/games/3");
    browser.wait_for("document.querySelectorAll('#moves .forced').length", 2);
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_very_long_game_lists_only_the_plies_around_the_one_shown() {
    let sandbox = with_games(long_game(100_000));
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    visit(&browser, &server, "/games/1#54321");

    browser.wait_for(BOARD, position(&sandbox, "--id 1 --ply 54321"));
    browser.wait_for_text("#moves [aria-current]", "a2-a1");
    browser.wait_for(
        "document.querySelector('[aria-current]').parentElement.value",
        54321,
    );
    browser.wait_for("document.querySelectorAll('#moves a').length", 1200);
    browser.click("#first");
    browser.wait_for_text("#moves a", "a1(K)");
    browser.assert_clean_console();
}
