//! A tournament's table, with the points that each player took from each other.

use std::cmp::Ordering;

use banqi_ratings::Rating;
use banqi_tournament::{Criterion, Medal, Points, Row, Tiebreak};
use maud::{Markup, html};

use super::frame::{Frame, scrollable};
use super::ladder::strength;
use super::published_player::section_id;
use super::tally::win_draw_loss;
use crate::params::GameParams;
use crate::tournament_view::TournamentView;
use crate::tournament_views::Presence;

/// With more players, the standings have no cross-table.
const MOST_CROSSED: usize = 24;
/// With more players, the rows are set closer beside live boards.
const MOST_ROOMY: usize = 16;
const LONGEST_HEADING: usize = 7;

/// `presence` tells who is connected, if the tournament is being played on this server.
pub(super) fn standings(
    frame: &Frame,
    view: &TournamentView,
    presence: Option<&Presence>,
) -> Markup {
    let rows = &view.rows;
    let ratings = view.standings.ratings();
    let crossed = if rows.len() <= MOST_CROSSED {
        &rows[..]
    } else {
        &[]
    };
    let has_byes = rows.iter().any(|row| !row.byes.is_empty());
    let has_ties = rows
        .iter()
        .any(|row| !row.tiebreaks.is_empty() && !row.against.is_empty());
    let is_unrated = |row: &Row| {
        row.strength.is_none() && !row.against.is_empty() && !ratings.contains_key(&row.name)
    };
    let about_elo = frame.t(
        "Elo is given only within the largest group of players who have taken points from each other.",
        "只有彼此互有得分的最大一群參賽者才有 Elo。",
    );

    let table = html! {
        table #standings .crowded[rows.len() > MOST_ROOMY] {
            tr {
                th { (frame.t("Rank", "名次")) }
                th .text { (frame.t("Player", "參賽者")) }
                th { (frame.t("Points", "積分")) }
                th { (frame.t("W-D-L", "勝-和-負")) }
                th { "Elo" }
                @for row in crossed { th .middle.crossed title=(row.name) { span { (heading(view, row)) } } }
                @if has_byes { th .byes { (frame.t("From byes", "輪空得分")) } }
                @if has_ties { th .text.ties { (frame.t("Tie-breaks", "輔分")) } }
            }
            @for row in rows {
                tr data-key=(row.name) {
                    td { (rank(frame, row)) }
                    td .text.name { (player(frame, view, row, presence)) }
                    td .total { (row.points) }
                    td .results { (win_draw_loss(frame, [row.wins, row.draws, row.losses], games_of(frame, view, row).as_ref())) }
                    td .elo {
                        @if let Some(own) = row.strength { (strength(frame, own)) }
                        @else if let Some(rating) = ratings.get(&row.name) { (elo(*rating)) }
                    }
                    @for other in crossed {
                        td .middle.crossed.own[other.name == row.name] data-key=(other.name) { (cell(frame, view, row, other)) }
                    }
                    @if has_byes {
                        td .byes { @if !row.byes.is_empty() { (row.byes.iter().map(|_| Points::BYE).sum::<Points>()) } }
                    }
                    @if has_ties { td .text.ties { small { (tiebreaks(frame, row)) } } }
                }
            }
        }
    };
    html! {
        (scrollable(frame.t("Standings", "積分表"), &table))
        @if rows.iter().any(is_unrated) { p .legend { (about_elo) } }
    }
}

/// The filter for the games that make up a row. A published site has no filters.
fn games_of(frame: &Frame, view: &TournamentView, row: &Row) -> Option<GameParams> {
    frame.is_served().then(|| GameParams {
        player: row.name.clone(),
        stage: "main".into(),
        ..GameParams::of_tournament(view.name.as_deref().unwrap_or_default())
    })
}

fn rank(frame: &Frame, row: &Row) -> Markup {
    let name = |medal| match medal {
        Medal::Gold => frame.t("Gold", "金牌"),
        Medal::Silver => frame.t("Silver", "銀牌"),
        Medal::Bronze => frame.t("Bronze", "銅牌"),
    };
    html! { span .rank data-medal=[row.medal.map(Medal::as_str)] title=[row.medal.map(name)] { (row.rank_text()) } }
}

fn player(frame: &Frame, view: &TournamentView, row: &Row, presence: Option<&Presence>) -> Markup {
    let profile = view.standings.profile(&row.name);
    html! {
        @if let Some(presence) = presence { (lamp(frame, presence.connected.contains(&row.name))) }
        strong { (frame.player_name(Some(&row.name))) }
        @if row.is_baseline { " " span .tag { (frame.t("baseline", "基準")) } }
        @if row.is_withdrawn { " " span .tag.withdrawn { (frame.t("withdrawn", "已退賽")) } }
        @for text in [profile.authors, profile.country].into_iter().flatten() { " " small .profile { (text) } }
    }
}

pub(super) fn lamp(frame: &Frame, is_connected: bool) -> Markup {
    let title = if is_connected {
        frame.t("Connected", "已連線")
    } else {
        frame.t("Not connected", "未連線")
    };
    html! { span .lamp.on[is_connected] role="img" aria-label=(title) title=(title) {} }
}

fn elo(Rating { elo, error }: Rating) -> Markup {
    html! {
        (format!("{elo:+.0}"))
        @if let Some(error) = error { small { (format!(" ±{error:.0}")) } }
    }
}

fn tiebreaks(frame: &Frame, row: &Row) -> Markup {
    let name = |criterion| match criterion {
        Criterion::Playoff(_) => frame.t("play-off", "加賽"),
        Criterion::Tiebreak(Tiebreak::HeadToHead) => frame.t("head to head", "對戰成績"),
        Criterion::Tiebreak(Tiebreak::SonnebornBerger) => frame.t("S-B", "索伯分"),
        Criterion::Tiebreak(Tiebreak::Wins) => frame.t("wins", "勝局"),
    };
    html! {
        @for (index, &(criterion, value)) in row.tiebreaks.iter().enumerate() {
            @if index > 0 { (frame.t(", ", "、")) }
            (name(criterion)) " " (value)
        }
    }
}

/// Returns the heading of a player's column in the cross-table. A long name keeps both its ends,
/// since names that begin alike mostly differ at the end.
fn heading(view: &TournamentView, row: &Row) -> String {
    if let Some(short) = view.standings.profile(&row.name).short {
        return short;
    }
    let letters: Vec<_> = row.name.chars().collect();
    if letters.len() <= LONGEST_HEADING {
        return row.name.clone();
    }
    let start = String::from_iter(&letters[..3]);
    let end = String::from_iter(&letters[letters.len() - 2..]);
    format!("{start}…{end}")
}

/// Shows the points that `row` took from `other`, as a link to their games.
fn cell(frame: &Frame, view: &TournamentView, row: &Row, other: &Row) -> Markup {
    let Some(points) = row.against.get(&other.name) else {
        return html! {};
    };
    let theirs = other.against.get(&row.name).copied().unwrap_or_default();
    let class = match points.cmp(&theirs) {
        Ordering::Greater => "points won",
        Ordering::Equal => "points level",
        Ordering::Less => "points lost",
    };

    let link = match games_of(frame, view, row) {
        Some(games) => {
            let opponent = other.name.clone();
            Some(frame.link_with("games", &GameParams { opponent, ..games }))
        }
        None => frame
            .player_link(&row.name)
            .zip(section_id(frame, &other.name))
            .map(|(page, section)| format!("{page}#{section}")),
    };
    html! { a class=(class) href=[link] { (points) } }
}
