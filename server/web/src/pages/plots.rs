//! The statistics of an opening tree.

use banqi_analysis::openings::Statistics;
use banqi_analysis::report::Report;
use maud::{Markup, html};

use super::explorer::Step;
use super::frame::{Frame, scrollable};
use super::{filters, words};
use crate::explorer::{Explorer, LEAST_PARENT};

/// Draws the plots of the tree that has the step's place as its root.
pub(super) fn page(frame: &Frame, step: &Step, explorer: &Explorer) -> Markup {
    let opening = &step.place.opening;
    let of_line;
    // Random play hardly ever has a given line, so only the whole tree can be compared with it.
    let (statistics, random) = if opening.plies() == 0 {
        let whole = explorer.statistics();
        (&whole.games, Some(&whole.random))
    } else {
        of_line = Statistics::of(&explorer.index.select(opening).subtree(), LEAST_PARENT);
        (&of_line, None)
    };
    let report = Report {
        statistics,
        random,
        language: frame.language,
    };

    let title = frame.t("Opening statistics", "開局統計");
    let content = html! {
        h1 { (title) }
        p #subject .facts {
            strong { (words::games(frame, statistics.games)) }
            span { (frame.t("View: ", "檢視方式：")) strong { (words::view(frame, step.place.view)) } }
            span {
                (frame.t("Line: ", "開局："))
                strong { @if opening.plies() == 0 { (frame.t("all", "全部")) } @else { (step.line_in_words()) } }
            }
            (filters::summary(frame, step.games))
            a href=(step.link_to(frame, opening)) { (frame.t("← Back to the explorer", "← 回到開局瀏覽")) }
        }
        @if !opening.line.is_empty() {
            p { (frame.t("Depths are counted from the end of that line.", "深度從該開局之後算起。")) }
        }
        (scrollable(title, &report.summary_table()))
        p { (report.remarks().join(" ")) }
        (report.plots())
    };
    frame.page(title, &content)
}
