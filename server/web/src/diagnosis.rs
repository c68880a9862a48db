//! Finds out why a filter matches no game.

use std::collections::BTreeSet;

use banqi_store::Store;

use crate::error::HttpError;
use crate::params::GameParams;

/// How many names of each kind are offered as suggestions.
pub(crate) const MOST_NAMES: usize = 2000;
const MOST_SUGGESTIONS: usize = 5;
/// By Jaro and Winkler's measure, which gives 1 for the same text.
const LEAST_LIKENESS: f64 = 0.8;

pub(crate) enum Diagnosis {
    EmptyDatabase,
    UnknownName {
        /// The parameter that has it.
        field: &'static str,
        name: String,
        /// Similar names, each with the filter that has it instead.
        suggestions: Vec<(String, GameParams)>,
    },
    /// Each name is known. These are the parameters without which some game would match, each with
    /// the filter that is then left.
    TooNarrow(Vec<(String, GameParams)>),
    /// Games match, but none has a result and a ply.
    NothingToCount,
}

type Field = fn(&mut GameParams) -> &mut String;

const NAME_FIELDS: [(&str, Field); 3] = [
    ("tournament", |params| &mut params.tournament),
    ("player", |params| &mut params.player),
    ("opponent", |params| &mut params.opponent),
];

pub(crate) async fn diagnose(store: &Store, params: &GameParams) -> Result<Diagnosis, HttpError> {
    if !has_games(store, &GameParams::default()).await? {
        return Ok(Diagnosis::EmptyDatabase);
    }
    if has_games(store, params).await? {
        return Ok(Diagnosis::NothingToCount);
    }
    if let Some(unknown) = unknown_name(store, params).await? {
        return Ok(unknown);
    }

    let mut wider = Vec::new();
    for (field, rest) in params.each_left_out() {
        if rest.to_query().is_ok() && has_games(store, &rest).await? {
            wider.push((field, rest));
        }
    }
    Ok(Diagnosis::TooNarrow(wider))
}

async fn unknown_name(store: &Store, params: &GameParams) -> Result<Option<Diagnosis>, HttpError> {
    for (field, text_of) in NAME_FIELDS {
        let name = std::mem::take(text_of(&mut params.clone()));
        let is_tournament = field == "tournament";
        let alone = if is_tournament {
            GameParams::of_tournament(&name)
        } else {
            GameParams::of_player(&name)
        };
        if name.is_empty() || has_games(store, &alone).await? {
            continue;
        }

        let known = store.records().names(MOST_NAMES).await?;
        let known = if is_tournament {
            known.tournaments
        } else {
            known.players
        };
        let with_name = |other: String| {
            let mut params = params.clone();
            text_of(&mut params).clone_from(&other);
            (other, params)
        };
        let suggestions = similar(&name, known).map(with_name).collect();
        return Ok(Some(Diagnosis::UnknownName {
            field,
            name,
            suggestions,
        }));
    }
    Ok(None)
}

async fn has_games(store: &Store, params: &GameParams) -> Result<bool, HttpError> {
    Ok(!store
        .records()
        .search(&params.to_query()?, 1)
        .await?
        .is_empty())
}

/// The names that `typed` may have been meant as, the likeliest first.
fn similar(typed: &str, known: BTreeSet<String>) -> impl Iterator<Item = String> {
    // The measure takes time with the product of the lengths, and a query may be long.
    const COMPARED_CHARACTERS: usize = 64;
    let folded = |name: &str| -> String {
        name.trim()
            .to_lowercase()
            .chars()
            .take(COMPARED_CHARACTERS)
            .collect()
    };

    let typed = folded(typed);
    let mut candidates = Vec::new();
    for name in known {
        let other = folded(&name);
        let likeness = strsim::jaro_winkler(&typed, &other);
        if likeness >= LEAST_LIKENESS || other.contains(&typed) {
            candidates.push((likeness, name));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    candidates
        .into_iter()
        .take(MOST_SUGGESTIONS)
        .map(|(_, name)| name)
}
