//! The list of tournaments.

use banqi_tournament::StoredTournament;
use banqi_tournament::{Format, format_clock};
use maud::{Markup, html};

use super::frame::Frame;

pub(super) fn page(frame: &Frame, stored: &[StoredTournament]) -> Markup {
    let title = frame.t("Tournaments", "賽事");
    let content = html! {
        h1 { (title) }
        @if stored.is_empty() {
            p { (frame.t("None has been played here yet.", "目前還沒有賽事。")) }
        }
        div .cards {
            @for tournament in stored.iter().rev() { (card(frame, tournament)) }
        }
    };
    frame.page(title, &content)
}

fn card(frame: &Frame, tournament: &StoredTournament) -> Markup {
    let definition = &tournament.definition;
    html! {
        a .card href={ "/tournaments/" (tournament.id.0) } {
            h2 { (definition.name) }
            p .facts {
                @if tournament.state.is_finished {
                    span { (frame.t("Finished", "已結束")) }
                } @else {
                    strong .live { (frame.t("Unfinished", "未結束")) }
                }
                span { (format_name(frame, definition.terms.format)) }
                span { (definition.entrants.len()) (frame.t(" players", " 位參賽者")) }
                span { (format_clock(definition.terms.clock)) }
            }
        }
    }
}

pub(super) fn format_name(frame: &Frame, format: Format) -> &'static str {
    match format {
        Format::DoubleRoundRobin => frame.t("Double round-robin", "雙循環賽"),
        Format::Gauntlet => frame.t("Gauntlet", "挑戰賽"),
        Format::Swiss { .. } => frame.t("Swiss", "瑞士制"),
        Format::Match => frame.t("Match", "對抗賽"),
    }
}
