//! A tournament's table, with the points that each player took from each other.

use std::cmp::Ordering;

use banqi_host::admin::Status;
use banqi_ratings::Rating;
use banqi_rules::Seat;
use banqi_tournament::{Criterion, GameState, Medal, Points, Row, Tiebreak};
use maud::{Markup, html};

use super::frame::Frame;
use crate::params::GameParams;
use crate::tournament_view::{ListedGame, TournamentView};

/// With more players, the standings have no cross-table.
const MOST_CROSSED: usize = 24;
/// With more games between two players, a published page shows only their sum.
const MOST_LINKS_IN_A_CELL: usize = 8;
const LONGEST_HEADING: usize = 7;

/// `status` tells who is connected, if this server hosts the tournament.
pub(super) fn standings(frame: &Frame, view: &TournamentView, status: Option<&Status>) -> Markup {
    let rows = view.standings.rows();
    let ratings = view.standings.ratings();
    let crossed = if rows.len() <= MOST_CROSSED {
        &rows[..]
    } else {
        &[]
    };
    let has_ties = rows
        .iter()
        .any(|row| !row.tiebreaks.is_empty() && !row.against.is_empty());
    let about_elo = frame.t(
        "Only among players who have taken points from each other",
        "僅適用於彼此互有得分的參賽者",
    );

    html! {
        div .scroll { table #standings {
            tr {
                th { (frame.t("Rank", "名次")) }
                th .text { (frame.t("Player", "參賽者")) }
                th { (frame.t("Points", "積分")) }
                th { (frame.t("W-D-L", "勝-和-負")) }
                th title=(about_elo) { "Elo" }
                @for row in crossed { th .middle title=(row.name) { (heading(view, row)) } }
                @if has_ties { th .text { (frame.t("Tie-breaks", "輔分")) } }
            }
            @for row in &rows {
                @let medal = row.medal.map(Medal::as_str);
                tr {
                    td { span class={ "rank " (medal.unwrap_or_default()) } title=[medal] { (row.rank) } }
                    td .text { (player(frame, view, row, status)) }
                    td {
                        strong { (row.points) }
                        @if !row.byes.is_empty() { " " small { (frame.t("with a bye", "含輪空")) } }
                    }
                    td { (row.wins) "-" (row.draws) "-" (row.losses) }
                    td { @if let Some(rating) = ratings.get(&row.name) { (elo(*rating)) } }
                    @for other in crossed {
                        @if other.name == row.name {
                            td .middle.own {}
                        } @else {
                            td .middle { (cell(frame, view, row, other)) }
                        }
                    }
                    @if has_ties { td .text { small { (tiebreaks(frame, row)) } } }
                }
            }
        } }
    }
}

fn player(frame: &Frame, view: &TournamentView, row: &Row, status: Option<&Status>) -> Markup {
    let profile = view.standings.profile(&row.name);
    html! {
        @if let Some(status) = status { (lamp(frame, status, &row.name)) }
        strong { (frame.player_name(Some(&row.name))) }
        @if row.is_withdrawn { " " small { (frame.t("withdrawn", "已退賽")) } }
        @for text in [profile.authors, profile.country].into_iter().flatten() { " " small { (text) } }
    }
}

/// Shows whether the player is connected.
fn lamp(frame: &Frame, status: &Status, name: &str) -> Markup {
    let mut players = status.players.iter();
    let is_connected = players.any(|player| player.name == name && player.address.is_some());
    let title = if is_connected {
        frame.t("Connected", "已連線")
    } else {
        frame.t("Not connected", "未連線")
    };
    html! { span .lamp.on[is_connected] title=(title) {} }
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
        @for &(criterion, value) in &row.tiebreaks { (name(criterion)) " " (value) "　" }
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

/// Shows the points that `row` took from `other`, as links to their games.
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

    if frame.is_served() {
        let games = GameParams {
            player: row.name.clone(),
            opponent: other.name.clone(),
            ..GameParams::of_tournament(&view.tournament.definition.name)
        };
        return html! { a class=(class) href={ "/games?" (games.encode()) } { (points) } };
    }

    // A published page has no lists of games, so each game has its own link.
    let games = games_between(view, row, other);
    if games.len() > MOST_LINKS_IN_A_CELL {
        return html! { span class=(class) { (points) } };
    }
    html! {
        @for (game, points) in games {
            a class=(class) href=(frame.game_link(game.id)) {
                @if points == Points::DRAW { "½" } @else { (points) }
            }
        }
    }
}

/// The games that make up the points which `row` took from `other`, with what each brought.
fn games_between<'a>(
    view: &'a TournamentView,
    row: &Row,
    other: &Row,
) -> Vec<(&'a ListedGame, Points)> {
    let definition = &view.tournament.definition;
    let player = definition.id_of(&row.name);
    let opponent = definition.id_of(&other.name);

    let mut games = Vec::new();
    for game in view.schedule.iter().filter(|game| !game.is_playoff) {
        let is_players_seat = |&seat: &Seat| {
            Some(game.players[seat]) == player && Some(game.players[!seat]) == opponent
        };
        if let GameState::Ended(outcome) = game.state
            && let Some(seat) = Seat::ALL.into_iter().find(is_players_seat)
        {
            games.push((game, Points::of_result(outcome.result, seat)));
        }
    }
    games
}
