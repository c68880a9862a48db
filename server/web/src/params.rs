//! The parameters in a URL's query.
//!
//! They are kept as they were written, so that forms and links can repeat them. An empty one counts
//! as absent, because a form sends its empty fields.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use banqi_analysis::openings::{LineError, Opening, View};
use banqi_rules::GameId;
use banqi_source::{GameQuery, PlayerOutcome, Stage, TimeSpan};
use banqi_tournament::TournamentId;
use serde::{Deserialize, Serialize};

use crate::error::HttpError;
use crate::explorer::{DEPTH, lens};

const OUTCOMES: [(&str, PlayerOutcome); 3] = [
    ("won", PlayerOutcome::Won),
    ("drawn", PlayerOutcome::Drawn),
    ("lost", PlayerOutcome::Lost),
];
const STAGES: [(&str, Stage); 2] = [("main", Stage::Main), ("playoff", Stage::Playoff)];
pub(crate) const VIEWS: [(&str, View); 3] = [
    ("outcomes", View::Outcomes),
    ("decisions", View::Decisions),
    ("habits", View::Habits),
];

/// An extractor that leaves its failure to the handler, which answers with JSON or with a page.
pub(crate) type Params<T> = Result<Query<T>, QueryRejection>;

/// The parameters that choose a part of a ladder's ranking.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RankingParams {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) search: String,
    /// How many of the rows that match come before this page.
    pub(crate) skip: usize,
}

/// The parameter that names a player: a ladder's, or a visitor's opponent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct NameParams {
    pub(crate) name: String,
}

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
    pub(crate) outcome: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) stage: String,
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

    /// Whether a parameter is about a player, and none is named.
    pub(crate) fn lacks_player(&self) -> bool {
        let about_player = [&self.opponent, &self.seat, &self.outcome];
        self.player.is_empty() && about_player.iter().any(|text| !text.is_empty())
    }

    pub(crate) fn to_query(&self) -> Result<GameQuery, HttpError> {
        if self.lacks_player() {
            return Err(HttpError::bad_request(
                "`opponent`, `seat` and `outcome` need a `player`",
            ));
        }

        Ok(GameQuery {
            tournaments: non_empty(&[&self.tournament]),
            players: non_empty(&[&self.player, &self.opponent]),
            seat: parse("seat", &self.seat)?,
            outcome: choose("outcome", &self.outcome, &OUTCOMES)?,
            stage: choose("stage", &self.stage, &STAGES)?,
            ids: Vec::new(),
            before: parse("before", &self.before)?.map(GameId),
            result: parse("result", &self.result)?,
            reason: parse("reason", &self.reason)?,
            since: parse_time("since", &self.since)?.map(|span| span.first),
            until: parse_time("until", &self.until)?.map(|span| span.last),
        })
    }

    /// Each parameter that is set, by its name, with what is left without it.
    pub(crate) fn each_left_out(&self) -> Vec<(String, Self)> {
        let set: Vec<(String, String)> =
            serde_urlencoded::from_str(&encode(self)).unwrap_or_default();
        let without = |(name, _): &(String, String)| {
            let others: Vec<_> = set.iter().filter(|(other, _)| other != name).collect();
            Some((
                name.clone(),
                serde_urlencoded::from_str(&encode(&others)).ok()?,
            ))
        };
        set.iter().filter_map(without).collect()
    }
}

/// Writes parameters as the query of a URL, without its `?`.
pub(crate) fn encode(params: &impl Serialize) -> String {
    serde_urlencoded::to_string(params).unwrap_or_default()
}

pub(crate) fn game_id(text: &str) -> Result<GameId, HttpError> {
    text.parse()
        .map(GameId)
        .map_err(|_| HttpError::no_game(text))
}

pub(crate) fn tournament_id(text: &str) -> Result<TournamentId, HttpError> {
    text.parse()
        .map(TournamentId)
        .map_err(|_| HttpError::no_tournament(text))
}

fn choose<T: Copy>(name: &str, text: &str, words: &[(&str, T)]) -> Result<Option<T>, HttpError> {
    let found = words.iter().find(|(word, _)| *word == text);
    if found.is_none() && !text.is_empty() {
        let words: Vec<_> = words.iter().map(|&(word, _)| word).collect();
        return Err(HttpError::bad_request(format!(
            "{name}: use {}",
            words.join(" or ")
        )));
    }
    Ok(found.map(|&(_, value)| value))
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
    /// The view that the line was written in, if the form has since been given another.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) from: String,
}

impl OpeningParams {
    pub(crate) fn view(&self) -> Result<View, HttpError> {
        Ok(choose("view", &self.view, &VIEWS)?.unwrap_or(View::Outcomes))
    }

    /// Finds the place that is meant, in the mirror image under which the tree has it.
    pub(crate) fn place(&self) -> Result<Place, HttpError> {
        let view = self.view()?;
        let words: Vec<_> = self.line.split_whitespace().map(String::from).collect();
        if words.len() > DEPTH {
            let message = format!("line: the tree is {DEPTH} plies deep");
            return Err(HttpError::bad_request(message));
        }

        let lens = lens(view);
        let flip = parse("flip", &self.flip.to_lowercase())?;
        let fault = match Opening::parse(&lens, &words, flip) {
            Ok(opening) => {
                return Ok(Place {
                    view,
                    opening,
                    fault: None,
                });
            }
            Err(fault) => fault,
        };

        // A line goes over into another view as far as it can, which for a flip is its square.
        let has_changed_view = choose("from", &self.from, &VIEWS)?.is_some_and(|from| from != view);
        let flip = fault.word.parse().ok().filter(|_| has_changed_view);
        let sound_part = Opening::parse(&lens, &words[..fault.sound_plies], flip);
        Ok(Place {
            view,
            opening: sound_part.unwrap_or_default(),
            fault: (!has_changed_view).then_some(fault),
        })
    }

    /// The parameters of another place in the same view.
    pub(crate) fn at(&self, opening: &Opening) -> Self {
        Self {
            view: self.view.clone(),
            from: String::new(),
            line: opening.line.join(" "),
            flip: opening
                .flip
                .map(|square| square.to_string())
                .unwrap_or_default(),
        }
    }
}

/// A place in the opening tree that has been asked for.
pub(crate) struct Place {
    pub(crate) view: View,
    /// It ends before the fault, if there is one.
    pub(crate) opening: Opening,
    pub(crate) fault: Option<LineError>,
}

/// The parameters that say how a game is shown. Any value turns one on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ReplayParams {
    /// Shows the game in the mirror image that the explorer has of it.
    pub(crate) turned: Option<String>,
    /// Asks for commentary, if there is none.
    pub(crate) commentary: Option<String>,
}

/// The parameters that choose among what has been uploaded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct UploadParams {
    pub(crate) upload: Option<String>,
    /// A game's place among the sound ones of the file, from 1.
    pub(crate) game: Option<usize>,
    /// How many games the list passes over.
    pub(crate) skip: Option<usize>,
}
