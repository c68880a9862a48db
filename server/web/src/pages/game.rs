//! One game: its replay, which follows the game while it is played.

use banqi_bots::{Annotation, Comment};
use banqi_formats::{Format, Record};
use banqi_rules::{Color, GameResult, Piece, Seat, Square};
use banqi_source::ABSENT_SUCCESSOR;
use banqi_tournament::format_clock;
use maud::{Markup, html};

use super::frame::Frame;
use super::{board, commentary, graph, moments};
use crate::params::GameParams;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GameSource {
    /// This server is hosting the game now.
    Live,
    Stored,
    Uploaded,
}

pub(crate) fn game(
    frame: &Frame,
    record: &Record,
    source: GameSource,
    annotation: Option<&Annotation>,
) -> Markup {
    let moments = moments::replay(frame, record, annotation);
    let moments_json = serde_json::to_string(&moments).unwrap_or_default();
    let is_live = source == GameSource::Live;
    let events = record
        .id
        .filter(|_| is_live)
        .map(|id| format!("/api/games/{id}/events"));
    let first = record.players.first.as_deref();
    let second = record.players.second.as_deref();

    let content = html! {
        h1 { (frame.player_name(first)) " – " (frame.player_name(second)) }
        p .facts { (result(frame, record, source)) (facts(frame, record, source)) }
        div #replay data-moments=(moments_json) data-events=[events] {
            div .table {
                (seat(frame, record, Seat::Second))
                @if let Some(end) = moments.last() { (board::draw_position(&end.position, end.last_ply)) }
                (seat(frame, record, Seat::First))
            }
            div .panel {
                (controls(frame, record))
                (move_list(record, annotation))
                p #remark {}
                p #info lang="en" {}
                @if record.plies.len() > 1 && !is_live { (graph::draw(frame, record, &moments, annotation)) }
            }
            div .panel {
                (pool(frame, record))
                @if let Some(annotation) = annotation { (commentary::summary(frame, record, annotation)) }
                (deal(frame, record))
            }
        }
        @if source == GameSource::Uploaded {
            details {
                summary { (frame.t("The record", "棋譜")) }
                pre { (Format::Cdc.write(record)) }
            }
        }
    };
    let title = format!("{} – {}", first.unwrap_or("?"), second.unwrap_or("?"));
    frame.page(&title, &content)
}

fn result(frame: &Frame, record: &Record, source: GameSource) -> Markup {
    let has_ended = record.result != GameResult::Unfinished || record.reason.is_some();
    html! {
        @if has_ended {
            strong #result {
                (record.result)
                @if let Some(reason) = record.reason { ", " (frame.language.reason(reason)) }
            }
        } @else if source == GameSource::Live {
            strong .live #result { (frame.t("Live", "進行中")) }
        } @else {
            strong #result { (frame.t("Unfinished", "未結束")) }
        }
    }
}

fn facts(frame: &Frame, record: &Record, source: GameSource) -> Markup {
    let tournament_link = |name: &str| {
        if frame.is_served() {
            format!("/games?{}", GameParams::of_tournament(name).encode())
        } else {
            frame.file_name("index")
        }
    };
    let download_link = |id| {
        if frame.is_served() {
            format!("/games/{id}/record.cdc")
        } else {
            format!("game-{id}.cdc")
        }
    };
    // The ids in an uploaded record are those of another database.
    let stored_id = record.id.filter(|_| source != GameSource::Uploaded);

    html! {
        @if let Some(note) = &record.note { span { (note) } }
        @if let Some(name) = &record.tournament { a href=(tournament_link(name)) { (name) } }
        @if let Some(round) = record.round { span { (frame.t("Round ", "第 ")) (round) (frame.t("", " 輪")) } }
        @if let Some(started) = record.started { span { (started.strftime("%F %R UTC")) } }
        @if let Some(control) = record.time_control { span { (format_clock(control)) } }
        @if let Some(id) = stored_id {
            @if record.superseded_by == Some(ABSENT_SUCCESSOR) {
                span { (frame.t("Superseded", "已被取代")) }
            } @else if let Some(successor) = record.superseded_by {
                a href=(frame.game_link(successor)) {
                    (frame.t("Superseded by game ", "已由此局取代：")) (successor)
                }
            }
            a href=(download_link(id)) download { (frame.t("Download", "下載棋譜")) }
        }
    }
}

fn seat(frame: &Frame, record: &Record, seat: Seat) -> Markup {
    let king = match record.color_of(seat) {
        Some(Color::Red) => 'K',
        Some(Color::Black) => 'k',
        None => board::FACE_DOWN,
    };
    html! {
        div .seat data-seat=(seat) {
            (board::piece(king))
            span .name { (frame.player_name(record.players[seat].as_deref())) }
            span .clock {}
        }
    }
}

fn controls(frame: &Frame, record: &Record) -> Markup {
    let button = |id: &str, text: &str, title: &str| {
        html! { button id=(id) type="button" title=(title) aria-label=(title) { (text) } }
    };
    let plies = record.plies.len();
    html! {
        div .controls {
            (button("first", "|◀", frame.t("The start", "開局")))
            (button("back", "◀", frame.t("Back", "上一手")))
            (button("play", frame.t("Play", "播放"), frame.t("Play or stop", "播放或暫停")))
            (button("on", "▶", frame.t("Forward", "下一手")))
            (button("last", "▶|", frame.t("The end", "終局")))
        }
        input #slider type="range" min="0" max=(plies) value=(plies) aria-label=(frame.t("Ply", "手數"));
    }
}

fn move_list(record: &Record, annotation: Option<&Annotation>) -> Markup {
    let is_mistake = |number| commentary::find(annotation, number).is_some_and(Comment::is_mistake);
    html! {
        ol #moves {
            @for (index, pair) in record.plies.chunks(2).enumerate() {
                li {
                    @for (number, recorded) in (2 * index + 1..).zip(pair) {
                        a href={ "#" (number) } data-ply=(number) .mistake[is_mistake(number)] { (recorded.ply) }
                    }
                }
            }
        }
    }
}

/// Shows the face-down and the captured pieces. The script fills in the numbers.
fn pool(frame: &Frame, record: &Record) -> Markup {
    html! {
        h2 { (frame.t("Face down, and the odds of a flip", "暗子與翻子機率")) }
        div #pool {
            @for piece in Piece::all() {
                div data-letter=(piece.letter()) { (board::piece(piece.letter())) span .odds {} }
            }
        }
        h2 { (frame.t("Captured", "被吃的棋子")) }
        div #captured {}
        h2 { (frame.t("Plies without a capture or a flip", "未吃未翻的手數")) }
        p .quiet {
            span #quiet {}
            @if let Some(limit) = record.no_progress {
                " / " (limit) " " progress #quiet-bar max=(limit) {}
            }
        }
    }
}

fn deal(frame: &Frame, record: &Record) -> Markup {
    let Some(deal) = &record.deal else {
        return html! {};
    };
    let mut cells = [board::EMPTY; 32];
    for square in Square::all() {
        cells[square.index()] = deal.piece_at(square).letter();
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
