//! Pairing a round of a Swiss tournament.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::maximum_matching;
use petgraph::graph::UnGraph;

use crate::definition::PlayerId;

/// What the earlier rounds leave to be avoided.
#[derive(Clone, Debug, Default)]
pub struct History {
    opponents: BTreeMap<PlayerId, BTreeSet<PlayerId>>,
    byes: BTreeMap<PlayerId, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SwissRound {
    /// The better-placed player of each comes first.
    pub meetings: Vec<(PlayerId, PlayerId)>,
    pub bye: Option<PlayerId>,
}

impl History {
    pub fn add_meeting(&mut self, a: PlayerId, b: PlayerId) {
        self.opponents.entry(a).or_default().insert(b);
        self.opponents.entry(b).or_default().insert(a);
    }

    pub fn add_bye(&mut self, player: PlayerId) {
        *self.byes.entry(player).or_default() += 1;
    }

    /// Pairs `ranking`, which is best first, with as few rematches as can be.
    ///
    /// The bye goes to the lowest player among those with the fewest, and then each player from the
    /// top meets the nearest one below: in both cases, the first who causes no further rematch.
    pub fn pair(&self, ranking: &[PlayerId]) -> SwissRound {
        let mut left = ranking.to_vec();
        let bye = (left.len() % 2 == 1).then(|| self.take_bye(&mut left));
        let mut meetings = Vec::new();
        while left.len() >= 2 {
            let attainable = self.new_meetings(&left);
            let top = left.remove(0);
            let keeps_it = |&place: &usize| {
                let is_new = !self.have_met(top, left[place]);
                usize::from(is_new) + self.new_meetings(&without(&left, place)) == attainable
            };
            let place = (0..left.len()).find(keeps_it).unwrap_or(0);
            meetings.push((top, left.remove(place)));
        }
        SwissRound { meetings, bye }
    }

    fn take_bye(&self, left: &mut Vec<PlayerId>) -> PlayerId {
        let byes = |place: usize| self.byes.get(&left[place]).copied().unwrap_or(0);
        let fewest = (0..left.len()).map(byes).min();
        let candidates = (0..left.len()).filter(|&place| Some(byes(place)) == fewest);
        // Of equals, the last is taken.
        let place = candidates.max_by_key(|&place| self.new_meetings(&without(left, place)));
        left.remove(place.unwrap_or(0))
    }

    fn have_met(&self, a: PlayerId, b: PlayerId) -> bool {
        self.opponents.get(&a).is_some_and(|met| met.contains(&b))
    }

    /// The most meetings among `players` that are no rematch.
    fn new_meetings(&self, players: &[PlayerId]) -> usize {
        // By Dirac's theorem, all can be paired if each has yet to meet half of the others.
        let met = |player| self.opponents.get(player).map_or(0, BTreeSet::len);
        if players
            .iter()
            .all(|player| 2 * (met(player) + 1) <= players.len())
        {
            return players.len() / 2;
        }
        let mut graph = UnGraph::<(), ()>::default();
        let nodes: Vec<_> = players.iter().map(|_| graph.add_node(())).collect();
        for (a, b) in (0..players.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if !self.have_met(players[a], players[b]) {
                graph.add_edge(nodes[a], nodes[b], ());
            }
        }
        maximum_matching(&graph).len()
    }
}

fn without(players: &[PlayerId], place: usize) -> Vec<PlayerId> {
    [&players[..place], &players[place + 1..]].concat()
}
