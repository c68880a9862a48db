//! The tree's shape, depth by depth. Only vertices that games share are ever held.

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Token};
use super::histogram::Histogram;

/// One depth. The edges are those that arrive at it.
#[derive(Debug, Default)]
pub(super) struct Layer {
    /// The weights in the tree that ends at vertices of weight 1.
    pub(super) pruned: Histogram,
    /// The same, with each lone game continued.
    pub(super) full: Histogram,
    pub(super) parent_degrees: Histogram,
    /// How many edges have each weight of child and of parent.
    pub(super) edges: FxHashMap<(u32, u32), u64>,
}

pub(super) fn grow(corpus: &Corpus) -> Vec<Layer> {
    let mut ending_at = vec![0; corpus.depth() + 1];
    for game in 0..corpus.games() {
        ending_at[corpus.game(game).len()] += 1;
    }

    let mut frontier = Frontier::at_root(corpus);
    let mut alive = corpus.games() - ending_at[0];
    let mut layers = Vec::new();
    while alive > 0 {
        let mut layer = frontier.advance();
        layer.pruned = layer
            .edges
            .iter()
            .map(|(&(child, _), &count)| (child, count))
            .collect();

        let shared = layer.pruned.entries().filter(|&(weight, _)| weight > 1);
        let lone_games = alive - frontier.games.len();
        layer.full = shared.chain([(1, lone_games as u64)]).collect();

        layers.push(layer);
        alive -= ending_at[layers.len()];
    }
    layers
}

/// The vertices of one depth that several games share.
struct Frontier<'a> {
    /// The remaining tokens of each game, vertex by vertex.
    games: Vec<&'a [Token]>,
    /// How many games each vertex has.
    weights: Vec<usize>,
    /// One vertex's games, split after their next token. It is kept to reuse its memory.
    scratch: Vec<(Token, &'a [Token])>,
}

impl<'a> Frontier<'a> {
    fn at_root(corpus: &'a Corpus) -> Self {
        let games: Vec<_> = (0..corpus.games()).map(|game| corpus.game(game)).collect();
        let weights = if games.len() > 1 {
            vec![games.len()]
        } else {
            Vec::new()
        };
        Self {
            games,
            weights,
            scratch: Vec::new(),
        }
    }

    /// Moves one ply deeper, and returns a layer with the edges and degrees that it passed.
    fn advance(&mut self) -> Layer {
        let weight = |games: usize| u32::try_from(games).unwrap_or(u32::MAX);
        let mut layer = Layer::default();

        // `games` is rewritten in place: `kept` never passes `read`.
        let mut read = 0;
        let mut kept = 0;
        for parent in std::mem::take(&mut self.weights) {
            let games = self.games[read..read + parent].iter();
            read += parent;
            self.scratch.clear();
            self.scratch.extend(
                games
                    .filter_map(|game| game.split_first())
                    .map(|(&token, rest)| (token, rest)),
            );
            self.scratch.sort_unstable_by_key(|&(token, _)| token);

            let mut degree = 0;
            for child in self.scratch.chunk_by(|(a, _), (b, _)| a == b) {
                degree += 1;
                let edge = (weight(child.len()), weight(parent));
                *layer.edges.entry(edge).or_default() += 1;

                if child.len() > 1 {
                    self.weights.push(child.len());
                    for &(_, rest) in child {
                        self.games[kept] = rest;
                        kept += 1;
                    }
                }
            }

            if degree > 0 {
                layer.parent_degrees.add(degree, 1);
            }
        }

        self.games.truncate(kept);
        layer
    }
}
