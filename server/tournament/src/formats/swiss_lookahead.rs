//! Finding a Swiss round after which all later rounds can still be paired without a rematch.
//!
//! A small field with many rounds can pair itself into a corner. Among six players, three rounds
//! may leave two triangles of players who have not met, and no fourth round fits into those.

/// A set of players, as one bit for each rank.
type Players = u64;

/// The problem is NP-complete, so the search gives up after this many steps.
const MOST_STEPS: u32 = 500_000;

/// Pairs an even number of `players`, who are numbered from the best down, and returns the meetings
/// of the first of `rounds` rounds. If `has_bye`, player 0 stands for the bye.
///
/// Returns `None` if there is no way without a rematch, or if the field is too large to find one.
pub(super) fn search(
    players: usize,
    has_bye: bool,
    rounds: u32,
    may_meet: impl Fn(usize, usize) -> bool,
) -> Option<Vec<(usize, usize)>> {
    if players == 0 || players > Players::BITS as usize {
        return None;
    }
    let unmet_by = |player: usize| -> Players {
        let others = (0..players).filter(|&other| other != player && may_meet(player, other));
        others.map(|other| 1 << other).sum()
    };
    let mut search = Search {
        everyone: Players::MAX >> (Players::BITS as usize - players),
        unmet: (0..players).map(unmet_by).collect(),
        has_bye,
        meetings: Vec::new(),
        steps_left: MOST_STEPS,
    };
    if search.unmet.iter().any(|unmet| unmet.count_ones() < rounds) {
        return None;
    }

    let is_found = search.complete(search.everyone, rounds - 1);
    search.meetings.truncate(players / 2);
    is_found.then_some(search.meetings)
}

struct Search {
    everyone: Players,
    /// For each player, those whom it may still meet.
    unmet: Vec<Players>,
    has_bye: bool,
    /// The meetings that have been chosen so far, round after round.
    meetings: Vec<(usize, usize)>,
    steps_left: u32,
}

impl Search {
    /// Tries to pair the rest of a round, and then `later_rounds` more. Returns whether it could.
    fn complete(&mut self, unpaired: Players, later_rounds: u32) -> bool {
        if unpaired == 0 {
            return later_rounds == 0 || self.complete(self.everyone, later_rounds - 1);
        }
        if self.steps_left == 0 {
            return false;
        }
        self.steps_left -= 1;

        let choices = |player: usize| (self.unmet[player] & unpaired).count_ones();
        let Some(tightest) = members(unpaired).min_by_key(|&player| choices(player)) else {
            return false;
        };
        // The round that will be played must follow the ranking. Later rounds need only exist, and
        // a dead end shows soonest at the player with the fewest choices.
        let is_first_round = 2 * self.meetings.len() < self.unmet.len();
        let player = if is_first_round && choices(tightest) > 0 {
            unpaired.trailing_zeros() as usize
        } else {
            tightest
        };

        let mut opponents: Vec<_> = members(self.unmet[player] & unpaired).collect();
        if self.has_bye && player == 0 {
            opponents.reverse();
        }
        for opponent in opponents {
            self.toggle_meeting(player, opponent);
            self.meetings.push((player, opponent));
            if self.complete(unpaired & !(1 << player | 1 << opponent), later_rounds) {
                return true;
            }
            self.meetings.pop();
            self.toggle_meeting(player, opponent);
        }
        false
    }

    fn toggle_meeting(&mut self, a: usize, b: usize) {
        self.unmet[a] ^= 1 << b;
        self.unmet[b] ^= 1 << a;
    }
}

fn members(players: Players) -> impl Iterator<Item = usize> {
    let end = (Players::BITS - players.leading_zeros()) as usize;
    (0..end).filter(move |player| players >> player & 1 == 1)
}
