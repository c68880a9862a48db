//! A ladder's page: its ranking, some of its open games, and how to join it.

mod history;
mod joining;
mod player;
mod ranking;

use banqi_host::LiveGame;
use banqi_ratings::Strength;
use banqi_tournament::Format;
use maud::{Markup, html};

pub(super) use self::joining::FIRST_BOT;
pub(super) use self::player::player;
use super::frame::Frame;
use super::tournament::{small_board, terms_in_words};
use super::words;
use crate::app::PlayersPort;
use crate::ladders::{Entry, LadderView};
use crate::params::{GameParams, NameParams, RankingParams};

pub(super) fn page(
    frame: &Frame,
    ladder: &LadderView,
    params: &RankingParams,
    games: &[LiveGame],
    port: PlayersPort,
) -> Markup {
    let snapshot = frame.link(&format!("api/tournaments/{}/snapshot", ladder.id.0));
    let is_casual = ladder.terms.format == Format::Casual;
    let is_for_visitors = is_casual && ladder.entry == Entry::Nothing;
    let takes_bots = ladder.activity.is_some() && !is_casual;

    let content = html! {
        div #tournament data-snapshot=(snapshot) data-version=(ladder.version) data-finished[ladder.is_cancelled] {
            h1 { (ladder.name) }
            p .facts {
                (progress(frame, ladder))
                (terms_in_words(frame, &ladder.terms))
                a href=(frame.link_with("games", &GameParams::of_tournament(&ladder.name))) { (frame.t("All games", "所有棋局")) }
                @if takes_bots { a .to-join href="#join" { (frame.t("How to join ↓", "如何參加 ↓")) } }
            }
            div #ladder {
                // A visitor's seat is anybody's, so its rating means nothing.
                @if !is_for_visitors { (ranking::section(frame, ladder, params)) }
                div #beside {
                    @if takes_bots { (joining::section(frame, ladder, port)) }
                    @if !games.is_empty() {
                        section #boards {
                            h2 { (frame.t("In play", "進行中的棋局")) }
                            div .boards { @for game in games { (small_board(frame, game)) } }
                        }
                    }
                }
            }
        }
    };
    frame.page(&ladder.name, &content)
}

fn progress(frame: &Frame, ladder: &LadderView) -> Markup {
    html! {
        @if let Some(activity) = &ladder.activity {
            strong .live #state { (words::state(frame, activity.state)) }
            strong .cut-off { (frame.t("Cut off", "連線中斷")) }
            span #connected { (activity.connected.len()) (frame.t(" connected", " 位已連線")) }
        } @else if ladder.is_cancelled {
            strong #state { (frame.t("Closed", "已關閉")) }
        } @else {
            strong #state { (frame.t("Not running on this server", "未在此伺服器上進行")) }
        }
        span #progress { (words::games(frame, ladder.ranking.games)) }
    }
}

/// A rating with its error.
pub(super) fn strength(frame: &Frame, strength: Strength) -> Markup {
    let provisional = frame.t("provisional", "暫定");
    html! {
        strong .rating.faint[strength.is_provisional()] {
            (format!("{:.0}", strength.rating()))
            @if strength.is_provisional() { abbr title=(provisional) { "?" } }
        }
        " "
        small .error {
            @if strength.is_fixed() { (frame.t("fixed", "固定")) } @else { (format!("±{:.0}", strength.error())) }
        }
    }
}

fn player_link(frame: &Frame, ladder: &LadderView, name: &str) -> Markup {
    let path = format!("tournaments/{}/player", ladder.id.0);
    html! { a href=(frame.link_with(&path, &NameParams { name: name.into() })) { (name) } }
}
