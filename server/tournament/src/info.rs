//! What a table needs beyond the results, and the tags in which records carry it.

use std::collections::BTreeSet;
use std::ops::Not;

use banqi_formats::{Record, normal_name};
use serde::{Deserialize, Serialize};

use crate::definition::{Entrant, Profile};
use crate::formats;
use crate::state::StoredTournament;
use crate::terms::Tiebreak;

/// The tag that lists the tie-breaks of a game's tournament, unless they are the default.
pub const TIEBREAKS_TAG: &str = "Tiebreaks";
/// The tag that holds a [`TournamentInfo`] as JSON. An export has it on one game of each tournament.
pub const INFO_TAG: &str = "TournamentInfo";
/// This holds some hundred thousand players. A longer tag would only serve to exhaust the memory.
const LONGEST_INFO: usize = 4 << 20;
/// An empty cell of a table would stand for the default tie-breaks.
const NO_TIEBREAKS: &str = "none";

/// A tag that the table depends on cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum TagError {
    #[error(
        "the tag {TIEBREAKS_TAG} has {0:?}; it takes head_to_head, sonneborn_berger and wins, or none"
    )]
    Tiebreak(String),
    #[error("the tag {INFO_TAG} is damaged ({0}); export the tournament again, or remove the tag")]
    Info(#[from] serde_json::Error),
    #[error("the tag {INFO_TAG} is over {} MiB; remove it", LONGEST_INFO >> 20)]
    InfoTooLong,
}

/// The field of a tournament at one moment. Files hold it, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentInfo {
    /// It rises whenever the rest changes, so that the latest of several exports is known.
    pub revision: u64,
    #[serde(rename = "finished")]
    pub(crate) is_finished: bool,
    /// How many games count, if the tournament is finished and they have been counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games: Option<usize>,
    #[serde(rename = "medals")]
    pub(crate) awards_medals: bool,
    /// Whether the players are ranked by their ratings.
    #[serde(rename = "ladder", default, skip_serializing_if = "Not::not")]
    pub(crate) is_ladder: bool,
    pub(crate) players: Vec<PlayerInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PlayerInfo {
    pub(crate) name: String,
    #[serde(rename = "withdrawn", default, skip_serializing_if = "Not::not")]
    pub(crate) is_withdrawn: bool,
    #[serde(rename = "baseline", default, skip_serializing_if = "Not::not")]
    pub(crate) is_baseline: bool,
    /// The rating at which a ladder holds it fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rating: Option<i32>,
    /// The rounds in which the player scored a bye.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) byes: BTreeSet<u32>,
    #[serde(flatten)]
    pub(crate) profile: Profile,
}

impl TournamentInfo {
    pub fn of(tournament: &StoredTournament) -> Self {
        let StoredTournament {
            definition, state, ..
        } = tournament;
        let player = |entrant: &Entrant| {
            let byes = state.byes.iter().filter(|bye| bye.player == entrant.name);
            PlayerInfo {
                name: entrant.name.clone(),
                is_withdrawn: entrant.is_withdrawn,
                is_baseline: entrant.is_baseline,
                rating: entrant.rating,
                byes: byes.map(|bye| bye.round).collect(),
                profile: entrant.profile.clone(),
            }
        };
        Self {
            revision: state.revision,
            is_finished: state.is_finished,
            games: None,
            // The players of a cancelled tournament have not had the same games.
            awards_medals: formats::rules_of(definition.terms.format).awards_medals()
                && !state.is_cancelled,
            is_ladder: definition.terms.format.is_endless(),
            players: definition.entrants.iter().map(player).collect(),
        }
    }

    pub fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.players.iter_mut().map(|player| &mut player.name)
    }

    /// Reads the record's tag, if it has one.
    pub fn in_record(record: &Record) -> Result<Option<Self>, TagError> {
        let Some(json) = record.tags.get(INFO_TAG) else {
            return Ok(None);
        };
        if json.len() > LONGEST_INFO {
            return Err(TagError::InfoTooLong);
        }
        let mut info: Self = serde_json::from_str(json)?;
        // The records' own names have been given this form on reading.
        for player in &mut info.players {
            player.name = normal_name(&player.name).into();
        }
        Ok(Some(info))
    }

    #[expect(clippy::missing_panics_doc, reason = "every key is a string")]
    pub fn write_to(&self, record: &mut Record) {
        let json = serde_json::to_string(self).expect("every key is a string");
        record.tags.insert(INFO_TAG.into(), json);
    }
}

/// Gives the record the tag for these tie-breaks, unless they are the default.
pub fn write_tiebreaks(tiebreaks: &[Tiebreak], record: &mut Record) {
    if tiebreaks == Tiebreak::ALL {
        return;
    }
    let words: Vec<_> = tiebreaks.iter().map(|tiebreak| tiebreak.as_str()).collect();
    let text = if words.is_empty() {
        NO_TIEBREAKS.into()
    } else {
        words.join(" ")
    };
    record.tags.insert(TIEBREAKS_TAG.into(), text);
}

/// Reads the tie-breaks in the record's tag, if it has one.
pub(crate) fn read_tiebreaks(record: &Record) -> Result<Option<Vec<Tiebreak>>, TagError> {
    let Some(text) = record.tags.get(TIEBREAKS_TAG) else {
        return Ok(None);
    };
    let words = text
        .split([' ', ','])
        .filter(|&word| !word.is_empty() && word != NO_TIEBREAKS);

    let mut tiebreaks = Vec::new();
    for word in words {
        let mut known = Tiebreak::ALL.into_iter();
        let tiebreak = known.find(|tiebreak| tiebreak.as_str() == word);
        let tiebreak = tiebreak.ok_or_else(|| TagError::Tiebreak(word.into()))?;
        if !tiebreaks.contains(&tiebreak) {
            tiebreaks.push(tiebreak);
        }
    }
    Ok(Some(tiebreaks))
}
