//! The routes under `/tournaments`.

use axum::extract::Path;
use axum::response::Response;

use crate::app::AppState;
use crate::blocking::run_blocking;
use crate::feeds::MOST_BOARDS;
use crate::pages::frame::Frame;
use crate::pages::request::reply;
use crate::pages::tournament::{Live, tournament};
use crate::pages::tournament_list;
use crate::params::tournament_id;

pub(super) async fn list(app: AppState, frame: Frame) -> Response {
    let page = async {
        let stored = app.store.tournaments().all().await?;
        Ok(tournament_list::page(&frame, &stored))
    };
    reply(&frame, page.await)
}

pub(super) async fn show(app: AppState, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let id = tournament_id(&id)?;
        let current = app.tournaments.current(id).await?;
        let hosted = app.tournaments.hosted(id);
        let live = Live {
            id,
            version: current.version,
            presence: current.presence.filter(|_| !current.view.is_finished),
            games: hosted
                .map(|hosted| hosted.live_games(MOST_BOARDS))
                .unwrap_or_default(),
            port: app.players_port,
        };

        let frame = frame.clone();
        run_blocking(move || tournament(&frame, &current.view, Some(&live))).await
    };
    reply(&frame, page.await)
}
