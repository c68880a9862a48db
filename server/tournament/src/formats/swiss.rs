//! The Swiss: each round is paired by the standings, once the round before it has ended.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::pairing::{Pairing, swapped};
use super::rules::{Batch, FormatRules};
use super::swiss_pairing::History;
use crate::command::Refusal;
use crate::definition::{Definition, PlayerId};
use crate::scoreboard::Scoreboard;
use crate::view::View;

#[derive(Debug)]
pub(super) struct Swiss {
    pub(super) rounds: u32,
}

impl Swiss {
    fn rounds_to_pair(&self, view: View) -> u32 {
        self.rounds.saturating_sub(view.schedule.last_round())
    }
}

impl FormatRules for Swiss {
    fn planned_games(&self, definition: &Definition) -> usize {
        games_in_round(definition).saturating_mul(self.rounds as usize)
    }

    fn first_games(&self, definition: &Definition) -> Batch {
        let ranking: Vec<_> = definition.active_players().collect();
        pair_round(&History::default(), &ranking, self.rounds)
    }

    fn next_games(&self, view: View) -> Batch {
        let rounds_left = self.rounds_to_pair(view);
        if view.schedule.games_left() > 0 || rounds_left == 0 {
            return Batch::default();
        }
        pair_round(&history(view), &ranking(view), rounds_left)
    }

    fn games_to_come(&self, definition: &Definition, last_round: u32) -> usize {
        games_in_round(definition) * self.rounds.saturating_sub(last_round) as usize
    }

    fn awards_medals(&self) -> bool {
        true
    }

    fn check_takes_newcomers(&self, view: View) -> Result<(), Refusal> {
        if self.rounds_to_pair(view) == 0 && !view.is_before_play() {
            return Err(Refusal::impossible("the last round has been paired"));
        }
        Ok(())
    }

    fn redraws_for_new_field(&self) -> bool {
        true
    }
}

/// Each meeting is two games, so a round has a game for each player who has an opponent.
fn games_in_round(definition: &Definition) -> usize {
    definition.active_players().count() / 2 * 2
}

fn history(view: View) -> History {
    let mut history = History::default();
    for game in view.schedule.games() {
        history.add_meeting(game.players);
    }
    for bye in &view.stored.state.byes {
        if let Some(player) = view.stored.definition.id_of(&bye.player) {
            history.add_bye(player);
        }
    }
    history
}

/// The active players by their points, and then in the order in which they were entered.
fn ranking(view: View) -> Vec<PlayerId> {
    let definition = &view.stored.definition;
    let rows = Scoreboard::of_schedule(view.stored, view.schedule.games()).ranked(&[]);
    let points: HashMap<_, _> = rows.iter().map(|row| (&*row.name, row.points)).collect();

    let mut ranking: Vec<_> = definition.active_players().collect();
    ranking.sort_by_key(|&player| Reverse(points[definition.name_of(player)]));
    ranking
}

fn pair_round(history: &History, ranking: &[PlayerId], rounds_left: u32) -> Batch {
    let round = history.pair(ranking, rounds_left);
    let mut batch = Batch::default();
    for (pair, &meeting) in round.meetings.iter().enumerate() {
        for players in [meeting, swapped(meeting)] {
            batch.pairings.push(Pairing {
                round: 1,
                players,
                pair,
            });
        }
        if history.have_met(meeting.first, meeting.second) {
            batch.rematches.push(meeting);
        }
    }
    // A player who is alone in the field has no round to rest from.
    batch.bye = round.bye.filter(|_| !batch.pairings.is_empty());
    batch
}
