//! The games in the order of their openings, so that a step in the tree costs a few binary
//! searches.

use std::ops::Range;

use super::corpus::Corpus;
use super::tree::{Branch, OpeningTree};
use crate::tally::Tally;

const EXAMPLES: usize = 8;

#[derive(Debug)]
pub struct Index {
    corpus: Corpus,
    order: Vec<usize>,
    /// The results of the games before each place of `order`, and of all.
    totals: Vec<Tally>,
}

impl Index {
    pub fn new(corpus: Corpus) -> Self {
        let mut order: Vec<_> = (0..corpus.games()).collect();
        order.sort_by_key(|&game| corpus.game(game));
        let mut sum = Tally::default();
        let mut totals = vec![Tally::default()];
        for &game in &order {
            sum.add(corpus.result(game));
            totals.push(sum);
        }

        Self {
            corpus,
            order,
            totals,
        }
    }

    pub const fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The one level that follows `line`, and a few of its games by their places in the corpus.
    pub fn step(&self, line: &[String]) -> (OpeningTree, impl Iterator<Item = usize>) {
        let mut games = 0..self.order.len();
        for (ply, wanted) in line.iter().enumerate() {
            games = self
                .forks(games, ply)
                .find(|(name, _)| name == wanted)
                .map_or(0..0, |(_, games)| games);
        }

        let branch =
            |(name, games): (&str, _)| Branch::new(name.into(), self.tally(&games), Vec::new());
        let mut branches: Vec<_> = self.forks(games.clone(), line.len()).map(branch).collect();
        Branch::sort(&mut branches);
        let stride = games.len().div_ceil(EXAMPLES).max(1);
        let tree = OpeningTree {
            tally: self.tally(&games),
            branches,
        };
        let examples = self.order[games].iter().copied().step_by(stride);
        (tree, examples)
    }

    /// Splits games that agree before `ply` by what they play there.
    fn forks(
        &self,
        mut games: Range<usize>,
        ply: usize,
    ) -> impl Iterator<Item = (&str, Range<usize>)> {
        let token = move |&game: &usize| self.corpus.game(game).get(ply).copied();
        // The games that have ended by `ply` sort first, and belong to no fork.
        games.start += self.order[games.clone()].partition_point(|game| token(game).is_none());
        std::iter::from_fn(move || {
            let start = games.start;
            let rest = &self.order[games.clone()];
            let next = token(rest.first()?)?;
            games.start += rest.partition_point(|game| token(game) == Some(next));
            Some((self.corpus.name(next), start..games.start))
        })
    }

    fn tally(&self, games: &Range<usize>) -> Tally {
        let before = self.totals[games.start];
        let after = self.totals[games.end];
        Tally {
            games: after.games - before.games,
            wins: after.wins - before.wins,
            draws: after.draws - before.draws,
            losses: after.losses - before.losses,
        }
    }
}
