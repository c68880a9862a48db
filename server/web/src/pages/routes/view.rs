//! The routes under `/view`.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;

use super::games::record_file;
use crate::app::{App, AppState};
use crate::error::HttpError;
use crate::pages::frame::{Frame, Site};
use crate::pages::request::{Page, reply};
use crate::pages::upload::{self, Shown};
use crate::pages::{Replay, Source, game};
use crate::params::{Params, ReplayParams, UploadParams};
use crate::uploads::{Contents, GAMES_PER_PAGE, Upload, Wanted};

/// Answers with the upload's page, as if its own address had been asked for.
pub(super) async fn receive(app: AppState, mut frame: Frame, request: Request) -> Response {
    let page = async {
        let key = app.uploads.receive(request).await?;
        if let Site::Served(address) = &mut frame.site {
            address.query = vec![("upload".into(), key.clone())];
        }
        let params = UploadParams {
            upload: Some(key),
            ..UploadParams::default()
        };
        page_of_upload(&app, &frame, params, ReplayParams::default()).await
    };
    let page = page.await;
    reply_beside_form(&frame, page)
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    params: Params<UploadParams>,
    replay: Params<ReplayParams>,
) -> Response {
    let page = async {
        let params = params?.0;
        if params.upload.is_none() {
            return Ok(upload::form(&frame, None).into());
        }
        page_of_upload(&app, &frame, params, replay?.0).await
    };
    reply_beside_form(&frame, page.await)
}

pub(super) async fn download(
    app: AppState,
    params: Params<UploadParams>,
) -> Result<Response, HttpError> {
    let upload = find(
        &app,
        &params
            .as_ref()
            .map(|params| params.0.clone())
            .unwrap_or_default(),
    )?;
    let wanted = Wanted {
        whole: params?.game.unwrap_or(1),
        listed: 0..0,
    };
    let file = move || {
        let record = Contents::read(&upload, &wanted)?.whole;
        Ok(record_file(
            &record.ok_or_else(|| no_game(wanted.whole))?,
            wanted.whole,
        ))
    };
    app.heavy_work.run(file).await?
}

fn reply_beside_form(frame: &Frame, page: Result<Page, HttpError>) -> Response {
    let beside_form = |error: HttpError| Page(error.status, upload::form(frame, Some(&error)));
    reply(frame, Ok(page.unwrap_or_else(beside_form)))
}

async fn page_of_upload(
    app: &App,
    frame: &Frame,
    params: UploadParams,
    replay: ReplayParams,
) -> Result<Page, HttpError> {
    let upload = find(app, &params)?;
    let first_listed = params.skip.unwrap_or(0).saturating_add(1);
    let wanted = Wanted {
        whole: params.game.unwrap_or(1),
        listed: first_listed..first_listed.saturating_add(GAMES_PER_PAGE),
    };

    let frame = frame.clone();
    let commentator = app.commentator.clone();
    let draw = move || {
        let contents = Contents::read(&upload, &wanted)?;
        let shown = Shown {
            key: params.upload.as_deref().unwrap_or_default(),
            upload: &upload,
            contents: &contents,
            number: wanted.whole,
        };
        if contents.games == 0 {
            return Ok(Page(
                StatusCode::BAD_REQUEST,
                upload::refusal(&frame, &shown),
            ));
        }
        if contents.games > 1 && params.game.is_none() {
            return Ok(upload::list(&frame, &shown).into());
        }

        let record = contents
            .whole
            .as_ref()
            .ok_or_else(|| no_game(wanted.whole))?;
        let replay = Replay {
            record,
            source: Source::Uploaded(&shown),
            commentary: commentator.commentary(record, replay.commentary.is_some()),
            is_turned: false,
        };
        Ok(game(&frame, &replay).into())
    };
    app.heavy_work.run(draw).await?
}

fn find(app: &App, params: &UploadParams) -> Result<Arc<Upload>, HttpError> {
    let upload = params.upload.as_ref().and_then(|key| app.uploads.get(key));
    upload.ok_or_else(|| {
        HttpError::not_found("the server no longer has that text or file; give it again")
    })
}

fn no_game(number: usize) -> HttpError {
    HttpError::not_found(format!("the file has no game {number}"))
}
