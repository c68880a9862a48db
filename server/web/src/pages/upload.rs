//! The page `/view`, which shows a record that is pasted or uploaded, and does not store it.

use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use maud::{Markup, html};
use serde::Deserialize;

use super::frame::Frame;
use super::game::{GameSource, game};
use crate::error::HttpError;

/// A longer game would make a page of many megabytes.
const MOST_PLIES: usize = 20_000;
/// A small archive can unpack to any size.
const MOST_UNPACKED_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
struct PastedForm {
    #[serde(default)]
    record: String,
}

pub(super) fn form(frame: &Frame) -> Markup {
    let title = frame.t("View a record", "檢視棋譜");
    let content = html! {
        h1 { (title) }
        p { (frame.t(
            "Paste a game, or drop its file here. It is shown, and not stored. Of several, only the first is shown.",
            "貼上棋譜，或把檔案拖曳到這裡。只會顯示，不會儲存；若有多局，只顯示第一局。",
        )) }
        form #paste method="post" action="/view" enctype="multipart/form-data" {
            textarea name="record" rows="14" aria-label=(title) placeholder="1. d1(g) d3(k) 2. c1(P) …" {}
            p {
                button { (frame.t("View", "檢視")) }
                " "
                input type="file" name="file" aria-label=(frame.t("A file", "檔案"));
            }
        }
    };
    frame.page(title, &content)
}

/// Takes the pasted text or the file out of a form, in either of a form's encodings.
pub(super) async fn receive(request: Request) -> Result<Vec<u8>, HttpError> {
    let media_type = request.headers().get(CONTENT_TYPE);
    if media_type.is_some_and(|media_type| media_type.as_bytes().starts_with(b"multipart/")) {
        return receive_multipart(request).await;
    }

    let body = Bytes::from_request(request, &())
        .await
        .map_err(|cause| unreadable(cause.status(), cause.body_text()))?;
    let form: PastedForm = serde_urlencoded::from_bytes(&body)
        .map_err(|cause| HttpError::bad_request(cause.to_string()))?;
    Ok(form.record.into_bytes())
}

/// Returns the first field that is not blank.
async fn receive_multipart(request: Request) -> Result<Vec<u8>, HttpError> {
    let explain = |cause: MultipartError| unreadable(cause.status(), cause.body_text());
    let mut form = Multipart::from_request(request, &())
        .await
        .map_err(|cause| HttpError::bad_request(cause.body_text()))?;

    let mut chosen = Bytes::new();
    // All fields are read, because a browser that cannot finish sending shows no reply.
    while let Some(field) = form.next_field().await.map_err(explain)? {
        let bytes = field.bytes().await.map_err(explain)?;
        if chosen.trim_ascii().is_empty() {
            chosen = bytes;
        }
    }
    Ok(chosen.into())
}

fn unreadable(status: StatusCode, cause: String) -> HttpError {
    if status == StatusCode::PAYLOAD_TOO_LARGE {
        return HttpError::bad_request("this is over 2 MiB; paste one game, or use `banqi import`");
    }
    HttpError::bad_request(cause)
}

/// Shows the first game of a file, which is read as the commands would read it.
pub(super) fn page(frame: &Frame, file: Vec<u8>) -> Result<Markup, HttpError> {
    let record = banqi_source::first_game(file, MOST_UNPACKED_BYTES)?;
    if record.plies.len() > MOST_PLIES {
        let message = format!("the game has over {MOST_PLIES} plies; use `banqi replay`");
        return Err(HttpError::bad_request(message));
    }
    Ok(game(frame, &record, GameSource::Uploaded, None))
}
