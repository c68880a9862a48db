//! Where errors become HTTP.

use std::fmt::Display;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use banqi_host::admin::AdminError;
use banqi_source::TooLarge;
use banqi_store::StoreError;
use serde::{Deserialize, Serialize};

/// The limit is axum's default.
const TOO_LARGE: &str = "the request is over 2 MiB; send less";
const LONGEST_MESSAGE: usize = 64 << 10;

/// The body of every failure under `/api`.
#[derive(Debug, Serialize, Deserialize)]
pub struct ErrorBody {
    pub error: String,
}

/// A request that has failed. The API answers it with an [`ErrorBody`], and a page with a page.
#[derive(Clone, Debug)]
pub(crate) struct HttpError {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
}

impl HttpError {
    pub(crate) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
        }
    }

    pub(crate) fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub(crate) fn no_game(id: impl Display) -> Self {
        Self::not_found(format!("there is no game {id}, or it has not started"))
    }

    pub(crate) fn no_tournament(id: impl Display) -> Self {
        Self::not_found(format!("there is no tournament {id}"))
    }

    pub(crate) fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub(crate) fn unavailable(message: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let body = ErrorBody {
            error: self.message,
        };
        (self.status, Json(body)).into_response()
    }
}

impl From<AdminError> for HttpError {
    fn from(error: AdminError) -> Self {
        let message = error.to_string();
        match error {
            AdminError::Unknown(_) => Self::not_found(message),
            AdminError::Refused(_) => Self::conflict(message),
            AdminError::Unavailable(_) => Self::unavailable(message),
        }
    }
}

impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        // The cause names the database, so it goes to the log and not to a spectator.
        tracing::warn!("{error}");
        Self::unavailable("the database cannot be read; try again soon")
    }
}

impl From<TooLarge> for HttpError {
    fn from(error: TooLarge) -> Self {
        Self::bad_request(error.to_string())
    }
}

impl From<JsonRejection> for HttpError {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Self::new(status, TOO_LARGE),
            _ => Self::bad_request(rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for HttpError {
    fn from(rejection: QueryRejection) -> Self {
        Self::bad_request(rejection.body_text())
    }
}

/// Gives an [`ErrorBody`] to a failure that has none, such as one that axum has answered by itself.
pub(crate) async fn with_json_if_failed(response: Response) -> Response {
    let status = response.status();
    let is_failure = status.is_client_error() || status.is_server_error();
    let media_type = response.headers().get(CONTENT_TYPE);
    if !is_failure || media_type.is_some_and(|media_type| media_type == "application/json") {
        return response;
    }

    let (mut head, body) = response.into_parts();
    let message = match status {
        StatusCode::NOT_FOUND => "there is no such route".into(),
        StatusCode::METHOD_NOT_ALLOWED => {
            "this route does not take that method; the header `Allow` lists those it takes".into()
        }
        StatusCode::PAYLOAD_TOO_LARGE => TOO_LARGE.into(),
        _ => text_of(body).await.unwrap_or_else(|| status.to_string()),
    };

    head.headers.remove(CONTENT_TYPE);
    head.headers.remove(CONTENT_LENGTH);
    (head, HttpError::new(status, message)).into_response()
}

async fn text_of(body: Body) -> Option<String> {
    let bytes = axum::body::to_bytes(body, LONGEST_MESSAGE).await.ok()?;
    (!bytes.is_empty()).then(|| String::from_utf8_lossy(&bytes).into_owned())
}
