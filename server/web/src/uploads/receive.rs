//! Receives the form of `/view`, within limits that hold however many are sent at once.

use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};

use super::Upload;
use crate::error::HttpError;

pub(crate) const LARGEST_UPLOAD: usize = 8 << 20;
/// A form has its fields' names and boundaries beside the file.
const LARGEST_BODY: usize = LARGEST_UPLOAD + (4 << 10);
/// This much of a body needs no permit, so that a single game gets through in any crowd.
const FREE_BYTES: usize = 16 << 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const LONGEST_TIME: Duration = Duration::from_mins(2);

#[derive(Deserialize)]
struct PastedForm {
    #[serde(default)]
    record: String,
}

/// Takes the form in either of a form's encodings. `budget` has a permit for each byte.
pub(super) async fn receive(request: Request, budget: &Semaphore) -> Result<Upload, HttpError> {
    let (head, body) = request.into_parts();
    let (body, _permits) = read_body(body, budget).await?;

    let media_type = head.headers.get(CONTENT_TYPE);
    if media_type.is_some_and(|media_type| media_type.as_bytes().starts_with(b"multipart/")) {
        return read_multipart(Request::from_parts(head, body.into())).await;
    }
    let form: PastedForm = serde_urlencoded::from_bytes(&body)
        .map_err(|cause| HttpError::bad_request(cause.to_string()))?;
    Ok(pasted(form.record.into_bytes()))
}

/// A body that is refused is still read to its end, since a browser that cannot finish sending
/// shows no reply. But it is not kept.
async fn read_body(body: Body, budget: &Semaphore) -> Result<Kept<'_>, HttpError> {
    let deadline = Instant::now() + LONGEST_TIME;
    let stalled = |_| {
        HttpError::new(
            StatusCode::REQUEST_TIMEOUT,
            "the upload has stalled; send it again",
        )
    };

    let mut kept = Ok(Kept::default());
    let mut chunks = body.into_data_stream();
    loop {
        let next_by = deadline.min(Instant::now() + LONGEST_SILENCE);
        let Some(chunk) = timeout_at(next_by, chunks.next()).await.map_err(stalled)? else {
            return kept;
        };
        let chunk = chunk.map_err(|cause| HttpError::bad_request(cause.to_string()))?;
        kept = kept.and_then(|kept| keep(kept, &chunk, budget));
    }
}

/// Bytes, and the permits for holding them.
type Kept<'a> = (Vec<u8>, Option<SemaphorePermit<'a>>);

fn keep<'a>(
    (mut bytes, permits): Kept<'a>,
    chunk: &Bytes,
    budget: &'a Semaphore,
) -> Result<Kept<'a>, HttpError> {
    bytes.extend_from_slice(chunk);
    if bytes.len() > LARGEST_BODY {
        let limit = LARGEST_UPLOAD >> 20;
        let message =
            format!("this is over {limit} MiB; pack it, give fewer games, or use `banqi import`");
        return Err(HttpError::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }

    let held = permits.as_ref().map_or(0, SemaphorePermit::num_permits);
    let lacking = bytes.len().saturating_sub(FREE_BYTES + held);
    let mut more = u32::try_from(lacking)
        .ok()
        .and_then(|lacking| budget.try_acquire_many(lacking).ok())
        .ok_or_else(|| {
            HttpError::unavailable("too many large files are coming in; try again soon")
        })?;
    if let Some(permits) = permits {
        more.merge(permits);
    }
    Ok((bytes, Some(more)))
}

/// Takes the first of the text and the file that is not blank.
async fn read_multipart(mut request: Request) -> Result<Upload, HttpError> {
    DefaultBodyLimit::disable().apply(&mut request);
    let mut form = Multipart::from_request(request, &())
        .await
        .map_err(|cause| HttpError::bad_request(cause.body_text()))?;
    let explain = |cause: MultipartError| HttpError::bad_request(cause.body_text());

    let mut upload = pasted(Vec::new());
    let mut encoding = None;
    while let Some(field) = form.next_field().await.map_err(explain)? {
        if field.name() == Some("encoding") {
            let label = field.text().await.map_err(explain)?;
            let named = (!label.is_empty()).then(|| label.parse()).transpose();
            encoding =
                named.map_err(|cause| HttpError::bad_request(format!("encoding: {cause}")))?;
        } else if upload.bytes.trim_ascii().is_empty() {
            upload.file_name = field
                .file_name()
                .filter(|name| !name.is_empty())
                .map(String::from);
            upload.bytes = field.bytes().await.map_err(explain)?.to_vec();
        }
    }

    // A browser sends pasted text as UTF-8, whatever the menu says.
    upload.encoding = encoding.filter(|_| upload.file_name.is_some());
    Ok(upload)
}

const fn pasted(bytes: Vec<u8>) -> Upload {
    Upload {
        file_name: None,
        bytes,
        encoding: None,
    }
}
