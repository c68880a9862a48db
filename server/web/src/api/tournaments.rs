//! The routes under `/api/tournaments`.

use axum::Json;
use axum::extract::Path;
use axum::response::Response;
use banqi_host::StandingsReply;
use serde::Serialize;

use crate::app::AppState;
use crate::blocking::run_blocking;
use crate::error::HttpError;
use crate::feeds::Topic;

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
    let view = app.tournaments.get(&id).await?;
    let with_ratings = true;
    run_blocking(move || Json(StandingsReply::new(&view.standings, with_ratings))).await
}

pub(super) async fn events(app: AppState, Path(id): Path<String>) -> Result<Response, HttpError> {
    let view = app.tournaments.get(&id).await?;
    Ok(app.feeds.stream(Topic::Tournament(view.tournament.id)))
}
