//! The opening explorer, and its plots.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use banqi_analysis::Tally;
use banqi_analysis::openings::{Branch, Growth, View};
use banqi_analysis::report::Report;
use banqi_rules::{Action, Piece, Ply, Position, Square};
use maud::{Markup, html};

use super::Frame;
use super::board::{self, Cells};
use super::lists::{filter_fields, tally_cells, tally_headings};
use crate::explorer::{Explorer, Place};
use crate::filter::Filter;

pub(crate) struct Step<'a> {
    pub(crate) filter: &'a Filter,
    pub(crate) place: &'a Place,
    pub(crate) view: View,
    pub(crate) line: &'a [String],
}

/// A row of continuations.
struct Choice {
    name: String,
    link: String,
    tally: Tally,
    /// For the outcome of a flip: the piece, and the chance that the pool gives it.
    odds: Option<(Piece, f64)>,
}

impl Step<'_> {
    fn link(&self, path: &str, line: &[String], flip: &str) -> String {
        let own = [
            ("view", self.place.view.as_str()),
            ("line", &line.join(" ")),
            ("flip", flip),
        ];
        let own = serde_urlencoded::to_string(
            own.iter()
                .filter(|(_, value)| !value.is_empty())
                .collect::<Vec<_>>(),
        );
        format!("{path}?{}&{}", own.unwrap_or_default(), self.filter.query())
            .trim_end_matches('&')
            .into()
    }

    fn after(&self, name: &str) -> String {
        self.link("/explorer", &[self.line, &[name.into()]].concat(), "")
    }

    /// With whole plies, a flip is first a choice of square, and then its outcomes.
    fn choices(&self, branches: &[Branch]) -> Vec<Choice> {
        let position = self.line.iter().try_fold(Position::START, |position, ply| {
            position.play(ply.parse().ok()?).ok()
        });
        let (mut choices, mut flips) = (Vec::new(), BTreeMap::<Square, Vec<Tally>>::new());
        for Branch { name, tally, .. } in branches {
            let mut choose = |odds| {
                choices.push(Choice {
                    name: name.clone(),
                    link: self.after(name),
                    tally: *tally,
                    odds,
                })
            };
            match (name.parse(), &position) {
                (Ok(Ply::Flip(square, piece)), Some(position))
                    if square.to_string() == self.place.flip =>
                {
                    // Colours go by seat, so the first flip stands for both.
                    let images = if self.line.is_empty() { 2.0 } else { 1.0 };
                    let face_down = u8::try_from(position.pool().len()).map_or(1.0, f64::from);
                    choose(Some((
                        piece,
                        images * f64::from(position.pool().count(piece)) / face_down,
                    )));
                }
                _ if !self.place.flip.is_empty() => {}
                (Ok(Ply::Flip(square, _)), _) => flips.entry(square).or_default().push(*tally),
                _ => choose(None),
            }
        }
        choices.extend(flips.into_iter().map(|(square, tallies)| {
            let name = square.to_string();
            Choice {
                link: self.link("/explorer", self.line, &name),
                name,
                tally: tallies.into_iter().sum(),
                odds: None,
            }
        }));
        choices.sort_by_key(|choice| Reverse(choice.tally.games));
        choices
    }

    fn board(&self) -> (Cells, Vec<Square>) {
        let (mut cells, mut marked) = (['X'; 32], Vec::new());
        for word in self.line.iter().chain([&self.place.flip]) {
            let shown = if let Ok(Ply::Flip(_, piece)) = word.parse() {
                piece.letter()
            } else {
                '?'
            };
            match word.parse().map(Ply::action).or_else(|_| word.parse()) {
                Ok(Action::Flip(square)) => (cells[square.index()], marked) = (shown, vec![square]),
                Ok(Action::Move(from, to)) => {
                    cells[to.index()] = std::mem::replace(&mut cells[from.index()], '-');
                    marked = vec![from, to];
                }
                Err(_) => {}
            }
        }
        (cells, marked)
    }
}

pub(crate) fn explorer(frame: &Frame, step: &Step, explorer: &Explorer) -> Markup {
    let title = frame.t("Opening explorer", "開局瀏覽");
    let (tree, examples) = explorer.index.step(step.line);
    let (choices, (cells, marked)) = (step.choices(&tree.branches), step.board());
    let total: u32 = choices.iter().map(|choice| choice.tally.games).sum();
    let on_board = |square: Square| {
        let choice = choices
            .iter()
            .find(|choice| choice.name == square.to_string())?;
        Some((choice.link.clone(), choice.tally.games))
    };
    let views = [
        (
            View::Outcomes,
            "outcomes",
            frame.t("with what flips show", "含翻出的棋子"),
        ),
        (
            View::Decisions,
            "decisions",
            frame.t("decisions only", "只看著法"),
        ),
        (View::Habits, "habits", frame.t("kinds of ply", "著法類型")),
    ];
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let content = html! {
        h1 { (title) }
        form .filters {
            (filter_fields(frame, step.filter))
            label { (frame.t("View", "檢視方式")) select name="view" { @for (view, value, text) in views { option value=(value) selected[view == step.view] { (text) } } } }
            button { (frame.t("Show", "篩選")) }
        }
        p #line .facts {
            a href=(step.link("/explorer", &[], "")) { (frame.t("Start", "起始")) }
            @for (before, name) in step.line.iter().enumerate() { a href=(step.link("/explorer", &step.line[..=before], "")) { (name) } }
            @if !step.place.flip.is_empty() { span { (step.place.flip) "(?)" } }
        }
        div #explorer {
            @if step.view != View::Habits { div .table { (board::draw(&cells, &marked, &on_board)) } }
            div .panel {
                div .scroll { table #choices {
                    tr {
                        th .text { (frame.t("Next", "下一手")) } (tally_headings(frame)) th { (frame.t("Share", "比例")) }
                        @if !step.place.flip.is_empty() { th { (frame.t("Expected", "理論機率")) } }
                    }
                    @for Choice { name, link, tally, odds } in &choices {
                        tr {
                            td .text { a href=(link) { @if let Some((piece, _)) = odds { (board::piece(piece.letter())) " " } (name) } }
                            (tally_cells(*tally))
                            td { (percent(f64::from(tally.games) / f64::from(total))) }
                            @if let Some((_, chance)) = odds { td { (percent(*chance)) } }
                        }
                    }
                    tr { th .text { (frame.t("This line", "此開局")) } (tally_cells(tree.tally)) td {} }
                } }
                p .facts {
                    span { (frame.t("Example games:", "範例棋局：")) }
                    @for id in examples.map(|game| explorer.ids[game]) { a href={ (frame.game_link(id)) "#" (step.line.len()) } { (id) } }
                }
                p { small { (frame.t(
                    "Results are the first player’s. Each game is mirrored so that its first flip lies in a1 to b4, and the first player is shown as red.",
                    "勝負以先手計。每局都經過鏡射，使第一手落在 a1 至 b4，並以紅方表示先手。",
                )) } }
                p { a href=(Step { place: &Place { view: "decisions".into(), ..Place::default() }, ..*step }.link("/explorer/plots", &[], "")) { (frame.t("Statistics and plots →", "統計與圖表 →")) } }
            }
        }
    };
    frame.page(title, &content)
}

pub(crate) fn plots(frame: &Frame, explorer: &Explorer) -> Markup {
    let (title, [statistics, random]) = (
        frame.t("Opening statistics", "開局統計"),
        explorer.statistics(),
    );
    let tree = explorer.index.corpus().tree(&[], 0, Growth::Pruned);
    let report = Report {
        subject: "",
        statistics,
        random: Some(random),
        tree: &tree,
    };
    let summary = report.summary();
    let content = html! {
        h1 { (title) }
        p { (statistics.games) (frame.t(" games", " 局。以下圖表沿用論文的英文術語。")) }
        div lang="en" {
            div .scroll { table {
                tr { @for cell in &summary[0] { th { (cell) } } }
                @for row in &summary[1..] { tr { td .text { (row[0]) } @for cell in &row[1..] { td { (cell) } } } }
            } }
            p { (report.remarks().join(" ")) }
            (report.plots())
        }
    };
    frame.page(title, &content)
}
