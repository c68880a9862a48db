//! One player's results and games.

use std::collections::BTreeMap;

use banqi_analysis::Tally;
use banqi_rules::{GameResult, Seat};
use banqi_store::PlayerResults;
use maud::{Markup, html};

use super::frame::{Frame, scrollable};
use super::problem::Problem;
use super::{filters, game_list, tally};
use crate::app::GamePage;
use crate::params::GameParams;

pub(super) fn page(
    frame: &Frame,
    name: &str,
    results: &[PlayerResults],
    games: &GamePage,
) -> Markup {
    let all = GameParams::of_player(name);
    let content = html! {
        h1 { (name) }
        p .facts { (links_to_openings(frame, &all)) }
        (results_table(frame, &all, results, |opponent| frame.player_name(opponent)))
        h2 { (frame.t("Games", "棋局")) }
        (game_list::stored_games(frame, games))
    };
    frame.page(name, &content)
}

fn in_seat(all: &GameParams, seat: Seat) -> GameParams {
    GameParams {
        seat: seat.to_string(),
        ..all.clone()
    }
}

pub(super) fn links_to_openings(frame: &Frame, all: &GameParams) -> Markup {
    let link = |seat| frame.link_with("explorer", &in_seat(all, seat));
    html! {
        a href=(link(Seat::First)) { (frame.t("Its openings moving first", "先手時的開局")) }
        a href=(link(Seat::Second)) { (frame.t("Its openings moving second", "後手時的開局")) }
    }
}

/// The results of the games in `all`: in all, by seat, and against each opponent.
pub(super) fn results_table(
    frame: &Frame,
    all: &GameParams,
    results: &[PlayerResults],
    opponent_name: impl Fn(Option<&str>) -> Markup,
) -> Markup {
    let moving = |seat| match seat {
        Seat::First => frame.t("Moving first", "先手"),
        Seat::Second => frame.t("Moving second", "後手"),
    };
    let sum = |is_counted: &dyn Fn(&&PlayerResults) -> bool| -> Tally {
        results.iter().filter(is_counted).map(tally_of).sum()
    };

    let mut by_opponent = BTreeMap::<_, Vec<Tally>>::new();
    for row in results {
        let opponent = row.opponent.as_deref();
        by_opponent.entry(opponent).or_default().push(tally_of(row));
    }
    let against = |opponent: &str| GameParams {
        opponent: opponent.into(),
        ..all.clone()
    };

    let table = html! {
        table #results {
            tr { td {} (tally::headings(frame)) }
            tr { th .text { (frame.t("All", "全部")) } (tally::cells(frame, sum(&|_| true), Some(all))) }
            @for seat in Seat::ALL {
                tr {
                    th .text { (moving(seat)) }
                    (tally::cells(frame, sum(&|row| row.seat == seat), Some(&in_seat(all, seat))))
                }
            }
            @for (opponent, tallies) in by_opponent {
                tr {
                    td .text.name { (frame.t("against ", "對 ")) (opponent_name(opponent)) }
                    (tally::cells(frame, tallies.into_iter().sum(), opponent.map(against).as_ref()))
                }
            }
        }
    };
    scrollable(frame.t("Results", "戰績"), &table)
}

/// Asks for a player's name, and says what is wrong with the one that was given.
pub(super) fn search(frame: &Frame, params: &GameParams, problem: Option<&Problem>) -> Markup {
    let title = frame.t("Find a player", "尋找參賽者");
    let content = html! {
        h1 { (title) }
        form #filters .filters data-names=(frame.link("api/names")) {
            (filters::field(frame, "player", &params.player))
            button { (frame.t("Show", "顯示")) }
            (filters::name_lists())
        }
        @if let Some(problem) = problem { (problem.draw(frame, |params| frame.link_with("player", params))) }
    };
    frame.page(title, &content)
}

fn tally_of(row: &PlayerResults) -> Tally {
    let mut tally = Tally {
        games: row.games,
        ..Tally::default()
    };
    if row.result.winner() == Some(row.seat) {
        tally.wins = row.games;
    } else if row.result == GameResult::Draw {
        tally.draws = row.games;
    } else {
        tally.losses = row.games;
    }
    tally
}
