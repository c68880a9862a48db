//! Pairing one round of a Swiss tournament.

use std::collections::{BTreeMap, BTreeSet};

use banqi_rules::BySeat;
use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use super::swiss_lookahead;
use crate::definition::PlayerId;

/// The meetings and byes of the earlier rounds, which are not to be repeated.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    opponents: BTreeMap<PlayerId, BTreeSet<PlayerId>>,
    byes: BTreeMap<PlayerId, usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SwissRound {
    /// The better-placed player of each meeting moves first in its first game.
    pub(crate) meetings: Vec<BySeat<PlayerId>>,
    pub(crate) bye: Option<PlayerId>,
}

impl History {
    pub(crate) fn add_meeting(&mut self, BySeat { first, second }: BySeat<PlayerId>) {
        self.opponents.entry(first).or_default().insert(second);
        self.opponents.entry(second).or_default().insert(first);
    }

    pub(crate) fn add_bye(&mut self, player: PlayerId) {
        *self.byes.entry(player).or_default() += 1;
    }

    pub(super) fn have_met(&self, a: PlayerId, b: PlayerId) -> bool {
        self.opponents.get(&a).is_some_and(|met| met.contains(&b))
    }

    /// Pairs `ranking`, which is best first. `rounds_left` includes this round.
    ///
    /// The bye goes to the lowest player among those with the fewest, and each player from the top
    /// meets the nearest one below. A choice is passed over if it would force a rematch, in this
    /// round or a later one.
    pub(crate) fn pair(&self, ranking: &[PlayerId], rounds_left: u32) -> SwissRound {
        let is_roomy = self.can_always_be_paired(ranking, rounds_left as usize);
        if !is_roomy && let Some(round) = self.pair_looking_ahead(ranking, rounds_left) {
            return round;
        }
        self.pair_with_fewest_rematches(ranking)
    }

    /// Returns `None` if the search finds no way through the remaining rounds without a rematch.
    fn pair_looking_ahead(&self, ranking: &[PlayerId], rounds_left: u32) -> Option<SwissRound> {
        // The bye is an opponent like any other. It chooses first, and starts from the bottom.
        let bye = (ranking.len() % 2 == 1).then_some(None);
        let field: Vec<Option<PlayerId>> = bye
            .into_iter()
            .chain(ranking.iter().copied().map(Some))
            .collect();
        let may_meet = |a: usize, b: usize| match (field[a], field[b]) {
            (Some(a), Some(b)) => !self.have_met(a, b),
            (Some(player), None) | (None, Some(player)) => self.byes_of(player) == 0,
            (None, None) => false,
        };
        let meetings = swiss_lookahead::search(field.len(), bye.is_some(), rounds_left, may_meet)?;

        let mut round = SwissRound::default();
        for (upper, lower) in meetings {
            match (field[upper], field[lower]) {
                (Some(first), Some(second)) => round.meetings.push(BySeat::new(first, second)),
                (_, player) => round.bye = player,
            }
        }
        Some(round)
    }

    /// Looks at this round alone.
    fn pair_with_fewest_rematches(&self, ranking: &[PlayerId]) -> SwissRound {
        let mut unpaired = ranking.to_vec();
        let bye = (unpaired.len() % 2 == 1).then(|| self.take_bye(&mut unpaired));

        let mut meetings = Vec::new();
        while unpaired.len() >= 2 {
            let attainable = self.most_new_meetings(&unpaired);
            let top = unpaired.remove(0);
            let costs_no_rematch = |&index: &usize| {
                let is_new = !self.have_met(top, unpaired[index]);
                let among_rest = self.most_new_meetings(&without(&unpaired, index));
                usize::from(is_new) + among_rest == attainable
            };
            let index = (0..unpaired.len()).find(costs_no_rematch).unwrap_or(0);
            meetings.push(BySeat::new(top, unpaired.remove(index)));
        }
        SwissRound { meetings, bye }
    }

    fn take_bye(&self, unpaired: &mut Vec<PlayerId>) -> PlayerId {
        let fewest = unpaired.iter().map(|&player| self.byes_of(player)).min();
        let candidates =
            (0..unpaired.len()).filter(|&index| Some(self.byes_of(unpaired[index])) == fewest);
        // Of equally good candidates `max_by_key` takes the last, which is the lowest player.
        let index =
            candidates.max_by_key(|&index| self.most_new_meetings(&without(unpaired, index)));
        unpaired.remove(index.unwrap_or(0))
    }

    fn byes_of(&self, player: PlayerId) -> usize {
        self.byes.get(&player).copied().unwrap_or(0)
    }

    /// Whether that many rounds need no rematch, however each of them is paired. By Dirac's
    /// theorem, a round needs none if each player has yet to meet half of the field.
    fn can_always_be_paired(&self, players: &[PlayerId], rounds: usize) -> bool {
        let paired = players.len() / 2 * 2;
        players.iter().all(|player| {
            let met = self.opponents.get(player).map_or(0, BTreeSet::len);
            2 * (met + rounds) <= paired
        })
    }

    /// The most meetings among `players` that one round can have without a rematch.
    fn most_new_meetings(&self, players: &[PlayerId]) -> usize {
        if self.can_always_be_paired(players, 1) {
            return players.len() / 2;
        }
        let mut graph = UnGraph::<(), ()>::default();
        let nodes: Vec<_> = players.iter().map(|_| graph.add_node(())).collect();
        for a in 0..players.len() {
            for b in (0..a).filter(|&b| !self.have_met(players[a], players[b])) {
                graph.add_edge(nodes[a], nodes[b], ());
            }
        }
        maximum_matching(&graph).len()
    }
}

fn without(players: &[PlayerId], index: usize) -> Vec<PlayerId> {
    [&players[..index], &players[index + 1..]].concat()
}
