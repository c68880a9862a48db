//! Wins, draws and losses as columns of a table.

use banqi_analysis::Tally;
use maud::{Markup, html};

use super::frame::Frame;

pub(super) fn headings(frame: &Frame) -> Markup {
    html! {
        th { (frame.t("Games", "局數")) }
        th { (frame.t("W-D-L", "勝-和-負")) }
        th {}
        th { (frame.t("Score", "得分率")) }
    }
}

pub(super) fn cells(tally: Tally) -> Markup {
    html! {
        td { (tally.games) }
        td { (tally.wins) "-" (tally.draws) "-" (tally.losses) }
        td { (bar(tally)) }
        td { @if let Some(score) = tally.score() { (percent(score)) } }
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Draws the wins, the draws and the losses, from the left.
fn bar(tally: Tally) -> Markup {
    let width = (tally.wins + tally.draws + tally.losses).max(1);
    html! {
        svg .bar viewBox={ "0 0 " (width) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            rect .c0 x="0" width=(tally.wins) height="1" {}
            rect .c6 x=(tally.wins) width=(tally.draws) height="1" {}
            rect .c1 x=(tally.wins + tally.draws) width=(tally.losses) height="1" {}
        }
    }
}
