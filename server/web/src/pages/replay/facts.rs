//! The line of facts above a replay.

use banqi_analysis::openings::Symmetry;
use banqi_rules::GameResult;
use banqi_source::ABSENT_SUCCESSOR;
use banqi_store::Ending;
use banqi_tournament::{Score, TimeLimits};
use maud::{Markup, html};

use super::{Replay, Source};
use crate::pages::frame::Frame;
use crate::pages::words;
use crate::params::GameParams;

pub(super) fn result(frame: &Frame, replay: &Replay) -> Markup {
    let record = replay.record;
    let result = (record.result != GameResult::Unfinished).then(|| words::result(record.result));
    let reason = record.reason.map(|reason| words::reason(frame, reason));
    let ending: Vec<_> = result.into_iter().chain(reason).collect();
    html! {
        @if Ending::of(record).has_ended {
            strong #result {
                (ending.join(frame.t(", ", "，")))
            }
        } @else if let Source::Live(_) = replay.source {
            strong .live #result { (frame.t("Live", "進行中")) }
            strong .cut-off { (frame.t("Cut off", "連線中斷")) }
        } @else {
            strong #result { (frame.t("Unfinished", "未結束")) }
        }
    }
}

pub(super) fn facts(frame: &Frame, replay: &Replay) -> Markup {
    let record = replay.record;
    let tournament_link = |name: &str| match replay.source {
        Source::Uploaded(_) => None,
        _ if frame.is_served() => Some(frame.link_with("games", &GameParams::of_tournament(name))),
        _ => Some(frame.file_name("index")),
    };
    let download_link = match replay.source {
        Source::Uploaded(shown) => shown.download_link(frame),
        Source::Live(id) | Source::Stored(id) if frame.is_served() => {
            frame.link(&format!("games/{id}/record.cdc"))
        }
        Source::Live(id) | Source::Stored(id) => format!("game-{id}.cdc"),
    };
    let playoff = Score::of(record).playoff;
    let forced = record.opening_plies;
    let limits = TimeLimits::in_record(record);
    let limits = [limits.first, limits.second].into_iter().flatten();
    let mut times: Vec<_> = limits.map(|own| words::time(frame, own)).collect();
    times.dedup();

    html! {
        (superseded(frame, replay))
        @if let Some(note) = &record.note { span { (note) } }
        @if let Some(name) = &record.tournament {
            @if let Some(link) = tournament_link(name) { a href=(link) { (name) } } @else { span { (name) } }
        }
        @if playoff > 0 {
            span .tag { (words::playoff(frame, playoff)) }
        } @else if let Some(round) = record.round {
            span { (words::round(frame, round)) }
        }
        @if let Some(started) = record.started { span { (started.strftime("%F %R UTC")) } }
        @if !times.is_empty() { span #time { (times.join(" – ")) } }
        @if record.start.is_some() { span .tag.opening { (frame.t("Set position", "指定盤面")) } }
        @if forced > 0 {
            span .tag.opening { (frame.t(format!("Forced up to ply {forced}"), format!("前 {forced} 手為指定開局"))) }
        }
        a href=(download_link) download { (frame.t("Download", "下載棋譜")) }
        @if replay.symmetry() != Symmetry::default() {
            span #turned {
                span .tag { (frame.t("Turned as in the explorer", "已依開局瀏覽的方向鏡射")) } " "
                a href=(frame.link_here("turned", None)) data-keeps-ply { (frame.t("Show as played", "顯示原本的方向")) }
            }
        }
    }
}

fn superseded(frame: &Frame, replay: &Replay) -> Markup {
    // The ids in an uploaded record are those of another database.
    let is_uploaded = matches!(replay.source, Source::Uploaded(_));
    html! {
        @match replay.record.superseded_by {
            None => {}
            Some(successor) if is_uploaded || successor == ABSENT_SUCCESSOR => {
                span #superseded .tag { (frame.t("Superseded", "已被取代")) }
            }
            Some(successor) => {
                a #superseded .tag href=(frame.game_link(successor)) {
                    (frame.t("Superseded by game ", "已由此局取代：")) (successor)
                }
            }
        }
    }
}
