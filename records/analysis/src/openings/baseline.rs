//! Random play, beside which a dark chess figure means something.

use banqi_rules::{BySeat, Deal, GameResult, Ply, Position, Secret};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::corpus::Corpus;
use super::view::Lens;

const BATCH: usize = 8192;

/// The openings of `games` games in which every legal action is as likely as any other.
pub fn random_play(games: usize, depth: usize, mut lens: Lens) -> Corpus {
    let mut corpus = Corpus::new(depth);
    for first in (0..games).step_by(BATCH) {
        let batch: Vec<_> = (first..games.min(first + BATCH))
            .into_par_iter()
            .map(|seed| opening(seed as u64, depth))
            .collect();
        for plies in batch {
            lens.add_plies(&mut corpus, plies.into_iter(), GameResult::Unfinished);
        }
    }
    corpus
}

fn opening(seed: u64, depth: usize) -> Vec<Ply> {
    let mut random = SmallRng::seed_from_u64(seed);
    let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
    let mut position = Position::START;

    let mut plies = Vec::new();
    while plies.len() < depth {
        let actions = position.legal_actions();
        if actions.is_empty() {
            break;
        }
        let ply = deal.resolve(actions[random.random_range(0..actions.len())]);
        let Ok(next) = position.play(ply) else { break };
        position = next;
        plies.push(ply);
    }
    plies
}
