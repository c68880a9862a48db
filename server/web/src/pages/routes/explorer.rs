//! The routes under `/explorer`.

use axum::http::StatusCode;
use axum::response::Response;

use crate::app::AppState;
use crate::diagnosis::diagnose;
use crate::error::HttpError;
use crate::pages::explorer::{self, Step};
use crate::pages::frame::Frame;
use crate::pages::plots;
use crate::pages::problem::Problem;
use crate::pages::request::{Page, reply};
use crate::params::{GameParams, OpeningParams, Params};

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Response {
    let page = async {
        let games = games?;
        let opening = opening?;
        let without_tree = |problem: Problem| {
            Page(
                problem.status(),
                explorer::problem_page(&frame, &games, &opening, &problem),
            )
        };
        let (query, place) = match games
            .to_query()
            .and_then(|query| Ok((query, opening.place()?)))
        {
            Ok(asked_for) => asked_for,
            Err(error) => return Ok(without_tree(Problem::of_failure(&games, error))),
        };

        let (tree, coverage) = app.explorers.soon(query, place.view).await?;
        if tree.games() == 0 {
            return Ok(without_tree(Problem::NoGames(
                diagnose(&app.store, &games).await?,
            )));
        }

        let status = if place.fault.is_some() {
            StatusCode::BAD_REQUEST
        } else {
            StatusCode::OK
        };
        let step = Step {
            games: &games,
            params: &opening,
            place: &place,
        };
        Ok(Page(status, explorer::page(&frame, &step, &tree, coverage)))
    };
    reply(&frame, page.await)
}

pub(super) async fn show_plots(
    app: AppState,
    frame: Frame,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Response {
    let page = async {
        let games = games?.0;
        let opening = opening?.0;
        let place = opening.place()?;
        if let Some(fault) = &place.fault {
            return Err(HttpError::bad_request(format!("line: {fault}")));
        }
        let tree = app.explorers.whole(games.to_query()?, place.view).await?;

        let frame = frame.clone();
        let draw = move || {
            let step = Step {
                games: &games,
                params: &opening,
                place: &place,
            };
            plots::page(&frame, &step, &tree)
        };
        app.heavy_work.run(draw).await
    };
    reply(&frame, page.await)
}
