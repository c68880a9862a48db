//! The match: two players play pairs of games until there are enough, or a test has its answer.

use std::collections::BTreeMap;

use banqi_ratings::{ResultCounts, Verdict};
use banqi_rules::{BySeat, GameResult, Outcome, Reason, Seat};

use super::pairing::{Pairing, there_and_back};
use super::rules::{Batch, FormatRules, Length};
use crate::command::Refusal;
use crate::definition::{Definition, Entrant, PlayerId, PlayerKind};
use crate::schedule::{GameState, ScheduledGame};
use crate::terms::Terms;
use crate::view::View;

/// The most pairs that are scheduled at a time, so that a long match starts at once.
const LARGEST_BATCH: usize = 500;
/// A test schedules one pair at a time for every this many so far. So it overshoots its bound by
/// about one per cent.
const PAIRS_FOR_ONE_MORE: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Match {
    score: MatchScore,
}

impl FormatRules for Match {
    fn planned_games(&self, definition: &Definition) -> usize {
        2 * definition.terms.cycles as usize
    }

    fn first_games(&self, _definition: &Definition) -> Batch {
        pairs(1).into()
    }

    /// While a test is past its bound, it asks for no games. If the open games bring it back inside
    /// its bounds, it goes on.
    fn next_games(&self, view: View) -> Batch {
        if view.schedule.waiting().len() > 0 {
            return Batch::default();
        }
        let terms = &view.stored.definition.terms;
        let scheduled = view.schedule.next_place() / 2;
        let allowed = (terms.cycles as usize).saturating_sub(scheduled);

        let wanted = match terms.sprt {
            None => LARGEST_BATCH,
            Some(_) if self.score.has_decided(terms) => 0,
            Some(_) => (scheduled / PAIRS_FOR_ONE_MORE).clamp(1, LARGEST_BATCH),
        };
        pairs(wanted.min(allowed)).into()
    }

    fn count_game(&mut self, game: &ScheduledGame) {
        if let Some(outcome) = game.outcome() {
            self.score.add(game.place, outcome);
        }
    }

    /// A loss for being away would pass for a measurement.
    fn waits_for_absent_players(&self) -> bool {
        true
    }

    fn check_takes_acts(&self) -> Result<(), Refusal> {
        Err(Refusal::impossible("a match cannot be steered"))
    }

    /// A match may be made longer or shorter. But its figures are from the first player's side, so
    /// its players may not change places. Nor may a bot get another network.
    fn differences(&self, given: &Definition, stored: &Definition) -> Vec<String> {
        let [a, b] = [0, 1].map(|player| stored.name_of(PlayerId(player)));
        if given.id_of(a) == Some(PlayerId(1)) && given.id_of(b) == Some(PlayerId(0)) {
            return vec![format!(
                "it now measures {b} against {a}, but it measured {a} against {b}"
            )];
        }

        // An engine's checksum is part of its command, but that of a bot's network is not.
        let has_other_network = |now: &&Entrant| {
            let then = stored.entrant(&now.name);
            let has_changed = then.is_some_and(|then| now.has_other_files_than(then));
            has_changed && matches!(now.kind, PlayerKind::Bot(_))
        };
        let changed = given.entrants.iter().filter(has_other_network);
        changed
            .map(|bot| format!("the network of {} has changed", bot.name))
            .collect()
    }

    /// A match cannot be made shorter than the pairs that it has begun.
    fn length_on_resuming(&self, view: View, cycles: u32) -> Length {
        let mut games = view.schedule.games();
        let last_begun = games.rfind(|game| game.state != GameState::Waiting);
        let pairs_begun = last_begun.map_or(0, |game| game.place / 2 + 1);
        let pairs = pairs_begun.max(cycles as usize);

        let waiting = view.schedule.waiting();
        let surplus = waiting.filter(|game| game.place >= 2 * pairs);
        Length {
            cycles: pairs.try_into().unwrap_or(u32::MAX),
            surplus: surplus.map(|game| game.id).collect(),
        }
    }
}

/// Each game is a round of its own. The first entrant moves first in the first game of each pair.
fn pairs(count: usize) -> Vec<Pairing> {
    let round = vec![BySeat::new(PlayerId(0), PlayerId(1))];
    there_and_back(&[round], count.try_into().unwrap_or(u32::MAX))
}

/// A match's results from the first entrant's side. Places `2n` and `2n + 1` are a pair.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchScore {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// The games that both players lost.
    pub unplayed: u32,
    pairs: [u32; 5],
    /// For each pair of which one game has ended, that game's half-points. They are `None` if the
    /// game says nothing about strength, and the pair is then left out of the rating.
    first_halves: BTreeMap<usize, Option<usize>>,
}

impl MatchScore {
    pub fn of<'a>(games: impl IntoIterator<Item = &'a ScheduledGame>) -> Self {
        let mut rules = Match::default();
        for game in games {
            rules.count_game(game);
        }
        rules.score
    }

    pub fn add(&mut self, place: usize, outcome: Outcome) {
        let own_seat = Seat::after(place);
        let (count, half_points) = match outcome.result.winner() {
            Some(winner) if winner == own_seat => (&mut self.wins, Some(2)),
            Some(_) => (&mut self.losses, Some(0)),
            None if outcome.result == GameResult::Draw => (&mut self.draws, Some(1)),
            None => (&mut self.unplayed, None),
        };
        *count += 1;

        let half_points = half_points.filter(|_| outcome.reason != Reason::Forfeit);
        let pair = place / 2;
        let Some(first_half) = self.first_halves.remove(&pair) else {
            self.first_halves.insert(pair, half_points);
            return;
        };
        if let Some((earlier, later)) = first_half.zip(half_points) {
            self.pairs[earlier + later] += 1;
        }
    }

    /// Whether the match is a test, and is past one of its bounds.
    pub(crate) fn has_decided(&self, terms: &Terms) -> bool {
        let verdict = terms.sprt.map(|sprt| sprt.verdict(&self.results()));
        verdict.is_some_and(|verdict| verdict != Verdict::Undecided)
    }

    pub const fn games(&self) -> usize {
        (self.wins + self.draws + self.losses + self.unplayed) as usize
    }

    /// The number of finished pairs that brought 0, 1, 2, 3 and 4 half-points.
    pub const fn pairs(&self) -> [u32; 5] {
        self.pairs
    }

    pub const fn results(&self) -> ResultCounts {
        ResultCounts::Pairs(self.pairs)
    }
}
