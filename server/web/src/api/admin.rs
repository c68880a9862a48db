//! The routes under `/api/admin`. One check of the token stands before them all.

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::JsonRejection;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use banqi_host::admin::Status;
use banqi_store::StoredAct;
use banqi_tournament::{Act, TokenHash};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::app::{App, AppState, Routes};
use crate::creation::{Creation, CreationError};
use crate::error::HttpError;
use crate::params::Params;

/// The body of `POST /api/admin/acts`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    pub tournament: Option<String>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub act: Act,
}

#[derive(Deserialize)]
struct TournamentParams {
    tournament: Option<String>,
}

#[derive(Serialize)]
struct CreatedReply {
    tournament: String,
}

pub(super) fn routes(app: &App) -> Routes {
    let check_token = middleware::from_fn_with_state(app.admin_token.clone(), check_token);
    Routes::new()
        .route("/status", get(status))
        .route("/acts", get(list_acts).post(act))
        .route("/tournaments", post(create))
        .fallback(async || HttpError::not_found("there is no such admin route"))
        .layer(check_token)
}

async fn check_token(State(token): State<TokenHash>, request: Request, next: Next) -> Response {
    if bearer_token(&request).is_some_and(|offered| TokenHash::of(offered) == token) {
        return next.run(request).await;
    }

    let message = "the admin token is missing or wrong; the server names its file when it starts";
    let error = HttpError::new(StatusCode::UNAUTHORIZED, message);
    ([(WWW_AUTHENTICATE, "Bearer")], error).into_response()
}

/// HTTP lets the scheme be written in any case, with any number of spaces after it.
fn bearer_token(request: &Request) -> Option<&str> {
    let header = request.headers().get(AUTHORIZATION)?;
    let (scheme, token) = header.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then(|| token.trim())
}

/// Gives the status of the named tournament, or else of all that are hosted or set aside.
async fn status(
    app: AppState,
    params: Params<TournamentParams>,
) -> Result<Json<Vec<Status>>, HttpError> {
    let name = params?.0.tournament;
    Ok(Json(app.server.statuses(name.as_deref()).await?))
}

async fn list_acts(
    app: AppState,
    params: Params<TournamentParams>,
) -> Result<Json<Vec<StoredAct>>, HttpError> {
    let tournament = app.server.tournament(params?.tournament.as_deref())?;
    Ok(Json(tournament.acts().await?))
}

async fn act(
    app: AppState,
    order: Result<Json<Order>, JsonRejection>,
) -> Result<Json<StoredAct>, HttpError> {
    let Json(order) = order?;
    let tournament = app.server.tournament(order.tournament.as_deref())?;
    Ok(Json(tournament.act(order.act, order.reason).await?))
}

async fn create(app: AppState, file: Bytes) -> Result<(StatusCode, Json<CreatedReply>), HttpError> {
    let Some(creations) = &app.creations else {
        return Err(HttpError::conflict(
            "`banqi run` hosts one tournament; use `banqi serve`",
        ));
    };

    let (done, outcome) = oneshot::channel();
    let creation = Creation {
        file: file.into(),
        done,
    };
    // If nobody takes it, `done` is dropped and the wait below fails.
    let _ = creations.send(creation);

    match app.server.await_answer(outcome).await? {
        Ok(tournament) => Ok((StatusCode::CREATED, Json(CreatedReply { tournament }))),
        Err(CreationError::File(fault)) => Err(HttpError::bad_request(fault)),
        Err(CreationError::Database(error)) => Err(HttpError::unavailable(error.to_string())),
    }
}
