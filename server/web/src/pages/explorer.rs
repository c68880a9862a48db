//! The opening explorer.

use banqi_analysis::openings::{Opening, Selection, View};
use banqi_rules::{Action, Ply, Square};
use maud::{Markup, html};

use super::board::{self, SquareLink};
use super::explorer_table::{self, Choice};
use super::frame::Frame;
use super::problem::{Problem, impossible_line};
use super::{filters, words};
use crate::explorer::{DEPTH, Explorer};
use crate::explorers::{Coverage, MOST_GAMES};
use crate::params::{GameParams, OpeningParams, Place, VIEWS, encode};

/// The place in the tree that a page shows.
pub(super) struct Step<'a> {
    pub(super) games: &'a GameParams,
    pub(super) params: &'a OpeningParams,
    pub(super) place: &'a Place,
}

impl Step<'_> {
    /// Links to a place in the same tree.
    pub(super) fn link_to(&self, frame: &Frame, opening: &Opening) -> String {
        link(frame, "explorer", self.games, &self.params.at(opening))
    }

    /// The line, with a flip whose outcome is still open.
    pub(super) fn line_in_words(&self) -> String {
        let Opening { line, flip } = &self.place.opening;
        let flip = flip.map(|square| format!("{square}(?)"));
        let words: Vec<_> = line.iter().cloned().chain(flip).collect();
        words.join(" ")
    }
}

fn link(frame: &Frame, path: &str, games: &GameParams, opening: &OpeningParams) -> String {
    let parts = [encode(opening), encode(games)];
    let link = format!("{}?{}", frame.link(path), parts.join("&").trim_matches('&'));
    link.trim_end_matches('?').into()
}

pub(super) fn page(frame: &Frame, step: &Step, explorer: &Explorer, coverage: Coverage) -> Markup {
    let Place {
        view,
        opening,
        fault,
    } = step.place;
    let games = explorer.index.select(opening);
    let choices = explorer_table::choices(frame, step, explorer, &games);
    let here = step.params.at(opening);

    let content = html! {
        (form(frame, step.games, &here))
        @if let Some(fault) = fault { (impossible_line(frame, fault)) }
        div #explorer data-refresh[coverage == Coverage::Counting] {
            (breadcrumbs(frame, step))
            @if *view != View::Habits { div .table { (draw_board(opening, &choices)) } }
            div .panel {
                (coverage_note(frame, explorer, coverage))
                @if games.tally().games == 0 {
                    p #unplayed .problem { (frame.t(
                        format!("This line is possible, but none of the {} has it.", words::games(frame, explorer.games())),
                        format!("這個開局是可能的，但這 {} 局都沒有下出來。", explorer.games()),
                    )) }
                } @else {
                    (explorer_table::draw(frame, opening, &choices, games.tally()))
                    @if choices.is_empty() { (end_of_tree(frame, opening)) }
                    (examples(frame, opening, explorer, &games))
                    p { a #plots href=(link(frame, "explorer/plots", step.games, &here)) { (frame.t("Statistics and plots →", "統計與圖表 →")) } }
                    (explorer_table::legend(frame))
                }
            }
        }
    };
    with_title(frame, &content)
}

/// Shows the form, and why there is no tree.
pub(super) fn problem_page(
    frame: &Frame,
    games: &GameParams,
    opening: &OpeningParams,
    problem: &Problem,
) -> Markup {
    // A fault that the form cannot mend would come back each time that it is sent.
    let opening = if opening.place().is_ok() {
        opening
    } else {
        &OpeningParams::default()
    };
    let content = html! {
        (form(frame, games, opening))
        (problem.draw(frame, |games| link(frame, "explorer", games, opening)))
    };
    with_title(frame, &content)
}

fn with_title(frame: &Frame, content: &Markup) -> Markup {
    let title = frame.t("Opening explorer", "開局瀏覽");
    frame.page(title, &html! { h1 { (title) } (content) })
}

fn form(frame: &Frame, games: &GameParams, opening: &OpeningParams) -> Markup {
    let chosen = opening.view().ok();
    let more = html! {
        label {
            (frame.t("View", "檢視方式"))
            select name="view" {
                @for (name, view) in VIEWS {
                    option value=(name) selected[Some(view) == chosen] { (words::view(frame, view)) }
                }
            }
        }
        @for (name, view) in VIEWS {
            @if Some(view) == chosen { input type="hidden" name="from" value=(name); }
        }
        input type="hidden" name="line" value=(opening.line);
        input type="hidden" name="flip" value=(opening.flip);
    };
    filters::form(frame, games, &more)
}

fn breadcrumbs(frame: &Frame, step: &Step) -> Markup {
    let Opening { line, flip } = &step.place.opening;
    let crumb = |plies: usize, text: &str| {
        let opening = Opening {
            line: line[..plies].into(),
            flip: None,
        };
        let is_here = plies == line.len() && flip.is_none();
        html! {
            @if is_here {
                strong { (text) }
            } @else {
                a href=(step.link_to(frame, &opening)) data-step { (text) }
            }
        }
    };
    html! {
        p #line .facts {
            (crumb(0, frame.t("Start", "起始")))
            @for (index, name) in line.iter().enumerate() { (crumb(index + 1, name)) }
            @if let Some(square) = flip { strong { (square) "(?)" } }
        }
    }
}

fn coverage_note(frame: &Frame, explorer: &Explorer, coverage: Coverage) -> Markup {
    let games = explorer.games();
    let text = match coverage {
        Coverage::Counting => frame.t(
            format!("These figures are of {games} games so far. The rest are being counted…"),
            format!("以下數字目前只含 {games} 局，其餘正在統計…"),
        ),
        Coverage::Outdated => frame.t(
            "The games of the last moments are not counted yet.".into(),
            "最近的棋局尚未計入。".into(),
        ),
        Coverage::All if games >= MOST_GAMES => frame.t(
            format!("Only the newest {games} games are counted. `banqi analyze` takes all."),
            format!("只統計最新的 {games} 局。`banqi analyze` 可統計全部。"),
        ),
        Coverage::All => return html! {},
    };
    html! { p #coverage .problem { (text) } }
}

fn end_of_tree(frame: &Frame, opening: &Opening) -> Markup {
    html! {
        p {
            @if opening.line.len() >= DEPTH {
                (frame.t(format!("The tree ends at ply {DEPTH}."), format!("開局樹只到第 {DEPTH} 手。")))
            } @else {
                (frame.t("No game goes on from here.", "沒有棋局從這裡繼續下去。"))
            }
        }
    }
}

fn examples(frame: &Frame, opening: &Opening, explorer: &Explorer, games: &Selection) -> Markup {
    html! {
        p #examples .facts {
            span { (frame.t("Example games:", "範例棋局：")) }
            @for id in explorer.examples(games) {
                a href={ (frame.game_link(id)) "?turned=1#" (opening.plies()) } { (id) }
            }
        }
    }
}

/// Draws the board after the line, in which a flip may not say what it revealed.
fn draw_board(opening: &Opening, choices: &[Choice]) -> Markup {
    let mut cells = [board::FACE_DOWN; 32];
    let mut marked = Vec::new();
    let flip = opening.flip.map(|square| square.to_string());
    for word in opening.line.iter().chain(&flip) {
        let ply: Option<Ply> = word.parse().ok();
        match ply.map(Ply::action).or_else(|| word.parse().ok()) {
            Some(Action::Flip(square)) => {
                cells[square.index()] = match ply {
                    Some(Ply::Flip(_, piece)) => piece.letter(),
                    _ => board::UNKNOWN,
                };
                marked = vec![square];
            }
            Some(Action::Move(from, to)) => {
                cells[to.index()] = std::mem::replace(&mut cells[from.index()], board::EMPTY);
                marked = vec![from, to];
            }
            None => {}
        }
    }

    let link = |square: Square| {
        let name = square.to_string();
        let choice = choices.iter().find(|choice| choice.name == name)?;
        Some(SquareLink {
            href: choice.link.clone(),
            games: choice.tally.games,
        })
    };
    board::draw_with_links(&cells, &marked, link)
}
