//! The games in the order of their openings, so that a step in the tree costs a few binary
//! searches.

use std::ops::Range;

use banqi_rules::Ply;

use super::corpus::Corpus;
use super::opening::Opening;
use super::tree::Branch;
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

    /// Finds the games that begin with `opening`.
    pub fn select(&self, opening: &Opening) -> Selection<'_> {
        let mut games = 0..self.order.len();
        for (ply, wanted) in opening.line.iter().enumerate() {
            games = self
                .forks(games, ply)
                .find(|(name, _)| name == wanted)
                .map_or(0..0, |(_, games)| games);
        }

        let ply = opening.line.len();
        let ranges = match opening.flip {
            None => vec![games],
            Some(square) => {
                let flips_it = |name: &str| matches!(name.parse(), Ok(Ply::Flip(flipped, _)) if flipped == square);
                let forks = self.forks(games, ply);
                forks
                    .filter_map(|(name, games)| flips_it(name).then_some(games))
                    .collect()
            }
        };
        Selection {
            index: self,
            ranges,
            ply,
        }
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

/// The games of an [`Index`] that begin with one opening.
#[derive(Debug)]
pub struct Selection<'a> {
    index: &'a Index,
    /// Where they are in the index's order.
    ranges: Vec<Range<usize>>,
    /// How many whole plies they share.
    ply: usize,
}

impl Selection<'_> {
    pub fn tally(&self) -> Tally {
        let ranges = self.ranges.iter();
        ranges.map(|games| self.index.tally(games)).sum()
    }

    /// The one level that follows the shared plies, with the commonest first.
    pub fn branches(&self) -> Vec<Branch> {
        let mut branches = Vec::new();
        for games in &self.ranges {
            for (name, games) in self.index.forks(games.clone(), self.ply) {
                let tally = self.index.tally(&games);
                branches.push(Branch::new(name.into(), tally, Vec::new()));
            }
        }
        Branch::sort(&mut branches);
        branches
    }

    /// The games, by their places in the corpus.
    pub fn games(&self) -> impl Iterator<Item = usize> + Clone {
        let ranges = self.ranges.iter();
        ranges.flat_map(|games| self.index.order[games.clone()].iter().copied())
    }

    /// A few of the games, spread over their continuations.
    pub fn examples(&self) -> impl Iterator<Item = usize> {
        let stride = (self.tally().games as usize).div_ceil(EXAMPLES).max(1);
        self.games().step_by(stride)
    }

    /// The games without their shared plies, so that the opening is the root of their tree.
    pub fn subtree(&self) -> Corpus {
        let corpus = &self.index.corpus;
        let mut subtree = Corpus::new(corpus.depth().saturating_sub(self.ply));
        for game in self.games() {
            let tokens = &corpus.game(game)[self.ply..];
            let names = tokens.iter().map(|&token| corpus.name(token));
            subtree.add(names, corpus.result(game));
        }
        subtree
    }
}
