//! A person plays, and a stranger finds the way onto a ladder.

use banqi_rules::{Action, Position};
use serde_json::{Value, json};

use super::accessibility::check;
use super::{BOARD, DOWN, ENTER, LEFT, RIGHT, is_in_view, position, texts, visit};
use crate::support::{Browser, Json, Peer, Process, Sandbox, wait_until};

const UP: &str = "\u{e013}";
const ESCAPE: &str = "\u{e00c}";
const STATE: &str = "document.querySelector('#game').className";
const STATUS: &str = "document.querySelector('#status').textContent";

fn cell(square: impl std::fmt::Display) -> String {
    format!("[data-square={square}]")
}

/// Starts `banqi play`, and returns it with the address that it prints.
fn play(sandbox: &Sandbox, arguments: &str) -> (Process, String) {
    let mut process =
        Process::spawn_with_one_output(&mut sandbox.command(&format!("play {arguments}")));
    let line = process.hear("Play at ");
    (process, line.trim_start_matches("Play at ").into())
}

fn plies(browser: &Browser) -> Value {
    browser.evaluate(&texts("#moves li"))
}

/// Waits for the person's turn, and returns the position. It is `None` once the game is over.
fn next_turn(browser: &Browser) -> Option<Position> {
    browser.wait_for(&format!("{STATE} !== ''"), true);
    let played =
        |position: Position, ply: &Value| position.play(ply.text().parse().unwrap()).unwrap();
    (browser.evaluate(STATE) == "own-turn")
        .then(|| plies(browser).items().iter().fold(Position::START, played))
}

/// Plays to the end. The person captures if it can, and otherwise flips and moves by turns.
fn play_out(browser: &Browser, mut make: impl FnMut(Action)) {
    for turn in 0.. {
        let Some(position) = next_turn(browser) else {
            return;
        };
        let legal = position.legal_actions();
        let is_wanted = |action: &&Action| matches!(action, Action::Flip(_)) == (turn % 3 != 0);
        let captures = position.legal_captures();
        let action = *captures
            .first()
            .or(legal.iter().find(is_wanted))
            .unwrap_or(&legal[0]);

        let before = plies(browser).items().len();
        make(action);
        wait_until("the ply is shown", || plies(browser).items().len() > before);
        assert!(
            plies(browser)[before]
                .text()
                .starts_with(&action.to_string())
        );
    }
}

/// Checks the page's end against the only record.
fn assert_shows_the_record(browser: &Browser, sandbox: &Sandbox) {
    assert_eq!(browser.evaluate(BOARD), position(sandbox, "--id 1"));
    assert_eq!(sandbox.run("verify --json").json()["ended_on_board"], 1);
    let outcome = match sandbox.games()[0]["result"].text() {
        "1-0" => "You won: ",
        "0-1" => "You lost: ",
        _ => "A draw: ",
    };
    assert!(browser.evaluate(STATUS).text().starts_with(outcome));
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_game_with_the_mouse_and_then_its_commentary() {
    let sandbox = Sandbox::new();
    let (_server, link) = play(&sandbox, "--http 0 --no-progress 10");
    let browser = Browser::chromium();
    browser.open(&link);

    let mut moves = 0;
    play_out(&browser, |action| match action {
        Action::Flip(square) => browser.click(&cell(square)),
        Action::Move(from, to) => {
            moves += 1;
            if moves % 2 == 0 {
                return browser.drag("mouse", &cell(from), &cell(to));
            }
            browser.click(&cell(from));
            browser.click(&format!(".target{}", cell(to)));
        }
    });
    assert_shows_the_record(&browser, &sandbox);

    browser.click("#commentary");
    browser.wait_for(
        "document.querySelector('#replay[data-refresh], #replay .sides') !== null",
        true,
    );
    browser.back();
    browser.click("#rematch");
    browser.wait_for(
        "document.querySelector('.board + .seat').dataset.seat",
        "second",
    );
    next_turn(&browser);
    assert_eq!(plies(&browser).items().len(), 1);
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_game_by_keyboard() {
    let sandbox = Sandbox::new();
    let (_server, link) = play(&sandbox, "--http 0 --no-progress 10");
    let browser = Browser::chromium();
    browser.open(&link);

    play_out(&browser, |action| match action {
        Action::Flip(square) => browser.press(&format!("{square}{ENTER}")),
        Action::Move(from, to) => {
            let steps = |key: &str, from: u8, to: u8| key.repeat(to.saturating_sub(from).into());
            let arrows = [
                steps(RIGHT, from.file(), to.file()),
                steps(LEFT, to.file(), from.file()),
                steps(UP, from.rank(), to.rank()),
                steps(DOWN, to.rank(), from.rank()),
            ];
            browser.press(&format!("{from}{ENTER}{ESCAPE}{ENTER}{} ", arrows.concat()));
        }
    });
    assert_shows_the_record(&browser, &sandbox);
}

#[test]
#[ignore = "needs Chromium"]
fn a_reload_a_restart_and_a_second_window_lose_nothing() {
    let sandbox = Sandbox::new();
    let (mut server, link) = play(&sandbox, "bot:random --http 0");
    let browser = Browser::chromium();
    let first_window = browser.new_window();
    browser.open(&link);
    let flip_one = || {
        next_turn(&browser);
        let before = plies(&browser).items().len();
        browser.click(".flippable");
        browser.wait_for("document.querySelectorAll('#moves li').length", before + 2);
        next_turn(&browser)
    };

    let before = flip_one();
    browser.reload();
    assert_eq!(next_turn(&browser), before);

    let before = flip_one();
    server.kill();
    browser.wait_for("document.querySelector('#offline').hidden", false);
    let address = link.split('/').nth(2).unwrap();
    let (_server, same_link) = play(&sandbox, &format!("bot:random --http {address}"));
    assert_eq!(same_link, link);
    assert_eq!(next_turn(&browser), before);

    let before = flip_one();
    browser.new_window();
    browser.open(&link);
    assert_eq!(next_turn(&browser), before);
    browser.switch_to(&first_window);
    browser.wait_for("document.querySelector('#return').hidden", false);
    browser.click("#return");

    flip_one();
    browser.click("#resign");
    browser.click("#resign-really");
    browser.wait_for(STATUS, "You lost: resignation.");
    browser.reload();
    browser.wait_for(STATUS, "You lost: resignation.");
    assert_eq!(json!(sandbox.games()).each("plies"), [plies(&browser)]);
    assert_eq!(plies(&browser).items().len(), 8);
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_plays_in_a_tournament() {
    let sandbox = Sandbox::with_tournament(
        "name = 'Cup'\nrules.no_progress = 10\nplayer = [{name = 'Ann', human = true}, {name = 'greedy', bot = 'greedy'}]",
    );
    let mut server = sandbox.serve();
    let line = server.process.hear("Ann plays at ");
    let browser = Browser::chromium();
    browser.open(line.split_once(" at ").unwrap().1);
    browser.wait_for(STATUS, "Your game against greedy is ready.");
    browser.click("#start");

    next_turn(&browser);
    server.admin(&sandbox, "pause").ok();
    browser.wait_for("document.querySelector('#paused').hidden", false);
    server.admin(&sandbox, "resume").ok();
    browser.wait_for("document.querySelector('#paused').hidden", true);
    play_out(&browser, |action| {
        action
            .to_string()
            .split('-')
            .for_each(|square| browser.click(&cell(square)));
    });

    browser.wait_for(&format!("{STATUS}.endsWith('greedy is ready.')"), true);
    assert_shows_the_record(&browser, &sandbox);
    browser.click("#start");
    next_turn(&browser);
    browser.click("#resign");
    browser.click("#resign-really");
    browser.wait_for(STATUS, "You lost: resignation. The tournament is over.");
    assert!(server.table().contains("Ann "));
}

#[test]
#[ignore = "needs Chromium, and axe-core from npm"]
fn on_a_phone_all_is_in_view_and_a_finger_moves_a_piece() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("play bot:random --http 0 --position");
    let mut server = Process::spawn_with_one_output(command.arg("3k/4/4/4/4/1p2/1G2/XXXX r KCcp"));
    let browser = Browser::chromium_with("zh-TW", &json!({}));
    browser.resize(375, 667);
    browser.open(server.hear("Play at ").trim_start_matches("Play at "));
    browser.wait_for(STATUS, "輪到你。你執紅。");

    for part in [
        "#status",
        "#game .table",
        "#pool > :last-child .left",
        "#quiet",
    ] {
        assert_eq!(browser.evaluate(&is_in_view(part)), true, "{part}");
    }
    assert_eq!(
        browser.evaluate("document.querySelector('[data-square=b2]').ariaLabel"),
        "b2, 紅仕"
    );
    check(&browser);
    browser.drag("touch", &cell("b2"), &cell("b3"));
    browser.wait_for_text("#moves li", "b2-b3");
}

#[test]
#[ignore = "needs Chromium, and axe-core from npm"]
fn a_visitor_chooses_an_opponent_and_finds_the_game_again_after_a_restart() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve_many("--play");
    let browser = Browser::chromium();
    visit(&browser, &server, "/");
    browser.click("nav a[href$=play]");
    check(&browser);
    browser.click("a[href$='name=greedy']");
    next_turn(&browser);
    browser.click(&cell("a1"));
    browser.wait_for("document.querySelectorAll('#moves li').length", 2);
    let before = next_turn(&browser);

    visit(&browser, &server, "/games");
    sandbox.serve_again(&mut server, "--play");
    browser.new_window();
    visit(&browser, &server, "/play?name=greedy");
    assert_eq!(next_turn(&browser), before);
    assert_eq!(json!(sandbox.games()).each("second"), ["greedy"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium and nginx"]
fn a_visitor_plays_behind_the_proxy_that_the_docs_describe() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve_many("--play");
    let (_, block) = include_str!("../../docs/web.md")
        .split_once("location /banqi/ {")
        .unwrap();
    let (settings, _) = block.split_once('}').unwrap();
    let nginx = crate::support::Nginx::start_with(
        "/banqi/",
        &settings.replace("127.0.0.1:7780", &server.http),
    );

    let browser = Browser::chromium();
    browser.open(&format!("http://{}/banqi/play?name=greedy", nginx.address));
    assert_eq!(next_turn(&browser), Some(Position::START));
}

#[test]
#[ignore = "needs Chromium, and axe-core from npm"]
fn a_ladders_page_makes_a_token_and_follows_the_ranking() {
    let sandbox = Sandbox::with_tournament(
        "name = 'L'\nformat = 'ladder'\nregistration = 'open'\nplayer = [{name = 'greedy', bot = 'greedy', rating = 1000}]",
    );
    let server = sandbox.serve();
    let browser = Browser::chromium();
    visit(&browser, &server, "/tournaments/1");
    let token = browser.evaluate(&texts(".new-token"))[0].take();
    assert_eq!(token.text().len(), 40);
    browser.type_into("#search input", "PO");

    let hello = json!({"name": "Poyo", "token": token, "stop_after": 3});
    Peer::login_with(&server.address, &hello).resign_the_rest();
    browser.wait_for_text("[data-key=Poyo] .games", "3");
    assert_eq!(browser.evaluate(&texts(".new-token"))[0], token);
    check(&browser);

    browser.press(ENTER);
    browser.wait_for(&texts("#standings .name a"), json!(["Poyo"]));
    browser.click("#standings .name a");
    browser.wait_for_text("#rank", "Rank 2");
    check(&browser);
    browser.assert_clean_console();
}
