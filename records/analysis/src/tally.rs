use banqi_ratings::Z_95;
use banqi_rules::GameResult;
use serde::Serialize;

/// Results from the first player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// The two ends of a 95% interval.
pub type Interval = [f64; 2];

/// Wilson's interval for a share of `count` trials.
pub(crate) fn wilson(share: f64, count: f64) -> Interval {
    let spread = Z_95 * Z_95 / count;
    let half = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt();
    [-half, half].map(|side| ((share + spread / 2.0 + side) / (1.0 + spread)).clamp(0.0, 1.0))
}

impl Tally {
    pub fn add(&mut self, result: GameResult) {
        self.games += 1;
        match result {
            GameResult::FirstWins => self.wins += 1,
            GameResult::Draw => self.draws += 1,
            GameResult::SecondWins | GameResult::BothLose => self.losses += 1,
            GameResult::Unfinished => {}
        }
    }

    /// The first player's share of the points, or `None` without a result.
    pub fn score(&self) -> Option<f64> {
        let points = f64::from(self.wins) + f64::from(self.draws) / 2.0;
        (self.results() > 0).then(|| points / f64::from(self.results()))
    }

    /// The 95% interval of the score. It takes a draw for half a win, and so is a little wide where
    /// there are many draws.
    pub fn score_interval(&self) -> Option<Interval> {
        self.score()
            .map(|score| wilson(score, self.results().into()))
    }

    const fn results(&self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

impl FromIterator<GameResult> for Tally {
    fn from_iter<I: IntoIterator<Item = GameResult>>(results: I) -> Self {
        let mut tally = Self::default();
        for result in results {
            tally.add(result);
        }
        tally
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            games: sum.games + tally.games,
            wins: sum.wins + tally.wins,
            draws: sum.draws + tally.draws,
            losses: sum.losses + tally.losses,
        })
    }
}
