//! The opening explorer, compared at each kind of step with `banqi analyze`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{BOARD, DOWN, ENTER, LEFT, RIGHT, cells, position, texts, visit, with_games};
use crate::support::{Browser, Json, Process, Sandbox, shared_data};

in_both_browsers!(each_kind_of_step_shows_what_analyze_counts);

/// The first three games are mirror images of each other for two plies.
const GAMES: &str = r#"[First "p"] b2(K) b3(g) b2-b3 a1(p) 1-0
[First "p"] c7(k) c6(G) c7-c6 d1(p) 0-1
[First "q"] c2(K) c3(g) a8(P) 1/2-1/2
[First "q"] b2(K) b3(p) 0-1
[First "q"] b2(P) a1(p) 1-0
[First "q"] a1(C) a2(c) 1-0
[First "q"] a1(C) *
"#;

/// The games, the score, its range and the W-D-L of each row, by the row's name.
const ROWS: &str =
    "Object.fromEntries([...document.querySelectorAll('#this-line, .choice')].map((row) =>
    [row.dataset.key ?? '', [...row.cells].slice(1, 5).map((cell) => cell.textContent)]))";

fn analyze(sandbox: &Sandbox, arguments: &str, line: &str) -> Value {
    let mut command = sandbox.command(&format!("analyze --json {arguments}"));
    Process::spawn(command.args(["--line", line])).wait().json()
}

fn row_of(node: &Value) -> Value {
    let percent = |share: &Value| format!("{:.1}", 100.0 * share.as_f64().unwrap());
    let [low, high] = [0, 1].map(|end| percent(&node["score_interval"][end]));
    json!([
        node["games"].to_string(),
        percent(&node["score"]) + "%",
        format!("{low}–{high}"),
        format!("{}-{}-{}", node["wins"], node["draws"], node["losses"]),
    ])
}

/// The rows of a node: its own, and one for each of the continuations that `is_listed`.
fn rows_of(own: &Value, parent: &Value, is_listed: impl Fn(&str) -> bool) -> Value {
    let mut rows = BTreeMap::from([("", row_of(own))]);
    for branch in parent["tree"].items() {
        if is_listed(branch["move"].text()) {
            rows.insert(branch["move"].text(), row_of(branch));
        }
    }
    json!(rows)
}

fn each_kind_of_step_shows_what_analyze_counts(browser: &Browser) {
    let sandbox = with_games(GAMES);
    let server = sandbox.serve_many("");
    let decisions = |line| analyze(&sandbox, "--view decisions", line);
    let outcomes = |line| analyze(&sandbox, "--view outcomes", line);
    let all = |node: Value| rows_of(&node, &node, |_| true);

    // Before the first flip has shown its piece, both views have the same games.
    visit(browser, &server, "/explorer");
    browser.wait_for(ROWS, all(decisions("")));
    browser.click("[data-square='b2'] a");
    browser.wait_for(
        ROWS,
        rows_of(&decisions("b2"), &outcomes(""), |name| {
            name.starts_with("b2")
        }),
    );
    browser.wait_for(
        &format!("{}.sort()", texts("#examples a")),
        ["1", "2", "3", "4", "5"],
    );

    // The focus is on the first row after each step, so each further step is one key.
    browser.press(ENTER);
    browser.wait_for_text("#line strong", "b2(K)");
    browser.press(RIGHT);
    browser.wait_for(
        ROWS,
        rows_of(&outcomes("b2(K)"), &outcomes("b2(K)"), |_| true),
    );
    browser.press(DOWN);
    browser.press(RIGHT);
    browser.wait_for(ROWS, all(outcomes("b2(K) b3(p)")));
    browser.press(LEFT);
    browser.wait_for_text("#line strong", "b2(K)");
    browser.back();
    browser.wait_for_text("#line strong", "b3(p)");

    visit(browser, &server, "/explorer?line=c7(k)+c6(G)");
    browser.click("tr[data-key='b2-b3'] a");
    browser.wait_for(
        &format!("{ROWS}['']"),
        row_of(&outcomes("b2(K) b3(g) b2-b3")),
    );
    let drawn = cells("XXXX/XXXX/XXXX/XXXX/XXXX/XKXX/X1XX/XXXX");
    browser.wait_for(BOARD, drawn.clone());

    // Game 2 was played in the opposite corner, and with the other colours.
    browser.click("#examples a[href*='games/2']");
    browser.wait_for_text("#ply", "3 / 4");
    browser.wait_for(BOARD, drawn);
    browser.click("#turned a");
    browser.wait_for(BOARD, position(&sandbox, "--id 2 --ply 3"));

    // A filter and another view keep the line.
    visit(browser, &server, "/explorer?line=b2(K)&flip=b3");
    browser.type_into("input[name=player]", "q");
    browser.click("option[value=decisions]");
    browser.click("#filters button");
    browser.wait_for(ROWS, all(analyze(&sandbox, "--player q", "b2 b3")));
    browser.click("#plots");
    let subject = ["2 games", "decisions only", "b2 b3", "q"];
    browser.wait_for(&texts("#subject strong"), subject);
    browser.back();
    browser.back();
    browser.wait_for_text("#line strong", "b3(?)");
    browser.wait_for("document.querySelector('[name=view]').value", "outcomes");

    visit(browser, &server, "/explorer?view=habits");
    browser.click("tr[data-key='flip'] a");
    browser.wait_for(ROWS, all(analyze(&sandbox, "--view habits", "flip")));
    browser.assert_clean_console();
}

#[test]
#[ignore = "needs Chromium and ../shared"]
fn the_platforms_corner_flip_has_its_own_games_and_a_caution() {
    let sandbox = with_games(shared_data("platform/games.tsv.xz"));
    let server = sandbox.serve_many("");
    let browser = Browser::chromium();
    visit(&browser, &server, "/explorer");

    // The explorer mirrors each game's first flip into one corner.
    let of_engine = sandbox
        .run("games --json --player engine-12 --seat first")
        .json();
    let in_corner =
        |game: &&Value| ["a1", "a8", "d1", "d8"].contains(&&game["plies"][0].text()[..2]);
    let own_games = of_engine.items().iter().filter(in_corner).count();
    let caution = format!("⚠ engine-12 moved first in {own_games} of these");
    browser.wait_for_text("tr[data-key='a1'] + .caution", &caution);

    browser.click("tr[data-key='a1'] a");
    browser.wait_for(&format!("{ROWS}[''][0]"), "415");
    let examples = browser.evaluate(&texts("#examples a"));
    let examples: Vec<_> = examples.items().iter().map(Json::text).collect();
    let games = sandbox
        .run(&format!("games --json --id {}", examples.join(",")))
        .json();
    assert_eq!(games.items().iter().filter(in_corner).count(), 8);
}
