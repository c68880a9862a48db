//! Lists of games.

use std::fmt::Display;

use banqi_formats::{PLAYOFF_TAG, Record};
use banqi_rules::{BySeat, GameResult, Reason, Seat};
use maud::{Markup, html};

use super::frame::{Frame, scrollable};
use super::problem::Problem;
use super::{filters, words};
use crate::app::GamePage;
use crate::params::GameParams;

/// What a list shows of a game.
pub(crate) struct GameSummary {
    players: BySeat<Option<String>>,
    tournament: Option<String>,
    result: GameResult,
    reason: Option<Reason>,
    plies: usize,
    is_superseded: bool,
    is_playoff: bool,
}

impl GameSummary {
    pub(crate) fn of(record: &Record) -> Self {
        Self {
            players: record.players.clone(),
            tournament: record.tournament.clone(),
            result: record.result,
            reason: record.reason,
            plies: record.plies.len(),
            is_superseded: record.superseded_by.is_some(),
            is_playoff: record.tags.contains_key(PLAYOFF_TAG),
        }
    }
}

pub(super) fn page(
    frame: &Frame,
    params: &GameParams,
    games: Result<&GamePage, &Problem>,
) -> Markup {
    let title = frame.t("Games", "棋局");
    let content = html! {
        h1 { (title) }
        (filters::form(frame, params, &html! {}))
        @match games {
            Ok(games) => (stored_games(frame, games)),
            Err(problem) => (problem.draw(frame, |params| frame.link_with("games", params))),
        }
    };
    frame.page(title, &content)
}

pub(super) fn stored_games(frame: &Frame, page: &GamePage) -> Markup {
    let rows = page.games.iter().filter_map(|game| {
        let id = game.id?;
        Some(row(
            frame,
            id,
            &frame.game_link(id),
            &GameSummary::of(game),
            true,
        ))
    });
    html! {
        (table(frame, rows))
        @if let Some(next) = &page.next {
            p { a rel="next" href=(frame.link_with("games", next)) { (frame.t("Older games →", "較早的棋局 →")) } }
        }
    }
}

pub(super) fn table(frame: &Frame, rows: impl Iterator<Item = Markup>) -> Markup {
    let table = html! {
        table #games {
            tr {
                th { (frame.t("Game", "局號")) }
                th .text { (words::seat(frame, Seat::First)) }
                th .middle { (frame.t("Result", "結果")) }
                th .text { (words::seat(frame, Seat::Second)) }
                th .text { (frame.t("Ending", "結束原因")) }
                th { (frame.t("Plies", "手數")) }
                th .text { (frame.t("Tournament", "賽事")) }
            }
            @for row in rows { (row) }
        }
    };
    scrollable(frame.t("Games", "棋局"), &table)
}

/// The players' names are links only if the game `is_stored`, since otherwise they have no pages.
pub(super) fn row(
    frame: &Frame,
    number: impl Display,
    link: &str,
    game: &GameSummary,
    is_stored: bool,
) -> Markup {
    let player = |seat: Seat| {
        let name = game.players[seat].as_deref();
        html! { td .text.name { @if is_stored { (frame.player_name(name)) } @else { (name.unwrap_or("?")) } } }
    };
    html! {
        tr .faint[game.is_superseded] {
            td { a href=(link) { (number) } }
            (player(Seat::First))
            td .middle { a href=(link) tabindex="-1" { (words::result(game.result)) } }
            (player(Seat::Second))
            td .text {
                @if let Some(reason) = game.reason { (words::reason(frame, reason)) }
                @if game.is_superseded { " " span .tag { (frame.t("superseded", "已被取代")) } }
            }
            td { (game.plies) }
            td .text {
                (game.tournament.as_deref().unwrap_or_default())
                @if game.is_playoff { " " span .tag { (frame.t("play-off", "加賽")) } }
            }
        }
    }
}
