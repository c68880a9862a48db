//! The JSON routes under `/api`. Each reply has a type, and each failure is an `HttpError`.

mod admin;
mod explorer;
mod games;
mod play;
mod tournaments;

use axum::routing::get;

pub use self::admin::Order;
use crate::app::{App, Routes};
use crate::error::HttpError;

pub(crate) fn routes(app: &App) -> Routes {
    Routes::new()
        .route("/tournaments", get(tournaments::list))
        .route("/tournaments/{id}", get(tournaments::standings))
        .route("/tournaments/{id}/events", get(tournaments::events))
        .route("/tournaments/{id}/snapshot", get(tournaments::snapshot))
        .route("/names", get(games::names))
        .route("/games/{id}/plies", get(games::plies))
        .route("/games", get(games::list))
        .route("/games/{id}", get(games::record))
        .route("/games/{id}/annotation", get(games::annotation))
        .route("/games/{id}/events", get(games::events))
        .route("/explorer", get(explorer::step))
        .route("/play", get(play::connect))
        .nest("/admin", admin::routes(app))
        .fallback(async || HttpError::not_found("there is no such route"))
}
