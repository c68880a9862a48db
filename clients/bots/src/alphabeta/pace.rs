//! How much time a turn deserves, by what its search has found so far.

use crate::board::Move;
use crate::evaluation::{Score, as_result};

/// The shares of the clock after which no further iteration begins, by how many in a row have
/// confirmed the best action.
const SHARES_BY_CONFIRMATIONS: [f32; 5] = [2.2, 1.7, 1.4, 1.1, 0.9];
/// A game that seems decided still gets this part of them, since it has yet to be won.
const LEAST_DOUBT: f32 = 0.3;

#[derive(Default)]
pub(super) struct Pace {
    best: Option<Move>,
    confirmations: usize,
}

impl Pace {
    /// Takes the result of an iteration, and returns how many shares the turn deserves.
    pub(super) fn after(&mut self, best: Move, score: Score) -> f32 {
        let is_confirmed = self.best.replace(best) == Some(best);
        self.confirmations = if is_confirmed {
            (self.confirmations + 1).min(SHARES_BY_CONFIRMATIONS.len() - 1)
        } else {
            0
        };
        let doubt = (1.0 - as_result(score).powi(2)).max(LEAST_DOUBT);
        SHARES_BY_CONFIRMATIONS[self.confirmations] * doubt
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evaluation::PROVEN;

    const STEP: Move = Move { from: 0, to: 1 };

    #[test]
    fn a_confirmed_action_deserves_less_time_until_another_is_better() {
        let mut pace = Pace::default();
        let shares = [0; 7].map(|score| pace.after(STEP, score));
        assert_eq!(shares[..5], SHARES_BY_CONFIRMATIONS);
        assert_eq!(shares[5..], [0.9; 2]);
        assert!(pace.after(Move::flip(3), 0) > shares[1]);
    }

    #[test]
    fn a_decided_game_deserves_less_time_whoever_leads_but_never_none() {
        let shares = |score| Pace::default().after(STEP, score);
        for sign in [1, -1] {
            assert!(shares(sign * PROVEN / 2) < shares(0));
            assert!((0.5..shares(PROVEN / 2)).contains(&shares(sign * PROVEN)));
        }
    }
}
