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
    let weight = |games: usize| u32::try_from(games).unwrap_or(u32::MAX);
    let mut ending_at = vec![0; corpus.depth() + 1];
    (0..corpus.games()).for_each(|game| ending_at[corpus.game(game).len()] += 1);
    // What is left of each game in a shared vertex, and the sizes of those vertices in turn.
    let mut members: Vec<&[Token]> = (0..corpus.games()).map(|game| corpus.game(game)).collect();
    let mut vertices = if members.len() > 1 {
        vec![members.len()]
    } else {
        Vec::new()
    };
    let (mut alive, mut layers, mut next) = (corpus.games() - ending_at[0], Vec::new(), Vec::new());
    while alive > 0 {
        let (mut layer, mut read, mut kept) = (Layer::default(), 0, 0);
        for parent in std::mem::take(&mut vertices) {
            next.clear();
            next.extend(
                members[read..read + parent]
                    .iter()
                    .filter_map(|rest| rest.split_first())
                    .map(|(&token, rest)| (token, rest)),
            );
            next.sort_unstable_by_key(|&(token, _)| token);
            read += parent;
            let mut degree = 0;
            for child in next.chunk_by(|a, b| a.0 == b.0) {
                degree += 1;
                *layer
                    .edges
                    .entry((weight(child.len()), weight(parent)))
                    .or_default() += 1;
                if child.len() > 1 {
                    vertices.push(child.len());
                    members[kept..]
                        .iter_mut()
                        .zip(child)
                        .for_each(|(member, &(_, rest))| *member = rest);
                    kept += child.len();
                }
            }
            layer.parent_degrees.add(degree, u64::from(degree > 0));
        }
        layer.pruned = layer
            .edges
            .iter()
            .map(|(&(child, _), &count)| (child, count))
            .collect();
        let shared = layer.pruned.entries().filter(|&(weight, _)| weight > 1);
        layer.full = shared.chain([(1, (alive - kept) as u64)]).collect();
        layers.push(layer);
        alive -= ending_at[layers.len()];
    }
    layers
}
