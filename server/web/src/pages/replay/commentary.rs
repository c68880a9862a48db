//! The commentary on a game: where each side lost ground, by error or by luck.

use banqi_bots::{Annotation, Cause, Comment, TurningPoint, points};
use banqi_rules::Seat;
use maud::{Markup, html};

use super::Replay;
use crate::commentator::{Commentary, MOST_PLIES};
use crate::pages::frame::Frame;

/// Says what a ply has brought its mover, or nothing.
pub(super) fn remark(frame: &Frame, replay: &Replay, comment: &Comment) -> String {
    let mut parts = Vec::new();
    if !comment.outcomes.is_empty() {
        parts.push(format!(
            "{} {}",
            cause(frame, Cause::Luck),
            points(comment.luck)
        ));
    }
    if let Some(better) = comment.better {
        let better = replay.symmetry().action(better);
        parts.push(format!(
            "{} {}",
            cause(frame, Cause::Error),
            points(-comment.error)
        ));
        parts.push(frame.t(format!("{better} was better"), format!("{better} 較佳")));
    }
    if comment.allows_draw {
        parts.push(frame.t("allows the draw", "讓對手得以成和").into());
    }

    if parts.is_empty() {
        return String::new();
    }
    let mover = replay.name(frame, comment.seat());
    format!(
        "{mover}{}{}",
        frame.t(": ", "："),
        parts.join(frame.t(", ", "，"))
    )
}

fn cause(frame: &Frame, cause: Cause) -> &'static str {
    match cause {
        Cause::Error => frame.t("error", "失誤"),
        Cause::Luck => frame.t("luck", "運氣"),
    }
}

pub(super) fn panel(frame: &Frame, replay: &Replay) -> Markup {
    let content = match &replay.commentary {
        Commentary::Impossible => return html! {},
        Commentary::Ready(annotation) => summary(frame, replay, annotation),
        Commentary::Offered => offer(frame),
        Commentary::Busy => html! {
            p { (frame.t("Many games are waiting for commentary. Try again soon.", "等待評註的棋局太多，請稍後再試。")) }
            (offer(frame))
        },
        &Commentary::Coming(done) => html! {
            p { label {
                (frame.t("Searching each position… ", "正在分析每個盤面… "))
                progress value=(done) max=(replay.record.plies.len()) {}
            } }
        },
        Commentary::TooLong => html! {
            p { (frame.t(
                format!("This game has over {MOST_PLIES} plies, so only `banqi annotate` comments on it."),
                format!("本局超過 {MOST_PLIES} 手，只能用 `banqi annotate` 評註。"),
            )) }
        },
    };
    html! { section #commentary { h2 { (frame.t("Turning points", "轉折點")) } (content) } }
}

/// It is a form and not a link, so that no crawler sets the server to work.
fn offer(frame: &Frame) -> Markup {
    html! {
        form #ask data-keeps-ply {
            @for (name, value) in frame.query_with("commentary", Some("1")) { input type="hidden" name=(name) value=(value); }
            button { (frame.t("Find where it was won and lost", "找出勝負關鍵")) }
        }
    }
}

fn summary(frame: &Frame, replay: &Replay, annotation: &Annotation) -> Markup {
    let turning_points = annotation.turning_points();
    let label = frame.t("From the side of", "觀點");
    html! {
        div .sides role="group" aria-label=(label) {
            span .faint { (label) }
            @for seat in Seat::ALL { button type="button" data-choose=(seat) { (replay.name(frame, seat)) } }
        }
        @for seat in Seat::ALL {
            @let own: Vec<_> = turning_points.iter().filter(|turn| turn.against == seat).collect();
            @let name = replay.name(frame, seat);
            div data-for=(seat) {
                @if own.is_empty() {
                    p { (frame.t(format!("No one ply cost {name} much."), format!("沒有哪一手讓 {name} 損失很多。"))) }
                } @else {
                    p .legend { (frame.t(
                        format!("Where {name}’s win rate fell most, in points:"),
                        format!("{name} 的勝率下降最多之處（百分點）："),
                    )) }
                    ul .turns { @for turn in own { (turning_point(frame, replay, annotation, turn)) } }
                }
            }
        }
        (totals(frame, replay, annotation))
    }
}

fn turning_point(
    frame: &Frame,
    replay: &Replay,
    annotation: &Annotation,
    turn: &TurningPoint,
) -> Markup {
    let comment = &annotation.plies[turn.ply - 1];
    let ply = turn.ply;
    let mover = replay.name(frame, comment.seat());
    let what = match (turn.cause, comment.better) {
        (Cause::Error, Some(better)) => {
            let better = replay.symmetry().action(better);
            frame.t(
                format!("error by {mover}; {better} was better"),
                format!("{mover} 失誤，{better} 較佳"),
            )
        }
        _ if comment.seat() == turn.against => frame.t(
            format!("unlucky flip by {mover}"),
            format!("{mover} 翻子運氣差"),
        ),
        _ => frame.t(
            format!("lucky flip by {mover}"),
            format!("{mover} 翻子運氣好"),
        ),
    };
    html! {
        li {
            a .luck[turn.cause == Cause::Luck] href={ "#" (ply) } data-ply=(ply) {
                strong { (points(-turn.loss)) }
                span { (frame.t(format!("Ply {ply}, "), format!("第 {ply} 手 "))) (replay.symmetry().ply(comment.played)) (frame.t(": ", "：")) (what) }
            }
        }
    }
}

fn totals(frame: &Frame, replay: &Replay, annotation: &Annotation) -> Markup {
    html! {
        table #totals {
            tr { th .text { (frame.t("Over the whole game", "全局合計")) } th { (frame.t("Luck", "運氣")) } th { (frame.t("Error", "失誤")) } }
            @for seat in Seat::ALL {
                @let totals = annotation.totals()[seat];
                tr {
                    td .text.name { (replay.name(frame, seat)) }
                    td { (points(totals.luck)) }
                    td { (points(-totals.error)) }
                }
            }
        }
    }
}
