//! The routes under `/api/admin`. One check of the token stands before them all.

use axum::body::Bytes;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use banqi_host::admin::{Act, Status};
use banqi_store::StoredAct;
use banqi_tournament::TokenHash;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::App;
use crate::error::HttpError;

/// The body of `POST /api/admin/acts`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    pub tournament: Option<String>,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub act: Act,
}

/// A tournament file to be hosted.
#[derive(Debug)]
pub struct Creation {
    pub file: Vec<u8>,
    /// The tournament's name, or what is wrong.
    pub done: oneshot::Sender<Result<String, String>>,
}

#[derive(Deserialize)]
struct Choice {
    tournament: Option<String>,
}

type Chosen = Result<Query<Choice>, QueryRejection>;

pub(crate) fn routes(app: &App) -> Router<App> {
    Router::new()
        .route("/status", get(status))
        .route("/acts", get(acts).post(act))
        .route("/tournaments", post(create))
        .fallback(async || HttpError::not_found("there is no such admin route"))
        .layer(middleware::from_fn_with_state(
            app.site.admin_token.clone(),
            check_token,
        ))
}

async fn check_token(State(token): State<TokenHash>, request: Request, next: Next) -> Response {
    let offered = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    if offered
        .and_then(|value| value.strip_prefix("Bearer "))
        .is_some_and(|offered| TokenHash::of(offered) == token)
    {
        return next.run(request).await;
    }
    let message = "the admin token is missing or wrong; the server names its file when it starts";
    (
        [(header::WWW_AUTHENTICATE, "Bearer")],
        HttpError::new(StatusCode::UNAUTHORIZED, message),
    )
        .into_response()
}

async fn status(State(app): State<App>, choice: Chosen) -> Result<Json<Vec<Status>>, HttpError> {
    let (server, hosted) = (&app.site.server, app.site.server.tournaments());
    let tournaments = match choice?.tournament.as_deref() {
        None if !(hosted.is_empty() && server.stands_by()) => hosted,
        name => vec![server.tournament(name)?],
    };
    let mut statuses = Vec::new();
    for tournament in tournaments {
        statuses.push(tournament.status().await?);
    }
    Ok(Json(statuses))
}

async fn acts(State(app): State<App>, choice: Chosen) -> Result<Json<Vec<StoredAct>>, HttpError> {
    Ok(Json(
        app.site
            .server
            .tournament(choice?.tournament.as_deref())?
            .acts()
            .await?,
    ))
}

async fn act(
    State(app): State<App>,
    order: Result<Json<Order>, JsonRejection>,
) -> Result<Json<StoredAct>, HttpError> {
    let Json(Order {
        tournament,
        reason,
        act,
    }) = order?;
    Ok(Json(
        app.site
            .server
            .tournament(tournament.as_deref())?
            .act(act, reason)
            .await?,
    ))
}

async fn create(State(app): State<App>, file: Bytes) -> Result<impl IntoResponse, HttpError> {
    let refusal = |message| HttpError::new(StatusCode::CONFLICT, message);
    let creations = app
        .site
        .creations
        .as_ref()
        .ok_or_else(|| refusal("`banqi run` hosts one tournament; use `banqi serve`"))?;
    let (done, created) = oneshot::channel();
    let _ = creations
        .send(Creation {
            file: file.into(),
            done,
        })
        .await;
    let name = created
        .await
        .map_err(|_| refusal("the server is stopping"))?
        .map_err(HttpError::bad_request)?;
    Ok((
        StatusCode::CREATED,
        Json(serde_json::json!({ "tournament": name })),
    ))
}
