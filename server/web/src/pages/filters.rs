//! The form that chooses games.

use banqi_rules::{Reason, Seat};
use maud::{Markup, html};

use super::frame::Frame;
use super::words;
use crate::params::{GameParams, encode};

/// The label of a parameter's field.
pub(super) fn label(frame: &Frame, field: &str) -> &'static str {
    match field {
        "tournament" => frame.t("Tournament", "賽事"),
        "player" => frame.t("Player", "參賽者"),
        "opponent" => frame.t("Opponent", "對手"),
        "seat" => frame.t("Seat", "先後手"),
        "outcome" => frame.t("For the player", "參賽者的勝負"),
        "stage" => frame.t("Stage", "階段"),
        "result" => frame.t("Result", "結果"),
        "reason" => frame.t("Ending", "結束原因"),
        "since" => frame.t("From", "起"),
        "until" => frame.t("To", "迄"),
        _ => frame.t("Before game", "局號小於"),
    }
}

/// The values of a field that is a menu, each with its text.
fn options(frame: &Frame, field: &str) -> Vec<(&'static str, &'static str)> {
    match field {
        "seat" => Seat::ALL
            .map(|seat| (seat.as_str(), words::seat(frame, seat)))
            .into(),
        "outcome" => vec![
            ("won", frame.t("won", "勝")),
            ("drawn", frame.t("drawn", "和")),
            ("lost", frame.t("lost", "負")),
        ],
        "stage" => vec![
            ("main", frame.t("in the table", "正賽")),
            ("playoff", frame.t("play-offs", "加賽")),
        ],
        "result" => vec![
            ("1-0", "1-0"),
            ("1/2-1/2", "½-½"),
            ("0-1", "0-1"),
            ("0-0", "0-0"),
            ("*", frame.t("none", "無")),
        ],
        "reason" => {
            let reasons = Reason::ALL.iter();
            reasons
                .map(|&reason| (reason.as_str(), words::reason(frame, reason)))
                .collect()
        }
        _ => Vec::new(),
    }
}

fn values(params: &GameParams) -> Vec<(String, String)> {
    serde_urlencoded::from_str(&encode(params)).unwrap_or_default()
}

/// Names each filter that is set, with its value.
pub(super) fn summary(frame: &Frame, params: &GameParams) -> Markup {
    html! {
        @for (field, value) in values(params) {
            @let known = options(frame, &field).into_iter().find(|(other, _)| *other == value);
            span { (label(frame, &field)) (frame.t(": ", "：")) strong { (known.map_or(&*value, |(_, text)| text)) } }
        }
    }
}

/// Shows the form, with the fields of `more` among its first. The rarer ones are folded away unless
/// one is set.
pub(super) fn form(frame: &Frame, params: &GameParams, more: &Markup) -> Markup {
    const RARER: [&str; 7] = [
        "opponent", "seat", "stage", "result", "reason", "since", "until",
    ];
    let values = values(params);
    let field = |name: &str| {
        let set = values.iter().find(|(other, _)| other == name);
        field(frame, name, set.map_or("", |(_, value)| value))
    };
    let is_open = values
        .iter()
        .any(|(name, _)| RARER.contains(&name.as_str()));

    html! {
        // After Back, a browser would restore a choice that the page does not show.
        form #filters autocomplete="off" data-names=(frame.link("api/names")) {
            div .filters {
                (field("tournament"))
                (field("player"))
                (field("outcome"))
                (more)
                button { (frame.t("Show", "篩選")) }
            }
            details open[is_open] {
                summary { (frame.t("More filters", "更多條件")) }
                div .filters { @for name in RARER { (field(name)) } }
            }
            (name_lists())
        }
    }
}

/// The script fills these with suggestions, once a field is used.
pub(super) fn name_lists() -> Markup {
    html! { datalist #tournaments data-keep {} datalist #players data-keep {} }
}

pub(super) fn field(frame: &Frame, name: &str, value: &str) -> Markup {
    let options = options(frame, name);
    let input = match name {
        "since" | "until" => {
            // A field for dates would drop a time of day, or a mistake, that was in the URL.
            let is_date = value.is_empty()
                || value
                    .parse::<jiff::civil::Date>()
                    .is_ok_and(|date| date.to_string() == value);
            html! { input type=(if is_date { "date" } else { "text" }) name=(name) value=(value); }
        }
        _ if options.is_empty() => {
            let list = if name == "tournament" {
                "tournaments"
            } else {
                "players"
            };
            html! { input name=(name) value=(value) list=(list) size="14"; }
        }
        _ => html! {
            select name=(name) {
                option value="" { (frame.t("any", "不限")) }
                @for (other, text) in options { option value=(other) selected[other == value] { (text) } }
            }
        },
    };
    html! { label { (label(frame, name)) (input) } }
}
