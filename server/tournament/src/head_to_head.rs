//! A match between two players: its score, and how many more games it needs.

use std::collections::HashMap;
use std::ops::Range;

use banqi_ratings::{ResultCounts, Sprt, Verdict};
use banqi_rules::{BySeat, GameResult, Seat};

use crate::definition::PlayerId;
use crate::pairing::Pairing;

/// The most pairs that are scheduled at a time, so that a long match starts at once.
const LARGEST_BATCH: usize = 500;
/// A test schedules a pair more for each this many so far, and so overshoots its bound by little.
const PAIRS_FOR_ONE_MORE: usize = 100;

/// The results from the first entrant's side. Places `2n` and `2n + 1` are a pair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchScore {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// Games that both lost, by never getting ready. Their pairs are left out of the rating.
    pub unplayed: u32,
    pairs: [u32; 5],
    /// The half-points of each game whose other half is still to end.
    halves: HashMap<usize, Option<usize>>,
}

impl MatchScore {
    pub fn add(&mut self, place: usize, result: GameResult) {
        let seat = Seat::after(place);
        let (count, half_points) = match result.winner() {
            Some(winner) if winner == seat => (&mut self.wins, Some(2)),
            Some(_) => (&mut self.losses, Some(0)),
            None if result == GameResult::Draw => (&mut self.draws, Some(1)),
            None => (&mut self.unplayed, None),
        };
        *count += 1;
        match (self.halves.remove(&(place / 2)), half_points) {
            (None, _) => drop(self.halves.insert(place / 2, half_points)),
            (Some(Some(earlier)), Some(later)) => self.pairs[earlier + later] += 1,
            _ => {}
        }
    }

    pub const fn games(&self) -> usize {
        (self.wins + self.draws + self.losses + self.unplayed) as usize
    }

    /// The finished pairs, by the 0 to 4 half-points that they brought.
    pub const fn pairs(&self) -> [u32; 5] {
        self.pairs
    }

    pub const fn results(&self) -> ResultCounts {
        ResultCounts::Pairs(self.pairs)
    }

    /// The pairs to schedule next, after `scheduled` of at most `most`.
    ///
    /// While a test is past its bound it asks for none. If the open games bring it back, it goes on.
    pub fn next_pairs(&self, scheduled: usize, most: usize, sprt: Option<Sprt>) -> Range<usize> {
        let batch = match sprt.map(|sprt| sprt.verdict(&self.results())) {
            None => LARGEST_BATCH,
            Some(Verdict::Undecided) => (scheduled / PAIRS_FOR_ONE_MORE).clamp(1, LARGEST_BATCH),
            Some(Verdict::Accepted | Verdict::Rejected) => 0,
        };
        scheduled..most.clamp(scheduled, scheduled + batch)
    }
}

/// A pair's two games, each a round of its own. The first entrant moves first in the first.
pub fn match_pair(pair: usize) -> [Pairing; 2] {
    [0, 1].map(|game| {
        let round = u32::try_from(2 * pair + game + 1).unwrap_or(u32::MAX);
        Pairing {
            round,
            players: BySeat::new(game, 1 - game).map(PlayerId),
            pair,
        }
    })
}
