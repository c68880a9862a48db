//! Which handler answers which path, and what every reply gets.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderValue, Uri};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;

use crate::app::App;
use crate::{api, assets, error, operations, pages};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) fn router(app: &Arc<App>) -> Router {
    Router::new()
        .nest("/api", api::routes(app))
        .route("/assets/{name}", get(assets::serve))
        .merge(operations::routes())
        .merge(pages::routes())
        .layer(middleware::from_fn(answer_api_failures_in_json))
        .layer(middleware::map_response(add_common_headers))
        .with_state(Arc::clone(app))
}

async fn answer_api_failures_in_json(request: Request, next: Next) -> Response {
    let is_api = is_under_api(request.uri());
    let response = next.run(request).await;
    if is_api {
        error::with_json_if_failed(response).await
    } else {
        response
    }
}

pub(crate) fn is_under_api(uri: &Uri) -> bool {
    uri.path().split('/').nth(1) == Some("api")
}

pub(crate) async fn add_common_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers
        .entry(CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-cache"));
    response
}
