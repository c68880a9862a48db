//! From a request to its page.

use axum::extract::{Path, Request};
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use banqi_formats::Format;
use banqi_tournament::TournamentId;

use super::explorer::Step;
use super::frame::Frame;
use super::game::GameSource;
use super::request::reply;
use super::tournament::Live;
use super::{explorer, game, game_list, player, plots, tournament, tournament_list, upload};
use crate::app::{App, AppState, Routes};
use crate::blocking::run_blocking;
use crate::error::HttpError;
use crate::feeds::MOST_BOARDS;
use crate::params::{GameParams, OpeningParams, Params};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .route("/", get(list_tournaments))
        .route("/tournaments", get(list_tournaments))
        .route("/tournaments/{id}", get(show_tournament))
        .route("/games", get(list_games))
        .route("/games/{id}", get(show_game))
        .route("/games/{id}/record.cdc", get(download_record))
        .route("/player", get(show_player))
        .route("/explorer", get(show_explorer))
        .route("/explorer/plots", get(show_plots))
        .route("/view", get(show_upload_form).post(show_upload))
        .fallback(not_found)
}

async fn not_found(frame: Frame) -> Response {
    reply(&frame, Err(HttpError::not_found("there is no such page")))
}

async fn list_tournaments(app: AppState, frame: Frame) -> Response {
    let page = async {
        let stored = app.store.tournaments().all().await?;
        Ok(tournament_list::page(&frame, &stored))
    };
    reply(&frame, page.await)
}

async fn show_tournament(app: AppState, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let view = app.tournaments.get(&id).await?;
        let live = live_state(&app, view.tournament.id).await;

        let frame = frame.clone();
        run_blocking(move || tournament::tournament(&frame, &view, live.as_ref())).await
    };
    reply(&frame, page.await)
}

/// Returns `None` unless this server hosts the tournament.
async fn live_state(app: &App, id: TournamentId) -> Option<Live> {
    let mut hosted = app.server.tournaments().into_iter();
    let tournament = hosted.find(|tournament| tournament.id() == id)?;
    Some(Live {
        status: tournament.status().await.ok()?,
        games: tournament.live_games(MOST_BOARDS),
        port: app.players_port,
    })
}

async fn list_games(app: AppState, frame: Frame, params: Params<GameParams>) -> Response {
    let page = async {
        let params = params?;
        let games = app.game_page(&params).await?;
        Ok(game_list::page(&frame, &params, &games))
    };
    reply(&frame, page.await)
}

async fn show_player(app: AppState, frame: Frame, params: Params<GameParams>) -> Response {
    let page = async {
        let name = params?.0.player;
        let games = app.game_page(&GameParams::of_player(&name)).await?;
        if name.is_empty() || games.games.is_empty() {
            let message = format!("no game of the player {name:?} has started");
            return Err(HttpError::not_found(message));
        }

        let results = app.store.records().results_of(&name).await?;
        Ok(player::page(&frame, &name, &results, &games))
    };
    reply(&frame, page.await)
}

async fn show_game(app: AppState, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let stored = app.game(&id).await?;
        let hosted = app.server.tournaments();
        let is_live = hosted
            .iter()
            .any(|tournament| tournament.live_game(stored.id).is_some());
        let source = if is_live {
            GameSource::Live
        } else {
            GameSource::Stored
        };
        let annotation = app.annotation(stored.id).await?;

        let frame = frame.clone();
        run_blocking(move || game::game(&frame, &stored.record, source, annotation.as_ref())).await
    };
    reply(&frame, page.await)
}

async fn download_record(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let game = app.game(&id).await?;
    let disposition = format!("attachment; filename=game-{}.cdc", game.id);
    let text = Format::Cdc.write(&game.record);
    Ok(([(CONTENT_DISPOSITION, disposition)], text).into_response())
}

async fn show_upload_form(frame: Frame) -> Response {
    reply(&frame, Ok(upload::form(&frame)))
}

async fn show_upload(app: AppState, frame: Frame, request: Request) -> Response {
    let page = async {
        let file = upload::receive(request).await?;

        let frame = frame.clone();
        app.heavy_work
            .run(move || upload::page(&frame, file))
            .await?
    };
    reply(&frame, page.await)
}

async fn show_explorer(
    app: AppState,
    frame: Frame,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Response {
    let page = async {
        let games = games?;
        let opening = opening?;
        let step = Step {
            games: &games,
            opening: &opening,
            line: opening.line()?,
            view: opening.view()?,
        };
        let tree = app.explorers.get(games.to_query()?, step.view).await?;
        Ok(explorer::page(&frame, &step, &tree))
    };
    reply(&frame, page.await)
}

async fn show_plots(
    app: AppState,
    frame: Frame,
    games: Params<GameParams>,
    opening: Params<OpeningParams>,
) -> Response {
    let page = async {
        let tree = app
            .explorers
            .get(games?.to_query()?, opening?.view()?)
            .await?;

        let frame = frame.clone();
        app.heavy_work.run(move || plots::page(&frame, &tree)).await
    };
    reply(&frame, page.await)
}
