//! Takes a page's [`Frame`] from its request, and makes the reply that remembers its language.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::{ACCEPT_LANGUAGE, AsHeaderName, COOKIE, SET_COOKIE};
use axum::http::request::Parts;
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use banqi_analysis::Language;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use maud::Markup;

use super::frame::{Address, Frame, Site};
use crate::app::App;
use crate::error::HttpError;
use crate::language;

/// The name of both the cookie and the parameter.
const LANGUAGE: &str = "lang";
/// An open page sends this with its own language, which another tab may since have switched from.
const PAGE_LANGUAGE: &str = "banqi-language";

impl FromRequestParts<Arc<App>> for Frame {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let query = request.uri.query().unwrap_or_default();
        let query: Vec<(String, String)> = serde_urlencoded::from_str(query).unwrap_or_default();
        let (tags, query): (Vec<_>, _) = query.into_iter().partition(|(name, _)| name == LANGUAGE);

        let of_open_page = language::from_tag(header(request, PAGE_LANGUAGE));
        let language = of_open_page
            .or_else(|| tags.iter().find_map(|(_, tag)| language::from_tag(tag)))
            .or_else(|| language_in_cookie(request))
            .or_else(|| language::most_accepted(header(request, ACCEPT_LANGUAGE)))
            .unwrap_or(Language::English);

        let root = match request.uri.path().matches('/').count() {
            0 | 1 => "./".into(),
            slashes => "../".repeat(slashes - 1),
        };
        let address = Address {
            root,
            query,
            is_refresh: of_open_page.is_some(),
            offers_play: app.server.visitors().is_some(),
        };
        Ok(Self {
            language,
            site: Site::Served(address),
        })
    }
}

/// A page, with the status that it is sent with.
pub(super) struct Page(pub(super) StatusCode, pub(super) Markup);

impl From<Markup> for Page {
    fn from(page: Markup) -> Self {
        Self(StatusCode::OK, page)
    }
}

/// Answers with the page, or with a page that explains the error.
pub(super) fn reply(frame: &Frame, page: Result<impl Into<Page>, HttpError>) -> Response {
    let Page(status, page) = match page {
        Ok(page) => page.into(),
        Err(error) => Page(error.status, frame.error_page(&error)),
    };
    let cookie = Cookie::build((LANGUAGE, frame.language.tag()))
        .path("/")
        .max_age(Duration::days(365))
        .same_site(SameSite::Lax);

    let is_refresh = matches!(&frame.site, Site::Served(address) if address.is_refresh);
    let headers = AppendHeaders((!is_refresh).then(|| (SET_COOKIE, cookie.to_string())));
    (status, headers, Html(page.into_string())).into_response()
}

/// Returns a header's text, which is empty if the header is missing or is not ASCII.
fn header(request: &Parts, name: impl AsHeaderName) -> &str {
    let value = request.headers.get(name);
    value
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}

fn language_in_cookie(request: &Parts) -> Option<Language> {
    Cookie::split_parse(header(request, COOKIE))
        .flatten()
        .filter(|cookie| cookie.name() == LANGUAGE)
        .find_map(|cookie| language::from_tag(cookie.value()))
}
