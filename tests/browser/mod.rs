//! The pages, in real browsers. What they show is compared with what the command line prints.

/// Makes a test for each browser of each function, which takes the [`Browser`].
macro_rules! in_both_browsers {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use crate::support::Browser;

            #[test]
            #[ignore = "needs Chromium"]
            fn in_chromium() {
                super::$name(&Browser::chromium());
            }

            #[test]
            #[ignore = "needs Firefox"]
            fn in_firefox() {
                super::$name(&Browser::firefox());
            }
        }
    )*};
}

mod accessibility;
mod explorer;
mod playing;
mod published;
mod replay;
mod screens;
mod surroundings;
mod table;
mod tournament;
mod view;

use serde_json::json;

use crate::support::{Browser, Json, Sandbox, Server};

/// An expression for the letters on the page's first board.
const BOARD: &str = "[...document.querySelectorAll('.table .cell .piece')].slice(0, 32).map((piece) => piece.dataset.piece).join('')";
/// The codes of some keys in `WebDriver`.
const ENTER: &str = "\u{e007}";
const HOME: &str = "\u{e011}";
const LEFT: &str = "\u{e012}";
const RIGHT: &str = "\u{e014}";
const DOWN: &str = "\u{e015}";

fn visit(browser: &Browser, server: &Server, path: &str) {
    browser.open(&format!("http://{}{path}", server.http));
}

/// An expression for the text of each element that matches.
fn texts(selector: &str) -> String {
    let selector = json!(selector);
    format!("[...document.querySelectorAll({selector})].map((element) => element.textContent)")
}

/// An expression for whether all of the first element that matches can be seen without scrolling.
fn is_in_view(selector: &str) -> String {
    let selector = json!(selector);
    format!(
        "(({{top, bottom, left, right, height}}) => height > 0 && top > -1 && left > -1
            && bottom < innerHeight + 1 && right < innerWidth + 1)
         (document.querySelector({selector}).getBoundingClientRect())"
    )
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

fn with_games(text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games", text);
    sandbox.run("import games").ok();
    sandbox
}

fn with_the_olympiad() -> Sandbox {
    with_games(include_str!("../../examples/olympiad-2022.txt"))
}
