//! Why a page has no games to show, in words that stand beside its form.

use axum::http::StatusCode;
use banqi_analysis::openings::{LineError, LineFault};
use maud::{Markup, html};

use super::filters::label;
use super::frame::Frame;
use crate::diagnosis::Diagnosis;
use crate::error::HttpError;
use crate::params::GameParams;

pub(super) enum Problem {
    Failed(HttpError),
    LacksPlayer,
    NoGames(Diagnosis),
}

impl Problem {
    /// Puts the one mistake that the form itself allows into the form's words.
    pub(super) fn of_failure(params: &GameParams, error: HttpError) -> Self {
        if params.lacks_player() {
            Self::LacksPlayer
        } else {
            Self::Failed(error)
        }
    }

    pub(super) const fn status(&self) -> StatusCode {
        match self {
            Self::Failed(error) => error.status,
            Self::LacksPlayer => StatusCode::BAD_REQUEST,
            Self::NoGames(_) => StatusCode::OK,
        }
    }

    /// `link` leads to the same page with another filter.
    pub(super) fn draw(&self, frame: &Frame, link: impl Fn(&GameParams) -> String) -> Markup {
        match self {
            Self::Failed(error) => html! { p #problem .problem lang="en" { (error.message) } },
            Self::LacksPlayer => html! {
                p #problem .problem { (frame.t(
                    "An opponent, a seat and an outcome need a player. Fill in the player’s name too.",
                    "對手、先後手與勝負都是針對某位參賽者而言，請一併填入參賽者的名稱。",
                )) }
            },
            Self::NoGames(diagnosis) => {
                html! { p #problem .problem { (explain(frame, diagnosis, link)) } }
            }
        }
    }
}

fn explain(frame: &Frame, diagnosis: &Diagnosis, link: impl Fn(&GameParams) -> String) -> Markup {
    let links = |choices: Vec<(&str, &GameParams)>| {
        html! {
            @for (index, (text, params)) in choices.into_iter().enumerate() {
                @if index > 0 { (frame.t(", ", "、")) }
                a href=(link(params)) { (text) }
            }
        }
    };
    match diagnosis {
        Diagnosis::EmptyDatabase => html! {
            (frame.t(
                "The database has no games yet. Play some with `banqi run`, or add records with `banqi import`.",
                "資料庫裡還沒有棋局。請用 `banqi run` 進行比賽，或用 `banqi import` 匯入棋譜。",
            ))
        },
        Diagnosis::NothingToCount => html! {
            (frame.t(
                "Games match, but none has an opening to count: each is unfinished, superseded or without a ply.",
                "有符合的棋局，但都沒有可統計的開局：它們尚未結束、已被取代，或一手也沒下。",
            ))
        },
        Diagnosis::UnknownName {
            field,
            name,
            suggestions,
        } => html! {
            @if *field == "tournament" {
                (frame.t(format!("No game is of a tournament named “{name}”."), format!("沒有任何棋局屬於名為「{name}」的賽事。")))
            } @else {
                (frame.t(format!("No game has a player named “{name}”."), format!("沒有任何棋局有名為「{name}」的參賽者。")))
            }
            @if !suggestions.is_empty() {
                (frame.t(" Similar names: ", "相近的名稱："))
                (links(suggestions.iter().map(|(name, params)| (name.as_str(), params)).collect()))
            }
        },
        Diagnosis::TooNarrow(wider) => html! {
            (frame.t("No game matches all these filters.", "沒有棋局同時符合這些條件。"))
            @if !wider.is_empty() {
                (frame.t(" Some match without: ", "移除以下任一條件就有棋局符合："))
                (links(wider.iter().map(|(field, params)| (label(frame, field), params)).collect()))
            }
        },
    }
}

pub(super) fn impossible_line(frame: &Frame, error: &LineError) -> Markup {
    let cause = match error.cause {
        LineFault::NoPly => "不是著法。翻子請寫成 b2 或 b2(K)，走子請寫成 b2-b3，座標從 a1 到 d8",
        LineFault::NoPiece => "沒有寫出翻到的棋子。請寫成 b2(K)，或改用「只看著法」",
        LineFault::NoHabit => "不是著法類型",
        LineFault::Illegal(_) => "在該盤面不合規則",
    };
    let ply = error.sound_plies + 1;
    let text = frame.t(
        format!("No game can have this line: {error}. What comes before that ply is shown."),
        format!(
            "不可能有這樣的開局：第 {ply} 手「{}」{cause}。以下顯示該手之前的盤面。",
            error.word
        ),
    );
    html! { p #problem .problem { (text) } }
}
