//! The routes under `/api/games`.

use axum::Json;
use axum::extract::Path;
use axum::response::Response;
use banqi_bots::Annotation;
use banqi_formats::Record;
use serde::Serialize;

use crate::app::AppState;
use crate::error::HttpError;
use crate::feeds::Topic;
use crate::params::{GameParams, Params};

#[derive(Serialize)]
pub(super) struct GamesReply {
    games: Vec<Record>,
    /// The path of the next page, if there is one.
    next: Option<String>,
}

pub(super) async fn list(
    app: AppState,
    params: Params<GameParams>,
) -> Result<Json<GamesReply>, HttpError> {
    let page = app.game_page(&params?.0).await?;
    Ok(Json(GamesReply {
        games: page.games,
        next: page
            .next
            .map(|next| format!("/api/games?{}", next.encode())),
    }))
}

pub(super) async fn record(
    app: AppState,
    Path(id): Path<String>,
) -> Result<Json<Record>, HttpError> {
    Ok(Json(app.game(&id).await?.record))
}

pub(super) async fn annotation(
    app: AppState,
    Path(id): Path<String>,
) -> Result<Json<Annotation>, HttpError> {
    let game = app.game(&id).await?;
    let annotation = app.annotation(game.id).await?.ok_or_else(|| {
        HttpError::not_found(format!(
            "game {id} has no commentary; `banqi annotate --store` makes it"
        ))
    })?;
    Ok(Json(annotation))
}

pub(super) async fn events(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let game = app.game(&id).await?;
    Ok(app.feeds.stream(Topic::Game(game.id)))
}
