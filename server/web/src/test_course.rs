//! How a match's sequential test has gone.

use banqi_ratings::{Sprt, Verdict};
use banqi_tournament::{Definition, MatchScore, PlayerId, ScheduledGame};

/// A graph has no room for more, and each point takes a fit.
const MOST_POINTS: usize = 400;

pub(crate) struct TestCourse {
    pub(crate) sprt: Sprt,
    /// The player that is measured.
    pub(crate) player: String,
    /// The log-likelihood ratio after so many games, in the order of the schedule.
    pub(crate) points: Vec<(u32, f64)>,
    pub(crate) verdict: Verdict,
}

impl TestCourse {
    /// Returns `None` for a tournament that is no test.
    pub(crate) fn of(definition: &Definition, games: &[ScheduledGame]) -> Option<Self> {
        let sprt = definition.terms.sprt?;
        let pairs_a_point = games.len().div_ceil(2 * MOST_POINTS).max(1);

        let mut score = MatchScore::default();
        let mut points = vec![(0, 0.0)];
        for stretch in games.chunks(2 * pairs_a_point) {
            for game in stretch {
                if let Some(outcome) = game.outcome() {
                    score.add(game.place, outcome);
                }
            }
            let ended = score.games().try_into().unwrap_or(u32::MAX);
            points.push((ended, sprt.llr(&score.results())));
        }
        Some(Self {
            sprt,
            player: definition.name_of(PlayerId(0)).into(),
            points,
            verdict: sprt.verdict(&score.results()),
        })
    }
}
