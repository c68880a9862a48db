//! Wins, draws and losses as columns of a table.

use banqi_analysis::Tally;
use maud::{Markup, html};

use super::frame::Frame;
use crate::params::GameParams;

pub(super) fn headings(frame: &Frame) -> Markup {
    html! {
        th { (frame.t("Games", "局數")) }
        th { (frame.t("Score", "得分率")) }
        th .range { (frame.t("95% range", "95% 區間")) }
        th .counts { (frame.t("W-D-L", "勝-和-負")) }
        td .bar {}
    }
}

/// With `games`, each of the three counts links to its games among those.
pub(super) fn cells(frame: &Frame, tally: Tally, games: Option<&GameParams>) -> Markup {
    html! {
        td { (tally.games) }
        td { @if let Some(score) = tally.score() { (percent(score)) } }
        td .range.faint {
            @if let Some([low, high]) = tally.score_interval() {
                (format!("{:.1}–{:.1}", 100.0 * low, 100.0 * high))
            }
        }
        td .counts { (win_draw_loss(frame, [tally.wins, tally.draws, tally.losses], games)) }
        td .bar { (bar(tally)) }
    }
}

pub(super) fn win_draw_loss(frame: &Frame, counts: [u32; 3], games: Option<&GameParams>) -> Markup {
    let link = |outcome: &str| {
        let params = GameParams {
            outcome: outcome.into(),
            ..games?.clone()
        };
        Some(frame.link_with("games", &params))
    };
    let outcomes = [
        ("won", frame.t("won", "勝")),
        ("drawn", frame.t("drawn", "和")),
        ("lost", frame.t("lost", "負")),
    ];
    html! {
        @for (index, (count, (outcome, word))) in counts.into_iter().zip(outcomes).enumerate() {
            @if index > 0 { "-" }
            @if let Some(link) = link(outcome).filter(|_| count > 0) {
                a .count href=(link) aria-label={ (count) " " (word) } { (count) }
            } @else {
                span .count { (count) }
            }
        }
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Draws the wins, the draws and the losses, from the left.
fn bar(tally: Tally) -> Markup {
    let width = (tally.wins + tally.draws + tally.losses).max(1);
    html! {
        svg viewBox={ "0 0 " (width) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            rect .c0 x="0" width=(tally.wins) height="1" {}
            rect .c6 x=(tally.wins) width=(tally.draws) height="1" {}
            rect .c1 x=(tally.wins + tally.draws) width=(tally.losses) height="1" {}
        }
    }
}
