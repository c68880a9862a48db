//! The JSON routes under `/api`.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use banqi_bots::Annotation;
use banqi_formats::Record;
use banqi_host::TableJson;
use banqi_rules::GameId;
use serde_json::{Value, json};

use crate::App;
use crate::error::HttpError;
use crate::explorer::{Explorers, Place};
use crate::feeds::{self, Topic};
use crate::filter::Filter;

pub(crate) type Parameters<T> = Result<Query<T>, QueryRejection>;
type Reply<T = Value> = Result<Json<T>, HttpError>;

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/tournaments", get(tournaments))
        .route("/tournaments/{id}", get(tournament))
        .route("/tournaments/{id}/events", get(tournament_events))
        .route("/games", get(games))
        .route(
            "/games/{id}",
            get(async |State(app), Path(id): Path<String>| game(&app, &id).await.map(Json)),
        )
        .route("/games/{id}/annotation", get(stored_annotation))
        .route("/games/{id}/events", get(game_events))
        .route("/explorer", get(explorer))
        .fallback(async || HttpError::not_found("there is no such route"))
}

async fn tournaments(State(app): State<App>) -> Reply {
    let stored = app.site.reader.tournaments().all().await?;
    let one = |stored: &banqi_store::StoredTournament| {
        let definition = &stored.definition;
        json!({ "id": stored.id.0, "tournament": definition.name, "finished": stored.course.is_finished, "players": definition.entrants.len() })
    };
    Ok(Json(stored.iter().rev().map(one).collect()))
}

async fn tournament(State(app): State<App>, Path(id): Path<String>) -> Reply<TableJson> {
    let table = app.tables.get(&app.site.reader, &id).await?;
    crate::aside(move || Json(TableJson::new(&table.results, true))).await
}

async fn tournament_events(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<Response, HttpError> {
    let id = app.tables.get(&app.site.reader, &id).await?.tournament.id;
    Ok(feeds::stream(&app, Topic::Tournament(id)))
}

async fn games(State(app): State<App>, filter: Parameters<Filter>) -> Reply {
    let (games, next) = filter?.page(&app).await?;
    Ok(Json(
        json!({ "games": games, "next": next.map(|next| format!("/api/games?{}", next.query())) }),
    ))
}

pub(crate) async fn game(app: &App, id: &str) -> Result<Record, HttpError> {
    let unknown = || HttpError::not_found(format!("there is no game {id}, or it has not started"));
    app.site
        .reader
        .records()
        .get(GameId(id.parse().map_err(|_| unknown())?))
        .await?
        .ok_or_else(unknown)
}

pub(crate) async fn annotation(
    app: &App,
    record: &Record,
) -> Result<Option<Annotation>, HttpError> {
    Ok(app
        .site
        .reader
        .annotations()
        .get(record.id.unwrap_or(GameId(0)))
        .await?)
}

async fn stored_annotation(State(app): State<App>, Path(id): Path<String>) -> Reply<Annotation> {
    let none = || {
        HttpError::not_found(format!(
            "game {id} has no commentary; `banqi annotate --store` makes it"
        ))
    };
    annotation(&app, &game(&app, &id).await?)
        .await?
        .map(Json)
        .ok_or_else(none)
}

async fn game_events(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<Response, HttpError> {
    let id = game(&app, &id).await?.id.unwrap_or(GameId(0));
    Ok(feeds::stream(&app, Topic::Game(id)))
}

async fn explorer(
    State(app): State<App>,
    filter: Parameters<Filter>,
    place: Parameters<Place>,
) -> Reply {
    let (line, view) = place
        .map_err(HttpError::from)
        .and_then(|place| Ok((place.line()?, place.view()?)))?;
    let explorer = Explorers::get(&app, &filter?.0, view).await?;
    let (tree, examples) = explorer.index.step(&line);
    let (examples, tally): (Vec<_>, _) = (
        examples.map(|game| explorer.ids[game]).collect(),
        tree.tally,
    );
    Ok(Json(json!({
        "line": line, "games": tally.games, "wins": tally.wins, "draws": tally.draws, "losses": tally.losses,
        "tree": tree.branches, "examples": examples,
    })))
}
