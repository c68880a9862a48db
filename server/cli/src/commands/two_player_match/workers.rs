//! Each worker's part of a shared match.

use std::collections::BTreeMap;

use banqi_formats::Record;
use banqi_ratings::stands_apart;
use banqi_tournament::{Faults, MatchScore, WORKER_TAG};

use crate::draw::{columns, printable};

const HEADINGS: [&str; 6] = ["Worker", "Games", "W-D-L", "Faults", "Rating", ""];
const LEFT_ALIGNED: [usize; 3] = [0, 4, 5];

#[derive(Default)]
pub(super) struct Workers(BTreeMap<String, Part>);

#[derive(Default)]
struct Part {
    score: MatchScore,
    /// The games that either player lost by a fault.
    faults: usize,
}

#[derive(serde::Serialize)]
pub(super) struct WorkerReply {
    name: String,
    games: usize,
    wins: u32,
    draws: u32,
    losses: u32,
    faults: usize,
    pairs: [u32; 5],
    elo: Option<f64>,
    elo_error: Option<f64>,
    stands_apart: bool,
}

impl Workers {
    pub(super) fn add(&mut self, record: &Record) {
        let Some((name, outcome)) = record.tags.get(WORKER_TAG).zip(record.outcome()) else {
            return;
        };
        // In a match, each game is a round of its own.
        let place = record.round.unwrap_or_default().saturating_sub(1);
        let part = self.0.entry(name.clone()).or_default();
        part.score.add(place as usize, outcome);
        part.faults += usize::from(Faults::REASONS.contains(&outcome.reason));
    }

    pub(super) fn replies(&self) -> Vec<WorkerReply> {
        let reply = |(name, Part { score, faults }): (&String, &Part)| {
            let estimate = score.results().estimate();
            WorkerReply {
                name: name.clone(),
                games: score.games(),
                wins: score.wins,
                draws: score.draws,
                losses: score.losses,
                faults: *faults,
                pairs: score.pairs(),
                elo: estimate.elo,
                elo_error: estimate.elo_error,
                stands_apart: self.stands_apart(score),
            }
        };
        self.0.iter().map(reply).collect()
    }

    /// It is `None` for a match that was not shared.
    pub(super) fn table(&self) -> Option<String> {
        let row = |(name, Part { score, faults }): (&String, &Part)| {
            let remark = self
                .stands_apart(score)
                .then_some("differs from the others");
            vec![
                printable(name),
                score.games().to_string(),
                format!("{}-{}-{}", score.wins, score.draws, score.losses),
                faults.to_string(),
                score.results().estimate().to_string(),
                remark.unwrap_or_default().into(),
            ]
        };
        (!self.0.is_empty()).then(|| columns(HEADINGS, self.0.iter().map(row), &LEFT_ALIGNED))
    }

    fn stands_apart(&self, score: &MatchScore) -> bool {
        let own = score.pairs();
        let of_all = |index: usize| -> u32 {
            let parts = self.0.values();
            parts.map(|part| part.score.pairs()[index]).sum()
        };
        stands_apart(own, std::array::from_fn(|index| of_all(index) - own[index]))
    }
}
