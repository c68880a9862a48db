//! One player of a ladder: its rating's history, its score against each opponent, and its games.

use banqi_store::PlayerResults;
use banqi_tournament::Placing;
use maud::{Markup, html};

use super::{history, player_link, strength};
use crate::app::GamePage;
use crate::ladders::LadderView;
use crate::pages::frame::Frame;
use crate::pages::game_list;
use crate::pages::player::{links_to_openings, results_table};
use crate::params::GameParams;

/// `all` chooses the player's games on this ladder.
pub(in crate::pages) fn player(
    frame: &Frame,
    ladder: &LadderView,
    placing: &Placing,
    all: &GameParams,
    results: &[PlayerResults],
    games: &GamePage,
) -> Markup {
    let career = placing.career;
    let profile = placing.profile;
    let opponent = |name: Option<&str>| player_link(frame, ladder, name.unwrap_or_default());

    let content = html! {
        h1 { (placing.name) }
        p .facts {
            a href=(frame.link(&format!("tournaments/{}", ladder.id.0))) { (ladder.name) }
            @if placing.rank > 0 { span #rank { (frame.t("Rank ", "名次 ")) (placing.rank) } }
            span #rating { (frame.t("Rating ", "等級分 ")) (strength(frame, career.strength)) }
            @if placing.is_withdrawn { span .tag { (frame.t("removed", "已移除")) } }
            @for text in [&profile.authors, &profile.country].into_iter().flatten() { span { (text) } }
            (links_to_openings(frame, all))
        }
        @if career.games() == 0 {
            p { (frame.t("It has had no rated game yet.", "尚未有計分的棋局。")) }
        } @else {
            @if !career.strength.is_fixed() { (history::graph(frame, &career.history())) }
            (results_table(frame, all, results, opponent))
        }
        @if !games.games.is_empty() {
            h2 { (frame.t("Games", "棋局")) }
            (game_list::stored_games(frame, games))
        }
    };
    frame.page(placing.name, &content)
}
