//! From a request to its page.

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use banqi_formats::Format;
use maud::Markup;

use crate::api::{self, Parameters};
use crate::error::HttpError;
use crate::explorer::{Explorers, Place};
use crate::filter::Filter;
use crate::language::Language;
use crate::pages::{self, ASSETS, Frame, Site};
use crate::{App, aside, feeds};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// A longer game would make a page of many megabytes.
const MOST_VIEWED_PLIES: usize = 20_000;
const MOST_VIEWED_BYTES: usize = 16 << 20;

pub(crate) fn pages() -> Router<App> {
    Router::new()
        .route("/", get(tournaments))
        .route("/tournaments", get(tournaments))
        .route("/tournaments/{id}", get(tournament))
        .route("/games", get(games))
        .route("/games/{id}", get(game))
        .route("/games/{id}/record.cdc", get(record))
        .route("/player", get(player))
        .route("/explorer", get(explorer))
        .route("/explorer/plots", get(plots))
        .route(
            "/view",
            get(async |frame: Frame| show(&frame, Ok(pages::paste(&frame)))).post(view),
        )
        .route("/assets/{name}", get(asset))
        .fallback(async |frame: Frame| {
            show(&frame, Err(HttpError::not_found("there is no such page")))
        })
}

pub(crate) async fn with_policy(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(
        header::CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(POLICY),
    );
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    headers
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-cache"));
    response
}

impl<S: Sync> FromRequestParts<S> for Frame {
    type Rejection = std::convert::Infallible;

    /// The language is the one asked for, or else the one asked for last, or else the browser's.
    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Self::Rejection> {
        let header = |name| {
            request
                .headers
                .get(name)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default()
        };
        let parameters = request
            .uri
            .query()
            .unwrap_or_default()
            .split('&')
            .filter(|pair| !pair.is_empty());
        let asked = parameters
            .clone()
            .chain(header(header::COOKIE).split("; "))
            .filter_map(|pair| pair.strip_prefix("lang="));
        let language = asked
            .chain(header(header::ACCEPT_LANGUAGE).split(','))
            .find_map(Language::from_tag);
        let query = parameters
            .filter(|pair| !pair.starts_with("lang="))
            .flat_map(|pair| [pair, "&"])
            .collect();
        let host = header(header::HOST)
            .parse::<axum::http::uri::Authority>()
            .map(|authority| authority.host().to_owned());
        Ok(Self {
            language: language.unwrap_or(Language::English),
            site: Site::Served {
                query,
                host: host.unwrap_or_default(),
            },
        })
    }
}

fn show(frame: &Frame, page: Result<Markup, HttpError>) -> Response {
    let (status, page) = page.map_or_else(
        |error| (error.status, pages::error(frame, &error)),
        |page| (StatusCode::OK, page),
    );
    let remember = format!(
        "lang={}; Path=/; Max-Age=31536000; SameSite=Lax",
        frame.language.tag()
    );
    (
        status,
        [(header::SET_COOKIE, remember)],
        Html(page.into_string()),
    )
        .into_response()
}

async fn asset(Path(name): Path<String>) -> Result<Response, HttpError> {
    let (_, kind, text) = ASSETS
        .iter()
        .find(|asset| asset.0 == name)
        .ok_or_else(|| HttpError::not_found("there is no such file"))?;
    Ok((
        [
            (header::CONTENT_TYPE, *kind),
            (header::CACHE_CONTROL, "max-age=300"),
        ],
        *text,
    )
        .into_response())
}

async fn tournaments(State(app): State<App>, frame: Frame) -> Response {
    let stored = app
        .site
        .reader
        .tournaments()
        .all()
        .await
        .map_err(HttpError::from);
    show(
        &frame,
        stored.map(|stored| pages::tournaments(&frame, &stored)),
    )
}

async fn tournament(State(app): State<App>, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let table = app.tables.get(&app.site.reader, &id).await?;
        let mut live = None;
        if let Some(handle) = app
            .site
            .server
            .tournaments()
            .into_iter()
            .find(|handle| handle.id() == table.tournament.id)
            && let Ok(status) = handle.status().await
        {
            live = Some(pages::Live {
                status,
                games: handle.live_games(feeds::MOST_BOARDS),
                port: app.site.players_port,
            });
        }
        let frame = frame.clone();
        aside(move || pages::tournament(&frame, &table, live.as_ref())).await
    };
    show(&frame, page.await)
}

async fn games(State(app): State<App>, frame: Frame, filter: Parameters<Filter>) -> Response {
    let page = async {
        let filter = filter?.0;
        let (games, next) = filter.page(&app).await?;
        Ok(pages::games(&frame, &filter, &games, next.as_ref()))
    };
    show(&frame, page.await)
}

async fn player(State(app): State<App>, frame: Frame, filter: Parameters<Filter>) -> Response {
    let page = async {
        let filter = Filter {
            player: filter?.0.player,
            ..Filter::default()
        };
        let (games, next) = filter.page(&app).await?;
        if filter.player.is_empty() || games.is_empty() {
            return Err(HttpError::not_found(format!(
                "no game of the player {:?} has started",
                filter.player
            )));
        }
        let results = app.site.reader.records().results_of(&filter.player).await?;
        Ok(pages::player(
            &frame,
            &filter,
            &results,
            &games,
            next.as_ref(),
        ))
    };
    show(&frame, page.await)
}

async fn game(State(app): State<App>, frame: Frame, Path(id): Path<String>) -> Response {
    let page = async {
        let record = api::game(&app, &id).await?;
        let is_live = record.id.is_some_and(|id| {
            app.site
                .server
                .tournaments()
                .iter()
                .any(|handle| handle.live_game(id).is_some())
        });
        let (frame, annotation) = (frame.clone(), api::annotation(&app, &record).await?);
        let source = if is_live {
            pages::Source::Live
        } else {
            pages::Source::Stored
        };
        aside(move || pages::game(&frame, &record, source, annotation.as_ref())).await
    };
    show(&frame, page.await)
}

async fn record(State(app): State<App>, Path(id): Path<String>) -> Result<Response, HttpError> {
    let record = api::game(&app, &id).await?;
    let name = format!(
        "attachment; filename=game-{}.cdc",
        record.id.map_or(0, |id| id.0)
    );
    Ok((
        [(header::CONTENT_DISPOSITION, name)],
        Format::Cdc.write(&record),
    )
        .into_response())
}

async fn view(
    State(app): State<App>,
    frame: Frame,
    form: Result<Bytes, BytesRejection>,
) -> Response {
    let own = frame.clone();
    let read = move || {
        let bad = |cause: &dyn std::fmt::Display| HttpError::bad_request(cause.to_string());
        let form =
            form.map_err(|_| bad(&"this is over 2 MiB; paste one game, or use `banqi import`"))?;
        let fields: Vec<(String, String)> =
            serde_urlencoded::from_bytes(&form).map_err(|cause| bad(&cause))?;
        let text = fields
            .iter()
            .find(|(name, _)| name == "record")
            .map_or("", |(_, text)| text);
        let record = banqi_source::first_game(text.into(), MOST_VIEWED_BYTES)
            .map_err(|cause| bad(&cause))?;
        if record.plies.len() > MOST_VIEWED_PLIES {
            return Err(bad(&format!(
                "the game has over {MOST_VIEWED_PLIES} plies; use `banqi replay`"
            )));
        }
        Ok(pages::game(&own, &record, pages::Source::Pasted, None))
    };
    show(&frame, app.explorers.in_turn(read).await.flatten())
}

async fn explorer(
    State(app): State<App>,
    frame: Frame,
    filter: Parameters<Filter>,
    place: Parameters<Place>,
) -> Response {
    let page = async {
        let (filter, place) = (filter?.0, place?.0);
        let (line, view) = (place.line()?, place.view()?);
        let explorer = Explorers::get(&app, &filter, view).await?;
        Ok(pages::explorer(
            &frame,
            &pages::Step {
                filter: &filter,
                place: &place,
                view,
                line: &line,
            },
            &explorer,
        ))
    };
    show(&frame, page.await)
}

async fn plots(
    State(app): State<App>,
    frame: Frame,
    filter: Parameters<Filter>,
    place: Parameters<Place>,
) -> Response {
    let page = async {
        let explorer = Explorers::get(&app, &filter?.0, place?.view()?).await?;
        let frame = frame.clone();
        app.explorers
            .in_turn(move || pages::plots(&frame, &explorer))
            .await
    };
    show(&frame, page.await)
}
