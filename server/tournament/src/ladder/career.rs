//! What each player's games add up to.

use std::ops::Index;
use std::sync::Arc;

use banqi_ratings::Strength;
use banqi_rules::{GameResult, Reason, Seat};

use super::ledger::PastGame;
use crate::definition::PlayerId;
use crate::info::PlayerInfo;
use crate::row::Points;

/// Where newcomers start if no rating is fixed.
const USUAL_RATING: f64 = 1500.0;
/// A history that grows longer loses every other milestone.
const MOST_MILESTONES: usize = 64;

/// Whether a game says anything of its players' strength. Absence does not, and so costs nothing.
pub(crate) fn is_rated(result: GameResult, reason: Option<Reason>) -> bool {
    let has_score = !matches!(result, GameResult::BothLose | GameResult::Unfinished);
    has_score && reason != Some(Reason::Forfeit)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Career {
    pub strength: Strength,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// How many more of its games it has begun than its opponents have.
    pub(super) first_seat_lead: i32,
    /// It is shared, since careers are copied for each ranking.
    history: Arc<Vec<Milestone>>,
}

/// A player's strength after some number of games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Milestone {
    pub games: u32,
    pub strength: Strength,
}

impl Career {
    fn new(strength: Strength) -> Self {
        Self {
            strength,
            wins: 0,
            draws: 0,
            losses: 0,
            first_seat_lead: 0,
            history: Arc::default(),
        }
    }

    pub const fn games(&self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> Points {
        Points::of_wins(self.wins.into()) + Points::of_draws(self.draws.into())
    }

    /// Its strength at even steps through its games, and after the last.
    pub fn history(&self) -> Vec<Milestone> {
        let mut history = Vec::clone(&self.history);
        if history.last().is_some_and(|last| last.games < self.games()) {
            history.push(self.latest_milestone());
        }
        history
    }

    const fn latest_milestone(&self) -> Milestone {
        Milestone {
            games: self.games(),
            strength: self.strength,
        }
    }

    fn count(&mut self, result: GameResult, seat: Seat, opponent: Strength) {
        let points = Points::of_result(result, seat);
        match points {
            Points::WIN => self.wins += 1,
            Points::DRAW => self.draws += 1,
            _ => self.losses += 1,
        }
        self.first_seat_lead += if seat == Seat::First { 1 } else { -1 };
        self.strength = self.strength.after(points.as_f64(), opponent);

        let step = self.history.first().map_or(1, |first| first.games);
        if self.games().is_multiple_of(step) {
            let milestone = self.latest_milestone();
            let history = Arc::make_mut(&mut self.history);
            history.push(milestone);
            if history.len() == MOST_MILESTONES {
                history.retain(|kept| kept.games.is_multiple_of(2 * step));
            }
        }
    }
}

/// A career for each player.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Careers(Vec<Career>);

impl Careers {
    /// Begins the career of each player who has none. A newcomer is guessed to be as strong as the
    /// mean of the fixed ratings.
    pub(super) fn add_newcomers(&mut self, players: &[PlayerInfo]) {
        let fixed = players.iter().filter_map(|player| player.rating);
        let (sum, count) = fixed.fold((0.0, 0.0), |(sum, count), rating| {
            (sum + f64::from(rating), count + 1.0)
        });
        let guess = if count > 0.0 {
            sum / count
        } else {
            USUAL_RATING
        };

        for player in players.iter().skip(self.0.len()) {
            self.0.push(Career::new(match player.rating {
                Some(rating) => Strength::fixed(rating.into()),
                None => Strength::unknown(guess),
            }));
        }
    }

    pub(super) fn count(&mut self, game: &PastGame) {
        if !is_rated(game.result, game.reason) {
            return;
        }
        let before = game.players.map(|player| self[player].strength);
        for seat in Seat::ALL {
            self.0[game.players[seat].0].count(game.result, seat, before[!seat]);
        }
    }
}

impl Index<PlayerId> for Careers {
    type Output = Career;

    fn index(&self, player: PlayerId) -> &Career {
        &self.0[player.0]
    }
}
