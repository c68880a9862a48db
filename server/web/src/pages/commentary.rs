//! What `banqi annotate --store` has said of a game.

use banqi_bots::{Annotation, Comment};
use banqi_formats::Record;
use banqi_rules::Seat;
use maud::{Markup, html};

use super::frame::Frame;

/// Finds the comment on a ply. The first ply has the number 1.
pub(super) fn find(annotation: Option<&Annotation>, number: usize) -> Option<&Comment> {
    annotation?.plies.get(number.checked_sub(1)?)
}

/// Puts a comment into one line of text.
pub(super) fn remark(frame: &Frame, comment: &Comment) -> String {
    let win_rate = frame.t("First player", "先手勝率");
    let mut parts = vec![format!("{win_rate} {:.0}%", 100.0 * comment.win_rate)];

    if !comment.outcomes.is_empty() {
        parts.push(format!(
            "{} {}",
            frame.t("luck", "運氣"),
            points(comment.luck)
        ));
    }
    if let Some(better) = comment.better {
        let error = format!("{} {}", frame.t("error", "失誤"), points(-comment.error));
        parts.push(format!("{error}, {} {better}", frame.t("better", "較佳")));
    }
    if comment.allows_draw {
        parts.push(frame.t("allows the draw", "讓對手得以成和").into());
    }
    parts.join(" · ")
}

pub(super) fn summary(frame: &Frame, record: &Record, annotation: &Annotation) -> Markup {
    let worst = annotation
        .worst
        .iter()
        .filter_map(|&number| find(Some(annotation), number));
    html! {
        h2 { (frame.t("In points of win rate", "勝率增減（百分點）")) }
        div .scroll { table #totals {
            tr { th {} th { (frame.t("Luck", "運氣")) } th { (frame.t("Error", "失誤")) } }
            @for seat in Seat::ALL {
                @let totals = annotation.totals()[seat];
                tr {
                    td .text { (record.players[seat].as_deref().unwrap_or(seat.as_str())) }
                    td { (points(totals.luck)) }
                    td { (points(-totals.error)) }
                }
            }
        } }
        @if !annotation.worst.is_empty() { h2 { (frame.t("The worst plies", "最大的失誤")) } }
        p #worst .facts {
            @for comment in worst {
                a href={ "#" (comment.ply) } { (comment.played) " " (points(-comment.error)) }
            }
        }
    }
}

/// Writes a change of the win rate in percentage points.
fn points(change: f64) -> String {
    // Adding zero turns -0 into 0.
    format!("{:+.0}", (100.0 * change).round() + 0.0)
}
