//! The opening explorer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use banqi_analysis::Tally;
use banqi_analysis::openings::{Branch, View};
use banqi_rules::{Action, Piece, Ply, Position, Square};
use maud::{Markup, html};

use super::board::{self, SquareLink};
use super::frame::Frame;
use super::game_list::filter_fields;
use super::tally::{self, percent};
use crate::explorer::Explorer;
use crate::params::{GameParams, OpeningParams};

/// The place in the tree that a page shows.
pub(super) struct Step<'a> {
    pub(super) games: &'a GameParams,
    pub(super) opening: &'a OpeningParams,
    pub(super) view: View,
    pub(super) line: Vec<String>,
}

/// A row in the table of continuations.
struct Choice {
    name: String,
    link: String,
    tally: Tally,
    /// Present if the row is an outcome of the chosen flip.
    outcome: Option<FlipOutcome>,
}

#[derive(Clone, Copy)]
struct FlipOutcome {
    piece: Piece,
    /// The chance that the face-down pieces give it.
    chance: f64,
}

impl Step<'_> {
    fn link(&self, path: &str, opening: &OpeningParams) -> String {
        let link = format!("{path}?{}&{}", opening.encode(), self.games.encode());
        link.trim_end_matches('&').into()
    }

    /// Links to another place in the same tree.
    fn link_to(&self, line: &[String], flip: Option<Square>) -> String {
        let opening = OpeningParams {
            view: self.opening.view.clone(),
            line: line.join(" "),
            flip: flip.map(|square| square.to_string()).unwrap_or_default(),
        };
        self.link("/explorer", &opening)
    }

    fn link_to_plots(&self) -> String {
        let opening = OpeningParams {
            view: "decisions".into(),
            ..OpeningParams::default()
        };
        self.link("/explorer/plots", &opening)
    }

    const fn has_chosen_flip(&self) -> bool {
        !self.opening.flip.is_empty()
    }

    /// Lists the continuations, the most played first. In a tree of whole plies, a flip takes two
    /// steps: first its square is chosen, and then one of its outcomes.
    fn choices(&self, branches: &[Branch]) -> Vec<Choice> {
        let mut choices = if self.has_chosen_flip() {
            self.flip_outcomes(branches)
        } else {
            self.moves_and_flips(branches)
        };
        choices.sort_by_key(|choice| Reverse(choice.tally.games));
        choices
    }

    fn moves_and_flips(&self, branches: &[Branch]) -> Vec<Choice> {
        let mut choices = Vec::new();
        let mut flips = BTreeMap::<Square, Vec<Tally>>::new();
        for branch in branches {
            match branch.name.parse() {
                Ok(Ply::Flip(square, _)) => flips.entry(square).or_default().push(branch.tally),
                _ => choices.push(self.follow(branch, None)),
            }
        }

        choices.extend(flips.into_iter().map(|(square, tallies)| Choice {
            name: square.to_string(),
            link: self.link_to(&self.line, Some(square)),
            tally: tallies.into_iter().sum(),
            outcome: None,
        }));
        choices
    }

    fn flip_outcomes(&self, branches: &[Branch]) -> Vec<Choice> {
        let Some(position) = self.position() else {
            return Vec::new();
        };
        let pool = position.pool();
        let face_down = u8::try_from(pool.len()).map_or(1.0, f64::from);
        // The first player is always shown as red, so the first flip stands for both colours.
        let colors = if self.line.is_empty() { 2.0 } else { 1.0 };

        let mut choices = Vec::new();
        for branch in branches {
            if let Ok(Ply::Flip(square, piece)) = branch.name.parse()
                && square.to_string() == self.opening.flip
            {
                let chance = colors * f64::from(pool.count(piece)) / face_down;
                choices.push(self.follow(branch, Some(FlipOutcome { piece, chance })));
            }
        }
        choices
    }

    fn follow(&self, branch: &Branch, outcome: Option<FlipOutcome>) -> Choice {
        let mut line = self.line.clone();
        line.push(branch.name.clone());
        Choice {
            name: branch.name.clone(),
            link: self.link_to(&line, None),
            tally: branch.tally,
            outcome,
        }
    }

    /// Returns the position after the line, if the line is of whole and legal plies.
    fn position(&self) -> Option<Position> {
        self.line.iter().try_fold(Position::START, |position, ply| {
            position.play(ply.parse().ok()?).ok()
        })
    }

    /// Draws the board after the line, in which a flip may not say what it revealed.
    fn board(&self, choices: &[Choice]) -> Markup {
        let mut cells = [board::FACE_DOWN; 32];
        let mut marked = Vec::new();
        for word in self.line.iter().chain([&self.opening.flip]) {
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
}

pub(super) fn page(frame: &Frame, step: &Step, explorer: &Explorer) -> Markup {
    let (tree, examples) = explorer.index.step(&step.line);
    let choices = step.choices(&tree.branches);

    let title = frame.t("Opening explorer", "開局瀏覽");
    let content = html! {
        h1 { (title) }
        (form(frame, step))
        (breadcrumbs(frame, step))
        div #explorer {
            @if step.view != View::Habits { div .table { (step.board(&choices)) } }
            div .panel {
                (choice_table(frame, step, &choices, tree.tally))
                p .facts {
                    span { (frame.t("Example games:", "範例棋局：")) }
                    @for id in examples.map(|game| explorer.ids[game]) {
                        a href={ (frame.game_link(id)) "#" (step.line.len()) } { (id) }
                    }
                }
                p { small { (frame.t(
                    "Results are the first player’s. Each game is mirrored so that its first flip lies in a1 to b4, and the first player is shown as red.",
                    "勝負以先手計。每局都經過鏡射，使第一手落在 a1 至 b4，並以紅方表示先手。",
                )) } }
                p { a href=(step.link_to_plots()) { (frame.t("Statistics and plots →", "統計與圖表 →")) } }
            }
        }
    };
    frame.page(title, &content)
}

fn form(frame: &Frame, step: &Step) -> Markup {
    let option = |view: View, value: &str, text: &str| {
        html! { option value=(value) selected[view == step.view] { (text) } }
    };
    html! {
        form .filters {
            (filter_fields(frame, step.games))
            label {
                (frame.t("View", "檢視方式"))
                select name="view" {
                    (option(View::Outcomes, "outcomes", frame.t("with what flips show", "含翻出的棋子")))
                    (option(View::Decisions, "decisions", frame.t("decisions only", "只看著法")))
                    (option(View::Habits, "habits", frame.t("kinds of ply", "著法類型")))
                }
            }
            button { (frame.t("Show", "篩選")) }
        }
    }
}

fn breadcrumbs(frame: &Frame, step: &Step) -> Markup {
    html! {
        p #line .facts {
            a href=(step.link_to(&[], None)) { (frame.t("Start", "起始")) }
            @for (index, name) in step.line.iter().enumerate() {
                a href=(step.link_to(&step.line[..=index], None)) { (name) }
            }
            @if step.has_chosen_flip() { span { (step.opening.flip) "(?)" } }
        }
    }
}

fn choice_table(frame: &Frame, step: &Step, choices: &[Choice], whole_line: Tally) -> Markup {
    let total: u32 = choices.iter().map(|choice| choice.tally.games).sum();
    html! {
        div .scroll { table #choices {
            tr {
                th .text { (frame.t("Next", "下一手")) }
                (tally::headings(frame))
                th { (frame.t("Share", "比例")) }
                @if step.has_chosen_flip() { th { (frame.t("Expected", "理論機率")) } }
            }
            @for choice in choices {
                tr {
                    td .text {
                        a href=(choice.link) {
                            @if let Some(outcome) = choice.outcome { (board::piece(outcome.piece.letter())) " " }
                            (choice.name)
                        }
                    }
                    (tally::cells(choice.tally))
                    td { (percent(f64::from(choice.tally.games) / f64::from(total))) }
                    @if let Some(outcome) = choice.outcome { td { (percent(outcome.chance)) } }
                }
            }
            tr { th .text { (frame.t("This line", "此開局")) } (tally::cells(whole_line)) td {} }
        } }
    }
}
