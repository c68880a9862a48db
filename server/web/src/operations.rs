//! For whatever watches the server.

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;

use crate::App;

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

async fn health(State(app): State<App>) -> impl IntoResponse {
    if app.site.server.is_database_failing() {
        return (
            StatusCode::SERVICE_UNAVAILABLE,
            "the database is failing, and play is paused\n",
        );
    }
    (StatusCode::OK, "ok\n")
}

async fn metrics(State(app): State<App>) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], app.site.server.metrics())
}
