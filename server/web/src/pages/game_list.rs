//! The list of games, and the form that chooses them.

use banqi_formats::Record;
use banqi_rules::{GameId, GameResult, Reason};
use maud::{Markup, html};

use super::frame::Frame;
use crate::app::GamePage;
use crate::params::GameParams;

pub(super) fn page(frame: &Frame, params: &GameParams, games: &GamePage) -> Markup {
    let title = frame.t("Games", "棋局");
    let content = html! {
        h1 { (title) }
        form .filters {
            (filter_fields(frame, params))
            button { (frame.t("Show", "篩選")) }
        }
        (table(frame, games))
    };
    frame.page(title, &content)
}

/// Shows the fields of a form that chooses games.
pub(super) fn filter_fields(frame: &Frame, params: &GameParams) -> Markup {
    let text_field = |name: &str, label: &str, value: &str| {
        html! { label { (label) input name=(name) value=(value) size="12"; } }
    };
    let date_field = |name: &str, label: &str, value: &str| {
        // A field for dates would drop a time of day that was written in the URL.
        let is_date = value.is_empty() || value.len() == "2026-07-31".len();
        let kind = if is_date { "date" } else { "text" };
        html! { label { (label) input type=(kind) name=(name) value=(value); } }
    };
    let menu = |name: &str, label: &str, chosen: &str, options: &[(&str, &str)]| {
        html! {
            label {
                (label)
                select name=(name) {
                    option value="" { (frame.t("any", "不限")) }
                    @for &(value, text) in options {
                        option value=(value) selected[value == chosen] { (text) }
                    }
                }
            }
        }
    };

    let seats = [
        ("first", frame.t("First", "先手")),
        ("second", frame.t("Second", "後手")),
    ];
    let results = ["1-0", "1/2-1/2", "0-1"].map(|result| (result, result));
    let reasons: Vec<_> = Reason::ALL
        .iter()
        .map(|&reason| (reason.as_str(), frame.language.reason(reason)))
        .collect();

    html! {
        (text_field("tournament", frame.t("Tournament", "賽事"), &params.tournament))
        (text_field("player", frame.t("Player", "參賽者"), &params.player))
        (text_field("opponent", frame.t("Opponent", "對手"), &params.opponent))
        (date_field("since", frame.t("From", "起"), &params.since))
        (date_field("until", frame.t("To", "迄"), &params.until))
        (menu("seat", frame.t("Seat", "先後手"), &params.seat, &seats))
        (menu("result", frame.t("Result", "結果"), &params.result, &results))
        (menu("reason", frame.t("Ending", "結束原因"), &params.reason, &reasons))
    }
}

pub(super) fn table(frame: &Frame, page: &GamePage) -> Markup {
    if page.games.is_empty() {
        return html! { p { (frame.t("No game matches.", "沒有符合的棋局。")) } };
    }
    html! {
        div .scroll { table {
            tr {
                th { (frame.t("Game", "局號")) }
                th .text { (frame.t("First", "先手")) }
                th .middle { (frame.t("Result", "結果")) }
                th .text { (frame.t("Second", "後手")) }
                th .text { (frame.t("Ending", "結束原因")) }
                th { (frame.t("Plies", "手數")) }
                th .text { (frame.t("Tournament", "賽事")) }
            }
            @for game in &page.games {
                @if let Some(id) = game.id { (row(frame, id, game)) }
            }
        } }
        @if let Some(next) = &page.next {
            p { a rel="next" href={ "/games?" (next.encode()) } { (frame.t("Older games →", "較早的棋局 →")) } }
        }
    }
}

fn row(frame: &Frame, id: GameId, game: &Record) -> Markup {
    let is_superseded = game.superseded_by.is_some();
    html! {
        tr .faint[is_superseded] {
            td { a href=(frame.game_link(id)) { (id) } }
            td .text { (frame.player_name(game.players.first.as_deref())) }
            td .middle { a href=(frame.game_link(id)) { (result_text(game.result)) } }
            td .text { (frame.player_name(game.players.second.as_deref())) }
            td .text {
                @if let Some(reason) = game.reason { (frame.language.reason(reason)) }
                @if is_superseded { (frame.t(", superseded", "，已被取代")) }
            }
            td { (game.plies.len()) }
            td .text { (game.tournament.as_deref().unwrap_or_default()) }
        }
    }
}

/// Returns the result in its short form.
pub(super) const fn result_text(result: GameResult) -> &'static str {
    match result {
        GameResult::Draw => "½-½",
        GameResult::Unfinished => "…",
        result => result.as_str(),
    }
}
