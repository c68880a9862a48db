//! A player's page on a published site. Such a site has no filters, so the table links here.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use banqi_rules::Seat;
use banqi_tournament::Row;
use maud::{Markup, html};

use super::frame::{Frame, Site};
use super::schedule::fixture;
use super::{tally, words};
use crate::tournament_view::{Fixture, TournamentView};

/// Each player's place in the table, by which its page is named. A name may be no valid file name.
#[derive(Clone, Debug)]
pub(crate) struct PlayerNumbers(Arc<HashMap<String, usize>>);

impl PlayerNumbers {
    pub(crate) fn of(rows: &[Row]) -> Self {
        let names = rows.iter().map(|row| row.name.clone());
        Self(Arc::new(names.zip(1..).collect()))
    }

    pub(crate) fn stem(&self, name: &str) -> Option<String> {
        Some(format!("player-{}", self.0.get(name)?))
    }
}

/// The id of the section with the games against `opponent`.
pub(super) fn section_id(frame: &Frame, opponent: &str) -> Option<String> {
    match &frame.site {
        Site::Published { players, .. } => players.stem(opponent),
        Site::Served(_) => None,
    }
}

/// Each row of the table, with its player's games.
pub(crate) fn games_by_player(view: &TournamentView) -> Vec<(&Row, Vec<&Fixture>)> {
    let mut games = HashMap::<_, Vec<_>>::new();
    for game in &view.fixtures {
        let players = view.players_of(game);
        games.entry(players.first).or_default().push(game);
        if players.second != players.first {
            games.entry(players.second).or_default().push(game);
        }
    }
    let rows = view.rows.iter();
    rows.map(|row| (row, games.remove(row.name.as_str()).unwrap_or_default()))
        .collect()
}

pub(crate) fn published_player(
    frame: &Frame,
    view: &TournamentView,
    row: &Row,
    games: &[&Fixture],
) -> Markup {
    let mut by_opponent = BTreeMap::<_, Vec<_>>::new();
    let mut by_playoff = BTreeMap::<_, Vec<_>>::new();
    for &game in games {
        let players = view.players_of(game);
        let seat = if players.first == row.name {
            Seat::First
        } else {
            Seat::Second
        };
        match game.playoff {
            0 => by_opponent.entry(players[!seat]).or_default().push(game),
            number => by_playoff.entry(number).or_default().push(game),
        }
    }

    let content = html! {
        h1 { (row.name) }
        p .facts {
            a href=(frame.file_name("index")) { (view.name.as_deref().unwrap_or(frame.t("Standings", "積分表"))) }
            @if !row.is_baseline { span { (frame.t("Rank ", "名次 ")) strong { (row.rank) } } }
            span { (frame.t("Points ", "積分 ")) strong { (row.points) } }
            span { (frame.t("W-D-L ", "勝-和-負 ")) (tally::win_draw_loss(frame, [row.wins, row.draws, row.losses], None)) }
            @for &round in &row.byes { span { (words::round(frame, round)) (frame.t(": bye", "輪空")) } }
        }
        div .rounds {
            @for (opponent, games) in by_opponent {
                @let points = row.against.get(opponent).copied().unwrap_or_default();
                section id=[section_id(frame, opponent)] {
                    h2 { (frame.t(format!("Against {opponent}: {points}"), format!("對 {opponent}：{points} 分"))) }
                    @for game in games { (fixture(frame, view, game, false)) }
                }
            }
            @for (number, games) in by_playoff {
                section .playoff {
                    h2 { (words::playoff(frame, number)) }
                    @for game in games { (fixture(frame, view, game, false)) }
                }
            }
        }
    };
    frame.page(&row.name, &content)
}
