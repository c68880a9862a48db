//! What `banqi annotate --store` has said of a game.

use banqi_bots::{Annotation, Comment};
use banqi_formats::Record;
use banqi_rules::Seat;
use maud::{Markup, html};

use super::Frame;

fn points(change: f64) -> String {
    format!("{:+.0}", (100.0 * change).round() + 0.0)
}

pub(super) fn on_ply(frame: &Frame, comment: &Comment) -> String {
    let parts = [
        Some(format!(
            "{} {:.0}%",
            frame.t("First player", "先手勝率"),
            100.0 * comment.win_rate
        )),
        (!comment.outcomes.is_empty())
            .then(|| format!("{} {}", frame.t("luck", "運氣"), points(comment.luck))),
        comment.better.map(|better| {
            format!(
                "{} {}, {} {better}",
                frame.t("error", "失誤"),
                points(-comment.error),
                frame.t("better", "較佳")
            )
        }),
        comment
            .allows_draw
            .then(|| frame.t("allows the draw", "讓對手得以成和").into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub(super) fn summary(frame: &Frame, record: &Record, annotation: &Annotation) -> Markup {
    html! {
        h2 { (frame.t("In points of win rate", "勝率增減（百分點）")) }
        div .scroll { table #totals {
            tr { th {} th { (frame.t("Luck", "運氣")) } th { (frame.t("Error", "失誤")) } }
            @for seat in Seat::ALL {
                @let totals = annotation.totals()[seat];
                tr { td .text { (record.players[seat].as_deref().unwrap_or(seat.as_str())) } td { (points(totals.luck)) } td { (points(-totals.error)) } }
            }
        } }
        @if !annotation.worst.is_empty() { h2 { (frame.t("The worst plies", "最大的失誤")) } }
        p #worst .facts {
            @for comment in annotation.worst.iter().filter_map(|&ply| annotation.plies.get(ply.checked_sub(1)?)) {
                a href={ "#" (comment.ply) } { (comment.played) " " (points(-comment.error)) }
            }
        }
    }
}
