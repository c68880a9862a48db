//! The analysis in words and plots.

#![allow(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]

mod axis;
mod figures;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::language::Language;
use crate::openings::{Branch, Headline, OpeningTree, PowerLaw, Statistics};

pub const STYLE: &str = include_str!("plots.css");
const PAGE_STYLE: &str = "\
    body{font:16px/1.5 system-ui,sans-serif;margin:2rem auto;padding:0 1rem;max-width:76rem;\
    color:#1c1c1c;background:#fff}\
    table{border-collapse:collapse}\
    th,td{padding:.25rem .8rem;text-align:right;border-bottom:1px solid #ddd}\
    th:first-child,td:first-child{text-align:left;padding-left:0}";
const LEVEL_HEIGHT: f64 = 44.0;
const TREE_WIDTH: f64 = 1160.0;

#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub statistics: &'a Statistics,
    /// The statistics of equally many games of random play.
    pub random: Option<&'a Statistics>,
    pub language: Language,
}

impl Report<'_> {
    /// The main figures under a row of headings.
    pub fn summary(&self) -> Vec<Vec<String>> {
        type Pick = fn(&Headline) -> Option<f64>;
        let t = |english, chinese| self.language.pick(english, chinese);
        let figures: [(&str, Pick); 8] = [
            (
                t("alpha, by least squares", "α（最小平方法）"),
                |all| all.alpha_pooled_ols_shared,
            ),
            (t("alpha, by likelihood", "α（最大概似法）"), |all| {
                all.alpha_mle
            }),
            (
                t("beta, by least squares", "β（最小平方法）"),
                |all| all.beta_ols,
            ),
            (t("gamma, of out-degrees", "γ（分支數）"), |all| {
                all.gamma_ols
            }),
            (
                t("Critical depth, fitted", "臨界深度（擬合）"),
                |all| all.d_cr_measured,
            ),
            (
                t("mu, how fast games scatter", "μ（棋局分散的速度）"),
                |all| all.q_mu,
            ),
            (
                t(
                    "Distance of q(r) from chess's law",
                    "q(r) 與西洋棋規律的距離",
                ),
                |all| all.q_arcsine_ks,
            ),
            (
                t("Mean ply of uniqueness", "變得獨一無二的平均手數"),
                |all| all.uniqueness_mean,
            ),
        ];

        let mut headings = vec![String::new(), t("These games", "這些棋局").into()];
        let mut columns = vec![self.statistics.headline()];
        if let Some(random) = self.random {
            headings.push(t("Random play", "隨機下棋").into());
            columns.push(random.headline());
        }

        let mut rows = vec![headings];
        for (name, pick) in figures {
            let cell = |column| {
                pick(column).map_or(t("no fit", "無法擬合").into(), |figure| {
                    format!("{figure:.2}")
                })
            };
            let mut row = vec![name.to_owned()];
            row.extend(columns.iter().map(cell));
            rows.push(row);
        }
        rows
    }

    /// What the figures rest on.
    pub fn remarks(&self) -> Vec<String> {
        let Statistics {
            vertices_pruned,
            pooled_mle,
            bootstrap,
            uniqueness,
            branching,
            ..
        } = self.statistics;
        let language = self.language;
        let edges = branching.q_edges;
        let unresolved = uniqueness.unresolved;
        let mut remarks = vec![language.pick(
            format!(
                "Vertices of the pruned tree: {vertices_pruned}. Edges on which q(r) rests: \
                 {edges}. Games that never become unique: {unresolved}."
            ),
            format!(
                "修剪後的開局樹有 {vertices_pruned} 個節點；q(r) 根據 {edges} 條邊；\
                 有 {unresolved} 局始終與其他棋局相同。"
            ),
        )];

        remarks.push(match *pooled_mle {
            None => language.pick(
                "The games are too few, or too alike, to carry a power law.".into(),
                "棋局太少或太相似，無法擬合冪律。".into(),
            ),
            Some(PowerLaw { tail, xmin, .. }) => {
                let caution = language.pick(", too few to trust", "，數量太少，不足採信");
                let caution = if tail < 50 { caution } else { "" };
                language.pick(
                    format!("The likelihood fit is to the {tail} vertices of weight {xmin} or more{caution}."),
                    format!("最大概似擬合用的是至少有 {xmin} 局的 {tail} 個節點{caution}。"),
                )
            }
        });

        // Only the command line runs a bootstrap, and it speaks English.
        if let Some(test) = bootstrap {
            let verdict = if test.p < 0.1 {
                "rejects"
            } else {
                "does not reject"
            };
            remarks.push(format!(
                "The bootstrap {verdict} the power law: p = {:.3} in {} samples. It is a guide, \
                 since weights are not independent.",
                test.p, test.samples
            ));
        }
        if self.random.is_some() {
            remarks.push(language.pick(
                "An alpha near 2 is no sign of skill; mu tells more (human chess has 0.73).".into(),
                "α 接近 2 並不代表棋力；μ 更有意義（人類的西洋棋為 0.73）。".into(),
            ));
        }
        remarks
    }

    /// Every plot with its caption, for a page that has [`STYLE`].
    pub fn plots(&self) -> Markup {
        html! {
            div .figures {
                @for figure in figures::all(self.statistics, self.random, self.language) {
                    figure {
                        h2 { (figure.title) }
                        @if let Some(plot) = figure.plot.draw(figure.title) {
                            (plot)
                        } @else {
                            p .empty { (self.language.pick("The games are too few to show this.", "棋局太少，無法繪製此圖。")) }
                        }
                        figcaption { (figure.caption) }
                    }
                }
            }
        }
    }

    /// The [summary](Self::summary) as a table.
    pub fn summary_table(&self) -> Markup {
        let summary = self.summary();
        html! {
            table {
                tr { td {} @for cell in &summary[0][1..] { th { (cell) } } }
                @for row in &summary[1..] {
                    tr { td .text { (row[0]) } @for cell in &row[1..] { td { (cell) } } }
                }
            }
        }
    }

    /// One page that needs nothing else. `subject` is such as "2,151 games of dark chess, by
    /// decisions".
    pub fn page(&self, subject: &str, tree: &OpeningTree) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "The opening tree of " (subject) }
                    style { (PreEscaped(PAGE_STYLE)) (PreEscaped(STYLE)) }
                }
                body {
                    h1 { "The opening tree" }
                    p { (subject) "." }
                    (self.summary_table())
                    p { (self.remarks().join(" ")) }
                    (top_levels(tree))
                    (self.plots())
                    p { small {
                        "The methods are those of Blasius and Tönjes, “Zipf’s law in the \
                         popularity distribution of chess openings”, and of Xu, Li and Zhou, \
                         “Weiqi games as a tree”. Made by banqi analyze."
                    } }
                }
            }
        };
        page.into_string()
    }
}

fn top_levels(tree: &OpeningTree) -> Markup {
    let scale = TREE_WIDTH / f64::from(tree.tally.games.max(1));
    let height = LEVEL_HEIGHT * levels(&tree.branches, scale) as f64;
    html! {
        @if height > 0.0 {
            figure {
                h2 { "The top of the tree" }
                svg .plot viewBox={ "0 0 " (TREE_WIDTH) " " (height) }
                    role="img" aria-label="The top of the tree" {
                    (boxes(&tree.branches, (0.0, 0.0), scale))
                }
                figcaption {
                    "Each row is a ply, and each box a move under the line that it continues. \
                     Its width is its share of the games. Its foot shows the first player’s \
                     wins, draws and losses, from the left."
                }
            }
        }
    }
}

/// The branches that are wide enough to draw, each with its width in pixels.
fn visible(branches: &[Branch], scale: f64) -> impl Iterator<Item = (&Branch, f64)> {
    branches
        .iter()
        .map(move |branch| (branch, f64::from(branch.tally.games) * scale))
        .take_while(|&(_, width)| width >= 2.0)
}

fn levels(branches: &[Branch], scale: f64) -> usize {
    visible(branches, scale)
        .map(|(branch, _)| 1 + levels(&branch.children, scale))
        .max()
        .unwrap_or(0)
}

fn boxes(branches: &[Branch], (start, y): (f64, f64), scale: f64) -> Markup {
    let mut placed = Vec::new();
    let mut x = start;
    for (branch, width) in visible(branches, scale) {
        placed.push((branch, x, width));
        x += width;
    }

    let short = |pixels: f64| format!("{pixels:.1}");
    html! {
        @for (branch, x, width) in placed {
            @let tally = branch.tally;
            g {
                title {
                    (branch.name) ": " (tally.games) " games, "
                    (tally.wins) "-" (tally.draws) "-" (tally.losses)
                }
                rect .vertex x=(short(x)) y=(y) width=(short(width - 1.0))
                    height=(LEVEL_HEIGHT - 4.0) {}
                // The bars are drawn over each other, the longest first.
                @let not_lost = tally.wins + tally.draws;
                @let bars = [("c1", not_lost + tally.losses), ("c6", not_lost), ("c0", tally.wins)];
                @for (class, games) in bars {
                    rect class={ "marks " (class) } x=(short(x)) y=(y + LEVEL_HEIGHT - 10.0)
                        height="6"
                        width=(short((width - 1.0) * f64::from(games) / f64::from(tally.games))) {}
                }
                @if width > 8.0 * branch.name.len() as f64 + 4.0 {
                    text x=(short(x + width / 2.0)) y=(y + 22.0) text-anchor="middle" {
                        (branch.name)
                    }
                }
            }
            (boxes(&branch.children, (x, y + LEVEL_HEIGHT), scale))
        }
    }
}
