//! From a request to its page.

mod explorer;
mod games;
mod play;
mod tournaments;
mod view;

use axum::response::Response;
use axum::routing::get;
use maud::Markup;

use super::frame::Frame;
use super::ladder::FIRST_BOT;
use super::request::reply;
use crate::app::Routes;
use crate::error::HttpError;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .route("/", get(tournaments::list))
        .route("/tournaments", get(tournaments::list))
        .route("/tournaments/{id}", get(tournaments::show))
        .route("/tournaments/{id}/player", get(tournaments::show_player))
        .route("/tournaments/{id}/play", get(play::as_entrant))
        .route("/play", get(play::as_visitor))
        .route("/first_bot.py", get(async || FIRST_BOT))
        .route("/games", get(games::list))
        .route("/games/{id}", get(games::show))
        .route("/games/{id}/record.cdc", get(games::download))
        .route("/player", get(games::show_player))
        .route("/explorer", get(explorer::show))
        .route("/explorer/plots", get(explorer::show_plots))
        .route("/view", get(view::show).post(view::receive))
        .route("/view/record.cdc", get(view::download))
        .fallback(not_found)
}

async fn not_found(frame: Frame) -> Response {
    reply(
        &frame,
        Err::<Markup, _>(HttpError::not_found("there is no such page")),
    )
}
