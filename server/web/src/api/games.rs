//! The routes under `/api/games`.

use std::collections::BTreeSet;

use axum::Json;
use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use banqi_bots::AnnotationReport;
use banqi_formats::Record;
use banqi_rules::Ply;
use banqi_store::Names;
use serde::{Deserialize, Serialize};

use crate::app::{AppState, StoredGame};
use crate::diagnosis::MOST_NAMES;
use crate::error::HttpError;
use crate::feeds::Topic;
use crate::params::{GameParams, Params, encode, game_id};
use crate::snapshot::{Board, GameVersion};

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
            .map(|next| format!("/api/games?{}", encode(&next))),
    }))
}

pub(super) async fn record(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let reply = |game: StoredGame| Json(game.record).into_response();
    app.with_game(game_id(&id)?, reply).await
}

pub(super) async fn annotation(
    app: AppState,
    Path(id): Path<String>,
) -> Result<Json<AnnotationReport>, HttpError> {
    let id = game_id(&id)?;
    app.ending_of(id).await?;
    let annotation = app.annotation(id).await?.ok_or_else(|| {
        HttpError::not_found(format!(
            "game {id} has no commentary; `banqi annotate --store` makes it"
        ))
    })?;
    Ok(Json(annotation.into()))
}

pub(super) async fn events(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let id = game_id(&id)?;
    app.ending_of(id).await?;
    Ok(app.feeds.stream(Topic::Game(id)))
}

#[derive(Deserialize)]
pub(super) struct PliesParams {
    #[serde(default)]
    after: usize,
}

#[derive(Default, Serialize)]
pub(super) struct PliesReply {
    state: &'static str,
    paused: bool,
    /// It is `None`, and the lists are empty, unless the game is live.
    game: Option<Board>,
    plies: Vec<Ply>,
    clocks_ms: Vec<Option<u128>>,
}

/// Answers with how a game stands and, while it is live, with the plies that the caller lacks.
pub(super) async fn plies(
    app: AppState,
    Path(id): Path<String>,
    params: Params<PliesParams>,
) -> Result<Json<PliesReply>, HttpError> {
    let id = game_id(&id)?;
    let Some(hosted) = app.hosted_game(id, params?.after) else {
        return Ok(Json(PliesReply {
            state: GameVersion::of_stored(app.ending_of(id).await?).as_str(),
            ..PliesReply::default()
        }));
    };

    app.audience.note_spectator();
    let plies = hosted.plies.iter();
    Ok(Json(PliesReply {
        state: GameVersion::Live.as_str(),
        paused: hosted.is_paused,
        game: Some(hosted.game.into()),
        plies: plies.clone().map(|recorded| recorded.ply).collect(),
        clocks_ms: plies
            .map(|recorded| Some(recorded.clock?.as_millis()))
            .collect(),
    }))
}

#[derive(Serialize)]
pub(super) struct NamesReply {
    tournaments: BTreeSet<String>,
    players: BTreeSet<String>,
}

pub(super) async fn names(app: AppState) -> Result<Json<NamesReply>, HttpError> {
    let Names {
        tournaments,
        players,
    } = app.store.records().names(MOST_NAMES).await?;
    Ok(Json(NamesReply {
        tournaments,
        players,
    }))
}
