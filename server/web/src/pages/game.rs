//! One game: its replay, which follows it while it is played.

use banqi_bots::{Annotation, Comment};
use banqi_formats::{Format, Record};
use banqi_rules::{Color, Game, GameResult, Piece, Seat, Square};
use banqi_tournament::format_clock;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::{Frame, board, commentary, graph};
use crate::filter::Filter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Live,
    Stored,
    Pasted,
}

pub(crate) fn game(
    frame: &Frame,
    record: &Record,
    source: Source,
    annotation: Option<&Annotation>,
) -> Markup {
    let comment = |ply: usize| annotation?.plies.get(ply.checked_sub(1)?);
    let mut game = Game::with_draws(None, None);
    let (mut positions, mut moments) = (vec![*game.position()], Vec::new());
    let mut clocks = record.clocks_after(0);
    let mut note = |game: &Game,
                    clocks: &banqi_rules::BySeat<Option<std::time::Duration>>,
                    info: Value| {
        let [first, second] =
            Seat::ALL.map(|seat| clocks[seat].map(|clock| clock.as_secs_f64() * 1000.0));
        let (ply, clock) = (
            game.plies().last(),
            json!({ "first_ms": first, "second_ms": second }),
        );
        let remark = comment(game.plies().len()).map(|comment| commentary::on_ply(frame, comment));
        moments.push(json!({ "plies": game.plies().len(), "move": ply, "position": game.position(), "quiet_plies": game.quiet_plies(), "clock": clock, "info": info, "remark": remark }));
    };
    note(&game, &clocks, Value::Null);
    for recorded in &record.plies {
        clocks[game.seat_to_move()] = recorded.clock;
        if game.play(recorded.ply).is_err() {
            break;
        }
        positions.push(*game.position());
        note(&game, &clocks, json!(recorded.info));
    }
    let [first, second] = Seat::ALL.map(|seat| record.players[seat].as_deref().unwrap_or("?"));
    let events = record
        .id
        .filter(|_| source == Source::Live)
        .map(|id| format!("/api/games/{id}/events"));
    let content = html! {
        h1 { (frame.player_name(record.players.first.as_deref())) " – " (frame.player_name(record.players.second.as_deref())) }
        p .facts { (facts(frame, record, source)) }
        div #replay data-moments=(Value::from(moments)) data-events=[events] {
            div .table {
                (seat(frame, record, Seat::Second))
                (board::draw(&board::cells(game.position()), &board::touched(game.plies().last().copied()), &|_| None))
                (seat(frame, record, Seat::First))
            }
            div .panel {
                (controls(frame, record))
                ol #moves {
                    @for (pair, plies) in record.plies.chunks(2).enumerate() {
                        li { @for (number, recorded) in (2 * pair + 1..).zip(plies) { a href={ "#" (number) } data-ply=(number) .mistake[comment(number).is_some_and(Comment::is_mistake)] { (recorded.ply) } } }
                    }
                }
                p #remark {}
                p #info lang="en" {}
                @if record.plies.len() > 1 && source != Source::Live { (graph::draw(frame, record, &positions, annotation)) }
            }
            div .panel {
                (pool(frame, record))
                @if let Some(annotation) = annotation { (commentary::summary(frame, record, annotation)) }
                (deal(frame, record))
            }
        }
        @if source == Source::Pasted {
            details { summary { (frame.t("The record", "棋譜")) } pre { (Format::Cdc.write(record)) } }
        }
    };
    frame.page(&format!("{first} – {second}"), &content)
}

fn facts(frame: &Frame, record: &Record, source: Source) -> Markup {
    let download = |id| {
        if frame.is_served() {
            format!("/games/{id}/record.cdc")
        } else {
            format!("game-{id}.cdc")
        }
    };
    html! {
        @match (record.result, record.reason) {
            (GameResult::Unfinished, None) if source == Source::Live => strong .live #result { (frame.t("Live", "進行中")) },
            (GameResult::Unfinished, None) => strong #result { (frame.t("Unfinished", "未結束")) },
            (result, reason) => strong #result { (result) @if let Some(reason) = reason { ", " (frame.language.reason(reason)) } },
        }
        @if let Some(note) = &record.note { span { (note) } }
        @if let Some(name) = &record.tournament {
            @let games = format!("/games?{}", Filter { tournament: name.clone(), ..Filter::default() }.query());
            a href=(if frame.is_served() { games } else { frame.file("index") }) { (name) }
        }
        @if let Some(round) = record.round { span { (frame.t("Round ", "第 ")) (round) (frame.t("", " 輪")) } }
        @if let Some(started) = record.started { span { (started.strftime("%F %R UTC")) } }
        @if let Some(control) = record.time_control { span { (format_clock(control)) } }
        @if let Some(id) = record.id.filter(|_| source != Source::Pasted) {
            @if let Some(successor) = record.superseded_by {
                a href=(frame.game_link(successor)) { (frame.t("Superseded by game ", "已由此局取代：")) (successor) }
            }
            a href=(download(id)) download { (frame.t("Download", "下載棋譜")) }
        }
    }
}

fn seat(frame: &Frame, record: &Record, seat: Seat) -> Markup {
    let king = record
        .color_of(seat)
        .map_or('X', |color| if color == Color::Red { 'K' } else { 'k' });
    html! {
        div .seat data-seat=(seat) {
            (board::piece(king))
            span .name { (frame.player_name(record.players[seat].as_deref())) }
            span .clock {}
        }
    }
}

fn controls(frame: &Frame, record: &Record) -> Markup {
    let buttons = [
        ("first", "|◀", frame.t("The start", "開局")),
        ("back", "◀", frame.t("Back", "上一手")),
        (
            "play",
            frame.t("Play", "播放"),
            frame.t("Play or stop", "播放或暫停"),
        ),
        ("on", "▶", frame.t("Forward", "下一手")),
        ("last", "▶|", frame.t("The end", "終局")),
    ];
    html! {
        div .controls { @for (id, text, title) in buttons { button id=(id) type="button" title=(title) aria-label=(title) { (text) } } }
        input #slider type="range" min="0" max=(record.plies.len()) value=(record.plies.len()) aria-label=(frame.t("Ply", "手數"));
    }
}

/// The script fills in the numbers.
fn pool(frame: &Frame, record: &Record) -> Markup {
    html! {
        h2 { (frame.t("Face down, and the odds of a flip", "暗子與翻子機率")) }
        div #pool { @for piece in Piece::all() { div data-letter=(piece.letter()) { (board::piece(piece.letter())) span .odds {} } } }
        h2 { (frame.t("Captured", "被吃的棋子")) }
        div #captured {}
        h2 { (frame.t("Plies without a capture or a flip", "未吃未翻的手數")) }
        p .quiet {
            span #quiet {}
            @if let Some(limit) = record.no_progress { " / " (limit) " " progress #quiet-bar max=(limit) {} }
        }
    }
}

fn deal(frame: &Frame, record: &Record) -> Markup {
    let Some(deal) = &record.deal else {
        return html! {};
    };
    let mut cells = ['-'; 32];
    Square::all().for_each(|square| cells[square.index()] = deal.piece_at(square).letter());
    let is_checked =
        record.commitment.is_some() && record.verify().is_ok_and(|verified| verified.deal_checked);
    html! {
        details #deal {
            summary { (frame.t("The whole deal", "完整佈子")) @if is_checked { " ✓" } }
            (board::draw(&cells, &[], &|_| None))
            p { @if is_checked {
                (frame.t("The secret matches the commitment, and every flip matches the deal.", "密鑰與事前承諾相符，每次翻子都與佈子一致。"))
            } @else {
                (frame.t("This deal is not backed by a commitment and a secret that fit.", "此佈子沒有相符的承諾與密鑰可供驗證。"))
            } }
            @if let Some(commitment) = record.commitment { p { code { (commitment) } } }
        }
    }
}

pub(crate) fn paste(frame: &Frame) -> Markup {
    let title = frame.t("View a record", "檢視棋譜");
    let content = html! {
        h1 { (title) }
        p { (frame.t("Paste a game, or drop its text file here. It is shown, and not stored. Of several, only the first is shown.", "貼上棋譜，或把檔案拖曳到這裡。只會顯示，不會儲存；若有多局，只顯示第一局。")) }
        form #paste method="post" action="/view" {
            textarea name="record" rows="14" required aria-label=(title) placeholder="1. d1(g) d3(k) 2. c1(P) …" {}
            p { button { (frame.t("View", "檢視")) } " " input type="file" aria-label=(frame.t("A file", "檔案")); }
        }
    };
    frame.page(title, &content)
}
