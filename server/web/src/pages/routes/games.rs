//! The routes under `/games`, and `/player`.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_DISPOSITION;
use axum::response::{IntoResponse, Response};
use banqi_formats::{Format, Record};

use crate::app::{AppState, StoredGame};
use crate::commentator::Commentary;
use crate::diagnosis::diagnose;
use crate::error::HttpError;
use crate::pages::frame::Frame;
use crate::pages::problem::Problem;
use crate::pages::request::{Page, reply};
use crate::pages::{Replay, Source, game, game_list, player};
use crate::params::{GameParams, Params, ReplayParams, game_id};

pub(super) async fn list(app: AppState, frame: Frame, params: Params<GameParams>) -> Response {
    let page = async {
        let params = params?;
        let games = match app.game_page(&params).await {
            Ok(page) if page.games.is_empty() => {
                Err(Problem::NoGames(diagnose(&app.store, &params).await?))
            }
            Ok(page) => Ok(page),
            Err(error) => Err(Problem::of_failure(&params, error)),
        };
        let status = games.as_ref().err().map_or(StatusCode::OK, Problem::status);
        Ok(Page(
            status,
            game_list::page(&frame, &params, games.as_ref()),
        ))
    };
    reply(&frame, page.await)
}

pub(super) async fn show_player(
    app: AppState,
    frame: Frame,
    params: Params<GameParams>,
) -> Response {
    let page = async {
        let params = GameParams::of_player(&params?.player);
        if params.player.is_empty() {
            return Ok(Page(
                StatusCode::NOT_FOUND,
                player::search(&frame, &params, None),
            ));
        }
        let games = app.game_page(&params).await?;
        if games.games.is_empty() {
            let problem = Problem::NoGames(diagnose(&app.store, &params).await?);
            return Ok(Page(
                StatusCode::NOT_FOUND,
                player::search(&frame, &params, Some(&problem)),
            ));
        }

        let results = app.store.records().results_of(&params.player, None).await?;
        Ok(player::page(&frame, &params.player, &results, &games).into())
    };
    reply(&frame, page.await)
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Path(id): Path<String>,
    params: Params<ReplayParams>,
) -> Response {
    let page = async {
        let id = game_id(&id)?;
        let params = params?.0;
        let annotation = app.annotation(id).await?;

        let frame = frame.clone();
        let commentator = app.commentator.clone();
        let draw = move |stored: StoredGame| {
            let commentary = match annotation {
                Some(annotation) => Commentary::Ready(Arc::new(annotation)),
                None => commentator.commentary(&stored.record, params.commentary.is_some()),
            };
            let replay = Replay {
                record: &stored.record,
                source: if stored.is_live {
                    Source::Live(id)
                } else {
                    Source::Stored(id)
                },
                commentary,
                is_turned: params.turned.is_some(),
            };
            game(&frame, &replay)
        };
        app.with_game(id, draw).await
    };
    reply(&frame, page.await)
}

pub(super) async fn download(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let file = |game: StoredGame| record_file(&game.record, game.id);
    app.with_game(game_id(&id)?, file).await
}

pub(super) fn record_file(record: &Record, number: impl std::fmt::Display) -> Response {
    let disposition = format!("attachment; filename=game-{number}.cdc");
    (
        [(CONTENT_DISPOSITION, disposition)],
        Format::Cdc.write(record),
    )
        .into_response()
}
