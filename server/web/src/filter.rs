//! The parameters by which games are chosen. An empty one is as none, since forms send those.

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_source::{GameQuery, TimeSpan};
use serde::{Deserialize, Serialize};

use crate::App;
use crate::error::HttpError;

const PAGE: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Filter {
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

fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(
    name: &str,
    text: &str,
) -> Result<Option<T>, HttpError> {
    let value = (!text.is_empty()).then(|| text.parse()).transpose();
    value.map_err(|cause| HttpError::bad_request(format!("{name}: {cause}")))
}

fn time_span(name: &str, text: &str) -> Result<Option<TimeSpan>, HttpError> {
    parsed(name, text).map_err(|_| {
        let mend = "write a day as 2026-07-31, or a time as 2026-07-31T14:00";
        HttpError::bad_request(format!("{name}: {mend}"))
    })
}

impl Filter {
    pub(crate) fn search(&self) -> Result<GameQuery, HttpError> {
        if self.player.is_empty() && !(self.opponent.is_empty() && self.seat.is_empty()) {
            return Err(HttpError::bad_request(
                "`opponent` and `seat` need a `player`",
            ));
        }
        let named = |names: &[&String]| {
            let given = names.iter().filter(|name| !name.is_empty());
            given.map(ToString::to_string).collect()
        };
        Ok(GameQuery {
            tournaments: named(&[&self.tournament]),
            players: named(&[&self.player, &self.opponent]),
            ids: Vec::new(),
            seat: parsed("seat", &self.seat)?,
            result: parsed("result", &self.result)?,
            reason: parsed("reason", &self.reason)?,
            since: time_span("since", &self.since)?.map(|span| span.first),
            until: time_span("until", &self.until)?.map(|span| span.last),
            before: parsed("before", &self.before)?.map(GameId),
        })
    }

    pub(crate) fn query(&self) -> String {
        serde_urlencoded::to_string(self).unwrap_or_default()
    }

    /// One page of games, newest first, and the filter that gives the next.
    pub(crate) async fn page(&self, app: &App) -> Result<(Vec<Record>, Option<Self>), HttpError> {
        let mut games = app
            .site
            .reader
            .records()
            .search(&self.search()?, PAGE + 1)
            .await?;
        let has_more = games.len() > PAGE;
        games.truncate(PAGE);
        let last = games.last().and_then(|game| game.id).filter(|_| has_more);
        Ok((
            games,
            last.map(|id| Self {
                before: id.to_string(),
                ..self.clone()
            }),
        ))
    }
}
