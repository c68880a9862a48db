//! The standings as `--json` and the HTTP routes give them.

use banqi_protocol::Standing;
use banqi_tournament::{Profile, Results, Row};
use serde::Serialize;

use crate::wire;

#[derive(Debug, Serialize)]
pub struct TableJson {
    tournament: Option<String>,
    finished: bool,
    standings: Vec<RowJson>,
}

#[derive(Debug, Serialize)]
struct RowJson {
    #[serde(flatten)]
    standing: Standing,
    #[serde(skip_serializing_if = "Option::is_none")]
    medal: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tiebreaks: Vec<TiebreakJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    byes: Vec<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    withdrawn: bool,
    #[serde(flatten)]
    rating: Option<RatingJson>,
    #[serde(flatten)]
    profile: Profile,
}

#[derive(Debug, Serialize)]
struct TiebreakJson {
    name: &'static str,
    value: f64,
}

#[derive(Debug, Serialize)]
struct RatingJson {
    elo: Option<f64>,
    elo_error: Option<f64>,
}

impl TableJson {
    pub fn new(results: &Results, with_ratings: bool) -> Self {
        let (rows, ratings) = (results.rows(), with_ratings.then(|| results.ratings()));
        let row = |(row, standing): (&Row, _)| {
            let entrant = results.entrant(&row.name).cloned().unwrap_or_default();
            let tiebreaks = row.tiebreaks.iter();
            RowJson {
                standing,
                medal: results.medal(row),
                tiebreaks: tiebreaks
                    .map(|(by, value)| TiebreakJson {
                        name: by.as_str(),
                        value: value.as_f64(),
                    })
                    .collect(),
                byes: row.byes.iter().copied().collect(),
                withdrawn: entrant.is_withdrawn,
                rating: ratings
                    .as_ref()
                    .map(|ratings| ratings.get(&row.name))
                    .map(|rating| RatingJson {
                        elo: rating.map(|rating| rating.elo),
                        elo_error: rating.and_then(|rating| rating.error),
                    }),
                profile: entrant.profile,
            }
        };
        let standings = rows.iter().zip(wire::standings(&rows)).map(row).collect();
        Self {
            tournament: results.name.clone(),
            finished: results.is_finished,
            standings,
        }
    }
}
