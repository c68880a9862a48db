//! The list of tournaments.

use banqi_tournament::StoredTournament;
use maud::{Markup, html};

use super::frame::Frame;
use super::words;

pub(super) fn page(frame: &Frame, stored: &[StoredTournament]) -> Markup {
    let title = frame.t("Tournaments", "賽事");
    let content = html! {
        h1 { (title) }
        @if stored.is_empty() {
            p {
                (frame.t("None has been played here yet. Imported games are under ", "目前還沒有賽事。匯入的棋局請見"))
                a href=(frame.link("games")) { (frame.t("Games", "棋局")) }
                (frame.t(".", "。"))
            }
        }
        div .cards data-refresh-slowly {
            @for tournament in stored.iter().rev() { (card(frame, tournament)) }
        }
    };
    frame.page(title, &content)
}

fn card(frame: &Frame, tournament: &StoredTournament) -> Markup {
    let definition = &tournament.definition;
    html! {
        a .card href=(frame.link(&format!("tournaments/{}", tournament.id.0))) {
            h2 { (definition.name) }
            p .facts {
                @if tournament.state.is_finished {
                    span { (frame.t("Finished", "已結束")) }
                } @else if !definition.terms.format.is_endless() {
                    strong .live { (frame.t("Unfinished", "未結束")) }
                }
                span { (words::format(frame, definition.terms.format)) }
                span { (definition.entrants.len()) (frame.t(" players", " 位參賽者")) }
                span { (words::time(frame, definition.terms.time)) }
            }
        }
    }
}
