//! A page of a ladder's ranking, and the search for a name in it.

use banqi_tournament::Placing;
use maud::{Markup, html};

use super::{player_link, strength};
use crate::ladders::LadderView;
use crate::pages::frame::{Frame, scrollable};
use crate::pages::standings::lamp;
use crate::pages::tally::win_draw_loss;
use crate::params::{RankingParams, encode};

const ROWS_PER_PAGE: usize = 50;

pub(super) fn section(frame: &Frame, ladder: &LadderView, params: &RankingParams) -> Markup {
    // One row more than fits tells whether there is another page.
    let matches = ladder.ranking.search(params.search.trim());
    let mut placings: Vec<_> = matches.skip(params.skip).take(ROWS_PER_PAGE + 1).collect();
    let has_more = placings.len() > ROWS_PER_PAGE;
    placings.truncate(ROWS_PER_PAGE);

    let page_at = |skip| {
        format!(
            "?{}",
            encode(&RankingParams {
                skip,
                ..params.clone()
            })
        )
    };
    let players = ladder.ranking.placings().len();
    html! {
        section #table {
            h2 { (frame.t("Ranking", "排名")) }
            form #search .filters role="search" {
                label {
                    (frame.t(format!("Find a name among {players}"), format!("在 {players} 位參賽者中尋找")))
                    input type="search" name="search" value=(params.search);
                }
                button { (frame.t("Find", "尋找")) }
            }
            @if placings.is_empty() {
                p #problem .problem {
                    @if players == 0 { (frame.t("Nobody has joined yet.", "目前還沒有人參加。")) }
                    @else { (frame.t("No name matches. ", "沒有符合的名稱。")) a href="?" { (frame.t("Show all", "顯示全部")) } }
                }
            } @else {
                (scrollable(frame.t("Ranking", "排名"), &table(frame, ladder, &placings)))
            }
            p .facts {
                @if params.skip > 0 {
                    a rel="prev" href=(page_at(params.skip.saturating_sub(ROWS_PER_PAGE))) { (frame.t("← Higher", "← 較高名次")) }
                }
                @if has_more { a rel="next" href=(page_at(params.skip + ROWS_PER_PAGE)) { (frame.t("Lower →", "較低名次 →")) } }
            }
            p .legend { (frame.t(
                "Ratings are in Elo, with 95% errors. One with a ? is provisional. Being away costs nothing.",
                "等級分以 Elo 表示，附 95% 誤差；標有 ? 者為暫定。不在線不會扣分。",
            )) }
        }
    }
}

fn table(frame: &Frame, ladder: &LadderView, placings: &[Placing]) -> Markup {
    html! {
        table #standings {
            tr {
                th { (frame.t("Rank", "名次")) }
                th .text { (frame.t("Player", "參賽者")) }
                th { (frame.t("Rating", "等級分")) }
                th .games { (frame.t("Games", "局數")) }
                th { (frame.t("W-D-L", "勝-和-負")) }
            }
            @for placing in placings { (row(frame, ladder, placing)) }
        }
    }
}

fn row(frame: &Frame, ladder: &LadderView, placing: &Placing) -> Markup {
    let career = placing.career;
    html! {
        tr data-key=(placing.name) {
            td { @if !placing.is_baseline { (placing.rank) } }
            td .text.name {
                @if let Some(activity) = &ladder.activity {
                    (lamp(frame, activity.connected.binary_search(&placing.player).is_ok()))
                }
                strong { (player_link(frame, ladder, placing.name)) }
                @if placing.is_baseline { " " span .tag { (frame.t("baseline", "基準")) } }
            }
            td { (strength(frame, career.strength)) }
            td .games { (career.games()) }
            td { (win_draw_loss(frame, [career.wins, career.draws, career.losses], None)) }
        }
    }
}
