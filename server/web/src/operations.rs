//! The routes for whatever monitors the server.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;

use crate::app::{AppState, Routes};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) fn routes() -> Routes {
    Routes::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

async fn health(app: AppState) -> impl IntoResponse {
    let health = app.server.health();
    let status = if health.is_ok() {
        StatusCode::OK
    } else {
        StatusCode::SERVICE_UNAVAILABLE
    };
    (status, health.to_string())
}

async fn metrics(app: AppState) -> impl IntoResponse {
    ([(CONTENT_TYPE, OPEN_METRICS)], app.server.metrics())
}
