//! The controls of a replay, and its deal.

use banqi_rules::Square;
use maud::{Markup, html};

use super::Replay;
use crate::pages::board;
use crate::pages::frame::Frame;

pub(super) fn controls(frame: &Frame) -> Markup {
    let button = |id: &str, text: &str, title: &str| {
        html! { button id=(id) type="button" title=(title) aria-label=(title) { (text) } }
    };
    html! {
        div .controls {
            (button("first", "|◀", frame.t("The start", "開局")))
            (button("back", "◀", frame.t("Back", "上一手")))
            (button("play", frame.t("Play", "播放"), frame.t("Play or stop", "播放或暫停")))
            (button("on", "▶", frame.t("Forward", "下一手")))
            (button("last", "▶|", frame.t("The end", "終局")))
        }
        label .slider {
            (frame.t("Ply", "手數")) " " span #ply {}
            input #slider type="range" min="0";
        }
    }
}

pub(super) fn deal(frame: &Frame, replay: &Replay) -> Markup {
    let record = replay.record;
    let Some(deal) = &record.deal else {
        return html! {};
    };
    let symmetry = replay.symmetry();
    let mut cells = [board::EMPTY; 32];
    for square in Square::all() {
        cells[symmetry.square(square).index()] = symmetry.piece(deal.piece_at(square)).letter();
    }

    let is_checked =
        record.commitment.is_some() && record.verify().is_ok_and(|verified| verified.deal_checked);
    let verdict = if is_checked {
        frame.t(
            "The secret matches the commitment, and every flip matches the deal.",
            "密鑰與事前承諾相符，每次翻子都與佈子一致。",
        )
    } else {
        frame.t(
            "This deal is not backed by a commitment and a secret that fit.",
            "此佈子沒有相符的承諾與密鑰可供驗證。",
        )
    };

    html! {
        details #deal {
            summary { (frame.t("The whole deal", "完整佈子")) @if is_checked { " ✓" } }
            (board::draw(&cells, &[]))
            p { (verdict) }
            @if let Some(commitment) = record.commitment { p { code { (commitment) } } }
        }
    }
}
