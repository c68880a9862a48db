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

impl Tally {
    /// The first player's share of the points, or `None` without a game.
    pub fn score(&self) -> Option<f64> {
        let points = f64::from(self.wins) + f64::from(self.draws) / 2.0;
        (self.games > 0).then(|| points / f64::from(self.games))
    }
}

impl FromIterator<GameResult> for Tally {
    fn from_iter<I: IntoIterator<Item = GameResult>>(results: I) -> Self {
        let mut tally = Self::default();
        for result in results {
            tally.games += 1;
            match result {
                GameResult::FirstWins => tally.wins += 1,
                GameResult::Draw => tally.draws += 1,
                GameResult::SecondWins | GameResult::BothLose => tally.losses += 1,
                GameResult::Unfinished => {}
            }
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
