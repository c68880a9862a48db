//! The parameters in a URL's query.
//!
//! They are kept as they were written, so that forms and links can repeat them. An empty one counts
//! as absent, because a form sends its empty fields.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use banqi_analysis::openings::View;
use banqi_rules::GameId;
use banqi_source::{GameQuery, TimeSpan};
use serde::{Deserialize, Serialize};

use crate::error::HttpError;
use crate::explorer::{DEPTH, lens};

/// An extractor that leaves its failure to the handler, which answers with JSON or with a page.
pub(crate) type Params<T> = Result<Query<T>, QueryRejection>;

/// The parameters that choose games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GameParams {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) tournament: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) player: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) opponent: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) seat: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) result: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) reason: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) since: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) until: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) before: String,
}

impl GameParams {
    pub(crate) fn of_player(name: &str) -> Self {
        Self {
            player: name.into(),
            ..Self::default()
        }
    }

    pub(crate) fn of_tournament(name: &str) -> Self {
        Self {
            tournament: name.into(),
            ..Self::default()
        }
    }

    pub(crate) fn to_query(&self) -> Result<GameQuery, HttpError> {
        let needs_player = !self.opponent.is_empty() || !self.seat.is_empty();
        if needs_player && self.player.is_empty() {
            return Err(HttpError::bad_request(
                "`opponent` and `seat` need a `player`",
            ));
        }

        Ok(GameQuery {
            tournaments: non_empty(&[&self.tournament]),
            players: non_empty(&[&self.player, &self.opponent]),
            seat: parse("seat", &self.seat)?,
            ids: Vec::new(),
            before: parse("before", &self.before)?.map(GameId),
            result: parse("result", &self.result)?,
            reason: parse("reason", &self.reason)?,
            since: parse_time("since", &self.since)?.map(|span| span.first),
            until: parse_time("until", &self.until)?.map(|span| span.last),
        })
    }

    /// Writes the parameters as the query of a URL, without its `?`.
    pub(crate) fn encode(&self) -> String {
        serde_urlencoded::to_string(self).unwrap_or_default()
    }
}

fn non_empty(names: &[&str]) -> Vec<String> {
    let given = names.iter().filter(|name| !name.is_empty());
    given.map(ToString::to_string).collect()
}

fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<Option<T>, HttpError> {
    if text.is_empty() {
        return Ok(None);
    }
    text.parse()
        .map(Some)
        .map_err(|cause| HttpError::bad_request(format!("{name}: {cause}")))
}

fn parse_time(name: &str, text: &str) -> Result<Option<TimeSpan>, HttpError> {
    parse(name, text).map_err(|_| {
        let mend = "write a day as 2026-07-31, or a time as 2026-07-31T14:00";
        HttpError::bad_request(format!("{name}: {mend}"))
    })
}

/// The parameters that choose a place in the opening tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OpeningParams {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) view: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) line: String,
    /// A square whose flip has been chosen, and whose outcome has not.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) flip: String,
}

impl OpeningParams {
    pub(crate) fn view(&self) -> Result<View, HttpError> {
        match self.view.as_str() {
            "" | "outcomes" => Ok(View::Outcomes),
            "decisions" => Ok(View::Decisions),
            "habits" => Ok(View::Habits),
            _ => Err(HttpError::bad_request(
                "view: use outcomes, decisions or habits",
            )),
        }
    }

    /// Returns the line in the mirror image under which the tree has it.
    pub(crate) fn line(&self) -> Result<Vec<String>, HttpError> {
        let words: Vec<_> = self.line.split_whitespace().map(String::from).collect();
        if words.len() > DEPTH {
            let message = format!("line: the tree is {DEPTH} plies deep");
            return Err(HttpError::bad_request(message));
        }
        Ok(lens(self.view()?).line(&words))
    }

    /// Writes the parameters as the query of a URL, without its `?`.
    pub(crate) fn encode(&self) -> String {
        serde_urlencoded::to_string(self).unwrap_or_default()
    }
}
