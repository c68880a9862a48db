//! Lists of tournaments and of games, and a player's page.

use std::collections::BTreeMap;

use banqi_analysis::Tally;
use banqi_formats::Record;
use banqi_rules::{GameResult, Reason, Seat};
use banqi_store::{PlayerResults, StoredTournament};
use banqi_tournament::{Format, format_clock};
use maud::{Markup, html};

use super::Frame;
use crate::filter::Filter;

pub(super) fn format_name(frame: &Frame, format: Format) -> &'static str {
    match format {
        Format::DoubleRoundRobin => frame.t("Double round-robin", "雙循環賽"),
        Format::Gauntlet => frame.t("Gauntlet", "挑戰賽"),
        Format::Swiss { .. } => frame.t("Swiss", "瑞士制"),
        Format::Match => frame.t("Match", "對抗賽"),
    }
}

pub(crate) fn tournaments(frame: &Frame, stored: &[StoredTournament]) -> Markup {
    let title = frame.t("Tournaments", "賽事");
    let content = html! {
        h1 { (title) }
        @if stored.is_empty() { p { (frame.t("None has been played here yet.", "目前還沒有賽事。")) } }
        div .cards {
            @for StoredTournament { id, definition, course, .. } in stored.iter().rev() {
                a .card href={ "/tournaments/" (id.0) } {
                    h2 { (definition.name) }
                    p .facts {
                        @if course.is_finished { span { (frame.t("Finished", "已結束")) } } @else { strong .live { (frame.t("Unfinished", "未結束")) } }
                        span { (format_name(frame, definition.terms.format)) }
                        span { (definition.entrants.len()) (frame.t(" players", " 位參賽者")) }
                        span { (format_clock(definition.terms.clock)) }
                    }
                }
            }
        }
    };
    frame.page(title, &content)
}

/// The fields of a form that chooses games.
pub(super) fn filter_fields(frame: &Frame, filter: &Filter) -> Markup {
    let texts = [
        (
            "tournament",
            frame.t("Tournament", "賽事"),
            &filter.tournament,
        ),
        ("player", frame.t("Player", "參賽者"), &filter.player),
        ("opponent", frame.t("Opponent", "對手"), &filter.opponent),
    ];
    let seats = vec![
        ("first", frame.t("First", "先手")),
        ("second", frame.t("Second", "後手")),
    ];
    let results = ["1-0", "1/2-1/2", "0-1"]
        .map(|result| (result, result))
        .to_vec();
    let reasons = Reason::ALL
        .iter()
        .map(|&reason| (reason.as_str(), frame.language.reason(reason)))
        .collect();
    let choices = [
        ("seat", frame.t("Seat", "先後手"), &filter.seat, seats),
        ("result", frame.t("Result", "結果"), &filter.result, results),
        (
            "reason",
            frame.t("Ending", "結束原因"),
            &filter.reason,
            reasons,
        ),
    ];
    html! {
        @for (name, label, value) in texts { label { (label) input name=(name) value=(value) size="12"; } }
        @for (name, label, value) in [("since", frame.t("From", "起"), &filter.since), ("until", frame.t("To", "迄"), &filter.until)] {
            label { (label) input type="date" name=(name) value=(value); }
        }
        @for (name, label, chosen, options) in choices {
            label { (label) select name=(name) {
                option value="" { (frame.t("any", "不限")) }
                @for (value, text) in options { option value=(value) selected[value == chosen] { (text) } }
            } }
        }
    }
}

pub(crate) fn games(
    frame: &Frame,
    filter: &Filter,
    games: &[Record],
    next: Option<&Filter>,
) -> Markup {
    let title = frame.t("Games", "棋局");
    let content = html! {
        h1 { (title) }
        form .filters { (filter_fields(frame, filter)) button { (frame.t("Show", "篩選")) } }
        (game_table(frame, games, next))
    };
    frame.page(title, &content)
}

fn game_table(frame: &Frame, games: &[Record], next: Option<&Filter>) -> Markup {
    html! {
        @if games.is_empty() { p { (frame.t("No game matches.", "沒有符合的棋局。")) } } @else {
            div .scroll { table {
                tr {
                    th { (frame.t("Game", "局號")) } th .text { (frame.t("First", "先手")) } th .middle { (frame.t("Result", "結果")) }
                    th .text { (frame.t("Second", "後手")) } th .text { (frame.t("Ending", "結束原因")) }
                    th { (frame.t("Plies", "手數")) } th .text { (frame.t("Tournament", "賽事")) }
                }
                @for (game, id) in games.iter().filter_map(|game| Some((game, game.id?))) {
                    tr .faint[game.superseded_by.is_some()] {
                        td { a href=(frame.game_link(id)) { (id) } }
                        td .text { (frame.player_name(game.players.first.as_deref())) }
                        td .middle { a href=(frame.game_link(id)) { (result(game)) } }
                        td .text { (frame.player_name(game.players.second.as_deref())) }
                        td .text { (game.reason.map_or("", |reason| frame.language.reason(reason))) @if game.superseded_by.is_some() { (frame.t(", superseded", "，已被取代")) } }
                        td { (game.plies.len()) }
                        td .text { (game.tournament.as_deref().unwrap_or_default()) }
                    }
                }
            } }
        }
        @if let Some(next) = next { p { a rel="next" href={ "/games?" (next.query()) } { (frame.t("Older games →", "較早的棋局 →")) } } }
    }
}

pub(super) fn result(game: &Record) -> &'static str {
    match game.result {
        GameResult::Draw => "½-½",
        GameResult::Unfinished => "…",
        result => result.as_str(),
    }
}

/// Wins, draws and losses, from the left.
pub(super) fn bar(tally: Tally) -> Markup {
    let Tally {
        wins,
        draws,
        losses,
        ..
    } = tally;
    html! {
        svg .bar viewBox={ "0 0 " ((wins + draws + losses).max(1)) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            @for (color, x, width) in [("c0", 0, wins), ("c6", wins, draws), ("c1", wins + draws, losses)] {
                rect class=(color) x=(x) width=(width) height="1" {}
            }
        }
    }
}

pub(super) fn tally_cells(tally: Tally) -> Markup {
    html! {
        td { (tally.games) }
        td { (tally.wins) "-" (tally.draws) "-" (tally.losses) }
        td { (bar(tally)) }
        td { @if let Some(score) = tally.score() { (format!("{:.1}%", 100.0 * score)) } }
    }
}

pub(super) fn tally_headings(frame: &Frame) -> Markup {
    html! { th { (frame.t("Games", "局數")) } th { (frame.t("W-D-L", "勝-和-負")) } th {} th { (frame.t("Score", "得分率")) } }
}

pub(crate) fn player(
    frame: &Frame,
    filter: &Filter,
    results: &[PlayerResults],
    games: &[Record],
    next: Option<&Filter>,
) -> Markup {
    let own = |row: &PlayerResults| {
        let count = |holds: bool| if holds { row.games } else { 0 };
        let (wins, draws) = (
            count(row.result.winner() == Some(row.seat)),
            count(row.result == GameResult::Draw),
        );
        Tally {
            games: row.games,
            wins,
            draws,
            losses: row.games - wins - draws,
        }
    };
    let mut opponents = BTreeMap::<_, Vec<_>>::new();
    for row in results {
        opponents
            .entry(row.opponent.as_deref())
            .or_default()
            .push(own(row));
    }
    let in_seat = |seat| results.iter().filter(|row| row.seat == seat).map(own).sum();
    let totals = [
        (frame.t("All", "全部"), results.iter().map(own).sum()),
        (frame.t("Moving first", "先手"), in_seat(Seat::First)),
        (frame.t("Moving second", "後手"), in_seat(Seat::Second)),
    ];
    let content = html! {
        h1 { (filter.player) }
        p { a href={ "/explorer?seat=first&" (filter.query()) } { (frame.t("Its openings as the first player", "先手時的開局")) } }
        div .scroll { table {
            tr { th {} (tally_headings(frame)) }
            @for (name, tally) in totals { tr { th .text { (name) } (tally_cells(tally)) } }
            @for (name, tallies) in opponents {
                tr { td .text { (frame.t("against ", "對 ")) (frame.player_name(name)) } (tally_cells(tallies.into_iter().sum())) }
            }
        } }
        h2 { (frame.t("Games", "棋局")) }
        (game_table(frame, games, next))
    };
    frame.page(&filter.player, &content)
}
