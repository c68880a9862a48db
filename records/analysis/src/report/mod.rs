//! The analysis in words and plots.

#![allow(clippy::cast_precision_loss, reason = "counts stay far below 2^52")]

mod axis;
mod figures;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::openings::{Branch, Headline, OpeningTree, Statistics};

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
    /// Such as "2,151 games of dark chess, by decisions".
    pub subject: &'a str,
    pub statistics: &'a Statistics,
    /// The statistics of equally many games of random play.
    pub random: Option<&'a Statistics>,
    pub tree: &'a OpeningTree,
}

impl Report<'_> {
    /// The main figures under a row of headings.
    pub fn summary(&self) -> Vec<Vec<String>> {
        type Pick = fn(&Headline) -> Option<f64>;
        let figures: [(&str, Pick); 8] = [
            ("alpha, by least squares", |all| all.alpha_pooled_ols_shared),
            ("alpha, by likelihood", |all| all.alpha_mle),
            ("beta, by least squares", |all| all.beta_ols),
            ("gamma, of out-degrees", |all| all.gamma_ols),
            ("Critical depth, fitted", |all| all.d_cr_measured),
            ("mu, how fast games scatter", |all| all.q_mu),
            ("Distance of q(r) from chess's law", |all| all.q_arcsine_ks),
            ("Mean ply of uniqueness", |all| all.uniqueness_mean),
        ];

        let mut headings = vec![String::new(), "These games".into()];
        let mut columns = vec![self.statistics.headline()];
        if let Some(random) = self.random {
            headings.push("Random play".into());
            columns.push(random.headline());
        }

        let mut rows = vec![headings];
        for (name, pick) in figures {
            let cell =
                |column| pick(column).map_or("no fit".into(), |figure| format!("{figure:.2}"));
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
        let mut remarks = vec![format!(
            "Vertices of the pruned tree: {vertices_pruned}. Edges on which q(r) rests: {}. \
             Games that never become unique: {}.",
            branching.q_edges, uniqueness.unresolved
        )];

        remarks.push(match pooled_mle {
            None => "The games are too few, or too alike, to carry a power law.".into(),
            Some(fit) => {
                let caution = if fit.tail < 50 {
                    ", too few to trust"
                } else {
                    ""
                };
                format!(
                    "The likelihood fit is to the {} vertices of weight {} or more{caution}.",
                    fit.tail, fit.xmin
                )
            }
        });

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
            remarks.push(
                "An alpha near 2 is no sign of skill; mu tells more (human chess has 0.73).".into(),
            );
        }
        remarks
    }

    /// Every plot with its caption, for a page that has [`STYLE`].
    pub fn plots(&self) -> Markup {
        html! {
            div .figures {
                @for figure in figures::all(self.statistics, self.random) {
                    figure {
                        h3 { (figure.title) }
                        @if let Some(plot) = figure.plot.draw(figure.title) {
                            (plot)
                        } @else {
                            p .empty { "The games are too few to show this." }
                        }
                        figcaption { (figure.caption) }
                    }
                }
            }
        }
    }

    /// One page that needs nothing else.
    pub fn page(&self) -> String {
        let summary = self.summary();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "The opening tree of " (self.subject) }
                    style { (PreEscaped(PAGE_STYLE)) (PreEscaped(STYLE)) }
                }
                body {
                    h1 { "The opening tree" }
                    p { (self.subject) "." }
                    table {
                        tr { @for cell in &summary[0] { th { (cell) } } }
                        @for row in &summary[1..] { tr { @for cell in row { td { (cell) } } } }
                    }
                    p { (self.remarks().join(" ")) }
                    (self.top_levels())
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

    fn top_levels(&self) -> Markup {
        let scale = TREE_WIDTH / f64::from(self.tree.tally.games.max(1));
        let height = LEVEL_HEIGHT * levels(&self.tree.branches, scale) as f64;
        html! {
            @if height > 0.0 {
                figure {
                    h3 { "The top of the tree" }
                    svg .plot viewBox={ "0 0 " (TREE_WIDTH) " " (height) }
                        role="img" aria-label="The top of the tree" {
                        (boxes(&self.tree.branches, (0.0, 0.0), scale))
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
