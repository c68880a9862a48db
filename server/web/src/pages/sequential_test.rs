//! The graph of a match's log-likelihood ratio, between the bounds at which its test ends.

use banqi_ratings::{Sprt, Verdict};
use maud::{Markup, html};

use super::frame::Frame;
use crate::test_course::TestCourse;

/// The graph reaches this far beyond a bound, since the last pairs take the ratio past it.
const HEIGHT: f64 = 1.25 * Sprt::BOUND;

fn y(llr: f64) -> f64 {
    50.0 - 50.0 * llr.clamp(-HEIGHT, HEIGHT) / HEIGHT
}

pub(super) fn section(frame: &Frame, course: &TestCourse) -> Markup {
    let (games, llr) = course.points.last().copied().unwrap_or_default();
    let point = |&(ended, llr): &(u32, f64)| {
        let x = 100.0 * f64::from(ended) / f64::from(games.max(1));
        format!("{x:.2},{:.2} ", y(llr))
    };
    let line: String = course.points.iter().map(point).collect();
    let level = |llr: f64| format!("M0 {:.2}h100", y(llr));

    let Sprt { elo0, elo1 } = course.sprt;
    let player = &course.player;
    let verdict = match course.verdict {
        Verdict::Accepted => frame.t(
            format!("Accepted: {player}'s lead is nearer {elo1} than {elo0} normalized Elo"),
            format!("接受：{player} 的領先較接近 {elo1} 而非 {elo0} 標準化 Elo"),
        ),
        Verdict::Rejected => frame.t(
            format!("Rejected: {player}'s lead is nearer {elo0} than {elo1} normalized Elo"),
            format!("拒絕：{player} 的領先較接近 {elo0} 而非 {elo1} 標準化 Elo"),
        ),
        Verdict::Undecided => frame.t(
            format!("Undecided whether {player}'s lead is nearer {elo0} or {elo1} normalized Elo"),
            format!("尚未判定 {player} 的領先較接近 {elo0} 或 {elo1} 標準化 Elo"),
        ),
    };
    let caption = frame.t(
        "The LLR over the games. The test ends at a dashed line",
        "LLR 隨局數的變化，到達虛線時檢定結束",
    );

    html! {
        section #test {
            h2 { (frame.t("Sequential test", "序貫檢定")) }
            p .facts { strong #llr { "LLR " (format!("{llr:+.2}")) } span { (verdict) } }
            figure #history {
                div .ratings .bounds aria-hidden="true" {
                    span { (format!("{:+.2}", Sprt::BOUND)) }
                    span { "0" }
                    span { (format!("{:+.2}", -Sprt::BOUND)) }
                }
                svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=(caption) {
                    path .bound d=(level(Sprt::BOUND)) {}
                    path d=(level(0.0)) {}
                    path .bound d=(level(-Sprt::BOUND)) {}
                    polyline points=(line) {}
                }
                figcaption .scale { span { "0" } span { (caption) } span { (games) } }
            }
        }
    }
}
