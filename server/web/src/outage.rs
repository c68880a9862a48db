//! The website of a server that has stopped hosting, because its database has failed.

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use banqi_host::{Health, Listener};
use banqi_store::Fault;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::error::HttpError;
use crate::router::{add_common_headers, is_under_api};
use crate::transport;

/// Answers every request with status 503 and the present `cause`, until `closing` is cancelled.
pub async fn serve_outage(
    listener: Listener,
    cause: watch::Receiver<Fault>,
    closing: CancellationToken,
) {
    let answer = move |uri: Uri| {
        let health = Health::of_outage(cause.borrow().clone());
        add_common_headers(refusal(&uri, &health))
    };
    transport::serve(listener, Router::new().fallback(answer), closing).await;
}

fn refusal(uri: &Uri, health: &Health) -> Response {
    let text = health.to_string();
    if is_under_api(uri) {
        HttpError::unavailable(text.trim_end()).into_response()
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, text).into_response()
    }
}
