//! Giving up on an engine that only ever lets the time run out, so that it does not hold up a class.

use std::time::Duration;

use banqi_rules::{BySeat, Reason, Seat};

use crate::report::{Activity, Progress};

/// One such game could be due to a busy machine.
const TELLING_GAMES: usize = 2;
/// Until an engine's silence has cost this much, its games are played out as any other's.
const NOTABLE_WAIT: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub(crate) struct Stalls {
    has_been_ready: bool,
    has_moved: bool,
    games_unready: usize,
    /// The seats are counted apart, since an engine may hang only when it moves first.
    games_without_a_move: BySeat<usize>,
    waited: Duration,
}

impl Stalls {
    /// Counts a game, which the engine `lost` for that reason if it did so by a fault.
    pub(crate) fn count(&mut self, seat: Seat, progress: &Progress, lost: Option<Reason>) {
        let was_ready = progress.activity != Activity::Starting;
        self.has_been_ready |= was_ready;
        self.has_moved |= progress.moves > 0;

        match lost {
            Some(Reason::Forfeit) if progress.was_never_heard => self.games_unready += 1,
            Some(Reason::Timeout) => {
                self.games_without_a_move[seat] += 1;
                self.waited += progress.unanswered_for;
            }
            _ => {}
        }
    }

    /// Why the engine is not to be started for a game in `seat`, if it is not.
    pub(crate) fn cause_to_forfeit(&self, seat: Seat) -> Option<&'static str> {
        let never_moves = !self.has_moved
            && self.games_without_a_move[seat] >= TELLING_GAMES
            && self.waited >= NOTABLE_WAIT;
        if !self.has_been_ready && self.games_unready >= TELLING_GAMES {
            Some("the engine was not started, since it never got ready in its earlier games")
        } else if never_moves {
            Some("the engine was not started, since it never made a move in its earlier games")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinking(moves: usize, seconds: u64) -> Progress {
        Progress {
            activity: Activity::Thinking,
            moves,
            unanswered_for: Duration::from_secs(seconds),
            ..Progress::default()
        }
    }

    #[test]
    fn an_endless_engine_is_given_up_in_the_seat_that_has_cost_much_time() {
        let mut stalls = Stalls::default();
        for _ in 0..5 {
            stalls.count(Seat::First, &thinking(0, 5), Some(Reason::Timeout));
        }
        assert_eq!(stalls.cause_to_forfeit(Seat::First), None);

        stalls.count(Seat::First, &thinking(0, 5), Some(Reason::Timeout));
        assert!(stalls.cause_to_forfeit(Seat::First).is_some());
        assert_eq!(stalls.cause_to_forfeit(Seat::Second), None);

        stalls.count(Seat::Second, &thinking(1, 60), Some(Reason::Timeout));
        assert_eq!(stalls.cause_to_forfeit(Seat::First), None);
    }

    #[test]
    fn a_mute_engine_is_given_up_unless_it_has_ever_got_ready() {
        let mute = Progress {
            was_never_heard: true,
            ..Progress::default()
        };
        let mut stalls = Stalls::default();
        stalls.count(Seat::First, &mute, Some(Reason::Forfeit));
        assert_eq!(stalls.cause_to_forfeit(Seat::Second), None);
        stalls.count(Seat::First, &mute, Some(Reason::Forfeit));
        assert!(stalls.cause_to_forfeit(Seat::Second).is_some());

        stalls.count(Seat::First, &thinking(0, 1), None);
        assert_eq!(stalls.cause_to_forfeit(Seat::Second), None);
    }
}
