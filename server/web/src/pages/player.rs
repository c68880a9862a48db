//! One player's results and games.

use std::collections::BTreeMap;

use banqi_analysis::Tally;
use banqi_rules::{GameResult, Seat};
use banqi_store::PlayerResults;
use maud::{Markup, html};

use super::frame::Frame;
use super::{game_list, tally};
use crate::app::GamePage;
use crate::params::GameParams;

pub(super) fn page(
    frame: &Frame,
    name: &str,
    results: &[PlayerResults],
    games: &GamePage,
) -> Markup {
    let in_seat = |seat| {
        results
            .iter()
            .filter(|row| row.seat == seat)
            .map(tally_of)
            .sum()
    };
    let totals = [
        (frame.t("All", "全部"), results.iter().map(tally_of).sum()),
        (frame.t("Moving first", "先手"), in_seat(Seat::First)),
        (frame.t("Moving second", "後手"), in_seat(Seat::Second)),
    ];

    let mut by_opponent = BTreeMap::<_, Vec<Tally>>::new();
    for row in results {
        let opponent = row.opponent.as_deref();
        by_opponent.entry(opponent).or_default().push(tally_of(row));
    }

    let content = html! {
        h1 { (name) }
        p {
            a href={ "/explorer?seat=first&" (GameParams::of_player(name).encode()) } {
                (frame.t("Its openings as the first player", "先手時的開局"))
            }
        }
        div .scroll { table {
            tr { th {} (tally::headings(frame)) }
            @for (heading, total) in totals {
                tr { th .text { (heading) } (tally::cells(total)) }
            }
            @for (opponent, tallies) in by_opponent {
                tr {
                    td .text { (frame.t("against ", "對 ")) (frame.player_name(opponent)) }
                    (tally::cells(tallies.into_iter().sum()))
                }
            }
        } }
        h2 { (frame.t("Games", "棋局")) }
        (game_list::table(frame, games))
    };
    frame.page(name, &content)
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
