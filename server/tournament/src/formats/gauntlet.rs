//! The gauntlet: in each cycle every anchor meets each of the other players twice.

use banqi_rules::BySeat;

use super::pairing::{Pairing, games_of_latecomer, there_and_back};
use super::rules::{Batch, FormatRules};
use crate::definition::{Definition, PlayerId};
use crate::view::View;

#[derive(Debug)]
pub(super) struct Gauntlet;

impl FormatRules for Gauntlet {
    fn planned_games(&self, definition: &Definition) -> usize {
        let (anchors, others) = anchors_and_others(definition);
        let games_in_cycle = 2 * anchors.len() * others.len();
        games_in_cycle.saturating_mul(definition.terms.cycles as usize)
    }

    fn first_games(&self, definition: &Definition) -> Batch {
        let (anchors, others) = anchors_and_others(definition);
        let games_of = |round: usize| {
            let opponents = others.iter().cycle().skip(round);
            let meetings = anchors.iter().zip(opponents);
            meetings
                .map(|(&anchor, &other)| BySeat::new(anchor, other))
                .collect()
        };
        let rounds: Vec<_> = (0..others.len()).map(games_of).collect();
        there_and_back(&rounds, definition.terms.cycles).into()
    }

    fn games_owed_by(&self, view: View, player: PlayerId) -> Vec<Pairing> {
        let definition = &view.stored.definition;
        games_of_latecomer(view, player, |other| {
            definition[other].is_anchor != definition[player].is_anchor
        })
    }
}

fn anchors_and_others(definition: &Definition) -> (Vec<PlayerId>, Vec<PlayerId>) {
    definition
        .active_players()
        .partition(|&player| definition[player].is_anchor)
}
