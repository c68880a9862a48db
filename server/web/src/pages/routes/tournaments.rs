//! The routes under `/tournaments`.

use axum::extract::Path;
use axum::response::Response;

use crate::app::AppState;
use crate::blocking::run_blocking;
use crate::error::HttpError;
use crate::feeds::boards_of;
use crate::pages::frame::Frame;
use crate::pages::request::reply;
use crate::pages::tournament::{Live, tournament};
use crate::pages::{ladder, tournament_list};
use crate::params::{GameParams, NameParams, Params, RankingParams, tournament_id};

pub(super) async fn list(app: AppState, frame: Frame) -> Response {
    let page = async {
        let stored = app.store.tournaments().all().await?;
        Ok(tournament_list::page(&frame, &stored))
    };
    reply(&frame, page.await)
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Path(id): Path<String>,
    params: Params<RankingParams>,
) -> Response {
    let page = async {
        let id = tournament_id(&id)?;
        let boards = || {
            app.server
                .hosted(id)
                .as_ref()
                .map(boards_of)
                .unwrap_or_default()
        };
        if let Some(view) = app.ladders.current(id).await? {
            return Ok(ladder::page(
                &frame,
                &view,
                &params?.0,
                &boards(),
                app.players_port,
            ));
        }

        let current = app.tournaments.current(id).await?;
        let live = Live {
            id,
            version: current.version,
            presence: current.presence.filter(|_| !current.view.is_finished),
            games: boards(),
            port: app.players_port,
        };

        let frame = frame.clone();
        run_blocking(move || tournament(&frame, &current.view, Some(&live))).await
    };
    reply(&frame, page.await)
}

pub(super) async fn show_player(
    app: AppState,
    frame: Frame,
    Path(id): Path<String>,
    params: Params<NameParams>,
) -> Response {
    let page = async {
        let id = tournament_id(&id)?;
        let view = app.ladders.current(id).await?;
        let view = view.ok_or_else(|| HttpError::not_found("only a ladder has such a page"))?;
        let name = params?.0.name;
        let unknown = || HttpError::not_found(format!("this ladder has no player named {name:?}"));
        let placing = view.ranking.find(&name).ok_or_else(unknown)?;

        let all = GameParams {
            player: placing.name.into(),
            ..GameParams::of_tournament(&view.name)
        };
        let results = app
            .store
            .records()
            .results_of(placing.name, Some(id))
            .await?;
        let games = app.game_page(&all).await?;
        Ok(ladder::player(
            &frame, &view, &placing, &all, &results, &games,
        ))
    };
    reply(&frame, page.await)
}
