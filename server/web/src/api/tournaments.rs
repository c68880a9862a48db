//! The routes under `/api/tournaments`.

use axum::Json;
use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use banqi_host::StandingsReply;
use serde::Serialize;

use crate::app::{App, AppState};
use crate::blocking::run_blocking;
use crate::error::HttpError;
use crate::feeds::Topic;
use crate::params::tournament_id;

#[derive(Serialize)]
pub(super) struct TournamentSummary {
    id: i64,
    tournament: String,
    finished: bool,
    players: usize,
}

/// Lists the tournaments, newest first.
pub(super) async fn list(app: AppState) -> Result<Json<Vec<TournamentSummary>>, HttpError> {
    let stored = app.store.tournaments().all().await?;
    let summaries = stored.into_iter().rev().map(|stored| TournamentSummary {
        id: stored.id.0,
        tournament: stored.definition.name,
        finished: stored.state.is_finished,
        players: stored.definition.entrants.len(),
    });
    Ok(Json(summaries.collect()))
}

pub(super) async fn standings(
    app: AppState,
    Path(id): Path<String>,
) -> Result<Json<StandingsReply>, HttpError> {
    let id = tournament_id(&id)?;
    if let Some(ladder) = app.ladders.current(id).await? {
        let reply =
            move || StandingsReply::of_ranking(&ladder.name, ladder.is_cancelled, &ladder.ranking);
        return run_blocking(reply).await.map(Json);
    }

    let view = app.tournaments.current(id).await?.view;
    let with_ratings = true;
    run_blocking(move || Json(StandingsReply::new(&view.standings, with_ratings))).await
}

pub(super) async fn events(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    Ok(app.feeds.stream(topic(&app, &id).await?))
}

/// Answers with what the event stream would send now.
pub(super) async fn snapshot(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let json = app.feeds.latest(topic(&app, &id).await?).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

async fn topic(app: &App, id: &str) -> Result<Topic, HttpError> {
    let id = tournament_id(id)?;
    let topic = Topic::Tournament(id);
    // This fails for a tournament that does not exist. One that has a feed is known to.
    if !app.feeds.has(topic) && app.ladders.current(id).await?.is_none() {
        app.tournaments.current(id).await?;
    }
    Ok(topic)
}
