//! Figures with their counts and their 95% intervals.

use banqi_ratings::Z_95;
use serde::Serialize;

use crate::tally::{Interval, Tally, wilson};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub tally: Tally,
    pub score: Option<f64>,
    pub interval: Option<Interval>,
}

impl From<Tally> for Score {
    fn from(tally: Tally) -> Self {
        Self {
            tally,
            score: tally.score(),
            interval: tally.score_interval(),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
    pub share: Option<f64>,
    pub interval: Option<Interval>,
}

impl Rate {
    pub(super) fn new(count: u64, of: u64) -> Self {
        let share = (of > 0).then(|| count as f64 / of as f64);
        Self {
            count,
            of,
            share,
            interval: share.map(|share| wilson(share, of as f64)),
        }
    }
}

/// How often a player had the chance to do something, and how often it did.
#[derive(Debug, Default)]
pub(super) struct Chances {
    had: u64,
    taken: u64,
}

impl Chances {
    /// Counts a turn. `was_taken` is `None` if the turn gave no chance.
    pub(super) fn add(&mut self, was_taken: Option<bool>) {
        if let Some(was_taken) = was_taken {
            self.had += 1;
            self.taken += u64::from(was_taken);
        }
    }

    pub(super) fn rate(&self) -> Rate {
        Rate::new(self.taken, self.had)
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Mean {
    pub games: u64,
    pub mean: f64,
    /// Half the width of the interval. One game gives none.
    pub error: Option<f64>,
}

#[derive(Debug, Default)]
pub(super) struct Sum {
    count: u64,
    values: f64,
    squares: f64,
}

impl Sum {
    pub(super) fn add(&mut self, value: f64) {
        self.count += 1;
        self.values += value;
        self.squares += value * value;
    }

    pub(super) fn mean(&self) -> Option<Mean> {
        let count = self.count as f64;
        let mean = self.values / self.count as f64;
        let error =
            || Z_95 * ((self.squares / count - mean * mean).max(0.0) / (count - 1.0)).sqrt();
        (self.count > 0).then(|| Mean {
            games: self.count,
            mean,
            error: (self.count > 1).then(error),
        })
    }
}
