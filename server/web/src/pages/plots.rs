//! The statistics of an opening tree.

use banqi_analysis::openings::Growth;
use banqi_analysis::report::Report;
use maud::{Markup, html};

use super::frame::Frame;
use crate::explorer::Explorer;

pub(super) fn page(frame: &Frame, explorer: &Explorer) -> Markup {
    let statistics = explorer.statistics();
    let root = explorer.index.corpus().tree(&[], 0, Growth::Pruned);
    let report = Report {
        subject: "",
        statistics: &statistics.games,
        random: Some(&statistics.random),
        tree: &root,
    };
    let summary = report.summary();

    let title = frame.t("Opening statistics", "開局統計");
    let content = html! {
        h1 { (title) }
        p { (statistics.games.games) (frame.t(" games", " 局。以下圖表沿用論文的英文術語。")) }
        div lang="en" {
            div .scroll { table {
                tr { @for cell in &summary[0] { th { (cell) } } }
                @for row in &summary[1..] {
                    tr {
                        td .text { (row[0]) }
                        @for cell in &row[1..] { td { (cell) } }
                    }
                }
            } }
            p { (report.remarks().join(" ")) }
            (report.plots())
        }
    };
    frame.page(title, &content)
}
