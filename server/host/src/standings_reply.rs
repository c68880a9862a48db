//! The standings as `--json` and the HTTP routes give them.

use banqi_protocol::Standing;
use banqi_tournament::{Medal, Placing, Profile, Ranking, Row, Standings};
use serde::Serialize;

use crate::wire;

#[derive(Debug, Serialize)]
pub struct StandingsReply {
    tournament: Option<String>,
    finished: bool,
    standings: Vec<RowReply>,
}

#[derive(Debug, Serialize)]
struct RowReply {
    #[serde(flatten)]
    standing: Standing,
    #[serde(skip_serializing_if = "Option::is_none")]
    medal: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tiebreaks: Vec<TiebreakReply>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    byes: Vec<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withdrawn: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    baseline: bool,
    #[serde(flatten)]
    rating: Option<RatingReply>,
    #[serde(flatten)]
    profile: Profile,
}

#[derive(Debug, Serialize)]
struct TiebreakReply {
    name: &'static str,
    value: f64,
}

/// Both figures are null for a player whom no finite rating fits.
#[derive(Debug, Serialize)]
struct RatingReply {
    elo: Option<f64>,
    elo_error: Option<f64>,
}

impl StandingsReply {
    pub fn new(standings: &Standings, with_ratings: bool) -> Self {
        let ratings = with_ratings.then(|| standings.ratings());
        let rating_of = |row: &Row| {
            let rating = ratings?.get(&row.name);
            Some(RatingReply {
                elo: rating.map(|rating| rating.elo),
                elo_error: rating.and_then(|rating| rating.error),
            })
        };
        let row_reply =
            |row: &Row| RowReply::new(row, rating_of(row), standings.profile(&row.name));
        Self {
            tournament: standings.name.clone(),
            finished: standings.is_finished(),
            standings: standings.rows().iter().map(row_reply).collect(),
        }
    }

    pub fn of_ranking(tournament: &str, is_finished: bool, ranking: &Ranking) -> Self {
        let row_reply = |own: Placing| RowReply::new(&own.into(), None, own.profile.clone());
        Self {
            tournament: Some(tournament.into()),
            finished: is_finished,
            standings: ranking.placings().map(row_reply).collect(),
        }
    }
}

impl RowReply {
    fn new(row: &Row, rating: Option<RatingReply>, profile: Profile) -> Self {
        let tiebreaks = row
            .tiebreaks
            .iter()
            .map(|(criterion, value)| TiebreakReply {
                name: criterion.as_str(),
                value: value.as_f64(),
            });
        Self {
            standing: wire::standing(row),
            medal: row.medal.map(Medal::as_str),
            tiebreaks: tiebreaks.collect(),
            byes: row.byes.iter().copied().collect(),
            withdrawn: row.is_withdrawn,
            baseline: row.is_baseline,
            rating,
            profile,
        }
    }
}
