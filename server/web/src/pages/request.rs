//! Takes a page's [`Frame`] from its request, and makes the reply that remembers its language.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::{ACCEPT_LANGUAGE, COOKIE, HOST, HeaderName, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::response::{Html, IntoResponse, Response};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use maud::Markup;

use super::frame::{Frame, Site};
use crate::error::HttpError;
use crate::language::Language;

const LANGUAGE_COOKIE: &str = "lang";
const LANGUAGE_PARAMETER: &str = "lang=";

impl<S: Sync> FromRequestParts<S> for Frame {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let language = language_in_query(request)
            .or_else(|| language_in_cookie(request))
            .or_else(|| Language::most_accepted(header(request, ACCEPT_LANGUAGE)))
            .unwrap_or(Language::English);

        let query = query_pairs(request)
            .filter(|pair| !pair.starts_with(LANGUAGE_PARAMETER))
            .flat_map(|pair| [pair, "&"])
            .collect();
        let host = header(request, HOST)
            .parse::<Authority>()
            .map(|authority| authority.host().to_owned())
            .unwrap_or_default();

        Ok(Self {
            language,
            site: Site::Served { query, host },
        })
    }
}

/// Answers with the page, or with a page that explains the error.
pub(super) fn reply(frame: &Frame, page: Result<Markup, HttpError>) -> Response {
    let (status, page) = match page {
        Ok(page) => (StatusCode::OK, page),
        Err(error) => (error.status, frame.error_page(&error)),
    };
    let cookie = Cookie::build((LANGUAGE_COOKIE, frame.language.tag()))
        .path("/")
        .max_age(Duration::days(365))
        .same_site(SameSite::Lax);

    let headers = [(SET_COOKIE, cookie.to_string())];
    (status, headers, Html(page.into_string())).into_response()
}

/// Returns a header's text, which is empty if the header is missing or is not ASCII.
fn header(request: &Parts, name: HeaderName) -> &str {
    let value = request.headers.get(name);
    value
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}

fn query_pairs(request: &Parts) -> impl Iterator<Item = &str> {
    let query = request.uri.query().unwrap_or_default();
    query.split('&').filter(|pair| !pair.is_empty())
}

fn language_in_query(request: &Parts) -> Option<Language> {
    query_pairs(request)
        .filter_map(|pair| pair.strip_prefix(LANGUAGE_PARAMETER))
        .find_map(Language::from_tag)
}

fn language_in_cookie(request: &Parts) -> Option<Language> {
    Cookie::split_parse(header(request, COOKIE))
        .flatten()
        .filter(|cookie| cookie.name() == LANGUAGE_COOKIE)
        .find_map(|cookie| Language::from_tag(cookie.value()))
}
