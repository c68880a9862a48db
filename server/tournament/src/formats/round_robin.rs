//! The double round-robin: in each cycle every two players meet twice, each moving first once.

use banqi_rules::BySeat;

use super::pairing::{Pairing, games_of_latecomer, there_and_back};
use super::rules::{Batch, FormatRules};
use crate::definition::{Definition, PlayerId};
use crate::view::View;

#[derive(Debug)]
pub(super) struct RoundRobin;

impl FormatRules for RoundRobin {
    fn planned_games(&self, definition: &Definition) -> usize {
        let players = definition.active_players().count();
        let games_in_cycle = players * players.saturating_sub(1);
        games_in_cycle.saturating_mul(definition.terms.cycles as usize)
    }

    fn first_games(&self, definition: &Definition) -> Batch {
        let players: Vec<_> = definition.active_players().collect();
        double_round_robin(&players, definition.terms.cycles).into()
    }

    fn awards_medals(&self) -> bool {
        true
    }

    fn games_owed_by(&self, view: View, player: PlayerId) -> Vec<Pairing> {
        games_of_latecomer(view, player, |_| true)
    }
}

/// The games of `cycles` double round-robins, in order. In a round each player has one game, except
/// that in an odd field one of them rests.
pub(crate) fn double_round_robin(players: &[PlayerId], cycles: u32) -> Vec<Pairing> {
    let rounds = 0..rounds_to_meet_all(players.len());
    let rounds: Vec<_> = rounds.map(|round| berger_round(players, round)).collect();
    there_and_back(&rounds, cycles)
}

/// The number of rounds in a single round-robin.
pub(crate) const fn rounds_to_meet_all(players: usize) -> usize {
    if players < 2 {
        return 0;
    }
    players.next_multiple_of(2) - 1
}

/// A round by Berger's tables, in which seats alternate as far as they can. Rounds count from 0,
/// and start again after the last.
pub(crate) fn berger_round(players: &[PlayerId], round: usize) -> Vec<BySeat<PlayerId>> {
    // All but the pivot sit on a circle. An odd field has no pivot, and whoever would meet it rests.
    let circle = rounds_to_meet_all(players.len());
    let round = round % circle;
    let top = round * circle.div_ceil(2) % circle;
    let against_pivot = players.get(circle).map(|&pivot| {
        if round.is_multiple_of(2) {
            BySeat::new(players[top], pivot)
        } else {
            BySeat::new(pivot, players[top])
        }
    });
    let across_circle = (1..=circle / 2).map(|step| {
        let ahead = (top + step) % circle;
        let behind = (top + circle - step) % circle;
        BySeat::new(players[ahead], players[behind])
    });
    against_pivot.into_iter().chain(across_circle).collect()
}
