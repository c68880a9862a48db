//! Fits the evaluation's weights to games of `alphabeta` against itself, and prints them.
//!
//! `cargo run --release -p banqi-bots --example fit -- GAMES`

#![allow(clippy::cast_precision_loss, clippy::unwrap_used)]

use banqi_bots::{BotSpec, Clock, Weights};
use banqi_rules::{BySeat, Deal, Game, Ply, Position, Repetition, Rules, Secret};
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const PLAYER: &str = "alphabeta:nodes=2500";
const STEPS: usize = 1500;
const BATCH: usize = 2000;

/// Positions with no capture pending, each with the game's result for the side to move.
fn self_play(seed: u64) -> Vec<(Position, f32)> {
    let mut random = SmallRng::seed_from_u64(seed);
    let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
    let (mut game, mut quiet) = (Game::new(Rules::new(60, Repetition::Position)), Vec::new());
    while game.outcome().is_none() {
        // A few blunders early on bring in the positions that a search meets and a game does not.
        let blunders = game.plies().len() < 60 && random.random_ratio(1, 30);
        let bot = if blunders {
            BotSpec::Random
        } else {
            PLAYER.parse().unwrap()
        };
        let ply = deal.resolve(
            bot.choose(&game, Clock::ENDLESS, random.random())
                .unwrap()
                .action,
        );
        let captures = matches!(ply, Ply::Move(_, to) if game.position().occupied().contains(to));
        if blunders {
            quiet.retain(|_| random.random_ratio(1, 2));
        } else if !captures && !game.plies().is_empty() && game.quiet_plies() < 16 {
            quiet.push((*game.position(), game.seat_to_move()));
        }
        game.play(ply).unwrap();
    }
    let winner = game.outcome().unwrap().result.winner();
    quiet
        .into_iter()
        .map(|(position, seat)| {
            (
                position,
                winner.map_or(0.0, |winner| if winner == seat { 1.0 } else { -1.0 }),
            )
        })
        .collect()
}

fn main() {
    let games = std::env::args()
        .nth(1)
        .map_or(6000, |games| games.parse().expect("a number of games"));
    let mut weights = Weights::FITTED;
    let samples = (0..games).into_par_iter().flat_map_iter(self_play);
    let mut samples: Vec<_> = samples
        .map(|(position, result)| (Weights::expectation(&position), result))
        .collect();
    samples.shuffle(&mut SmallRng::seed_from_u64(0));
    let loss = |weights: &Weights, samples: &[_]| {
        let squared = |sample: &_| squared_error(sample, weights);
        samples.iter().map(squared).sum::<f32>() / samples.len() as f32
    };
    println!(
        "{} positions; mean squared error {}",
        samples.len(),
        loss(&weights, &samples)
    );

    // Adam on each weight's logarithm, which keeps it positive, with gradients by differences.
    let mut moments = vec![(0.0_f32, 1e-8_f32); weights.numbers().count()];
    for (step, batch) in samples.chunks(BATCH).cycle().take(STEPS).enumerate() {
        let here = loss(&weights, batch);
        let slope = |place| {
            let mut nudged = weights.clone();
            *nudged.numbers().nth(place).unwrap() *= 1.01;
            (loss(&nudged, batch) - here) * 100.0
        };
        let slopes: Vec<_> = (0..moments.len()).into_par_iter().map(slope).collect();
        let rate = 0.02 * (1.0 - step as f32 / STEPS as f32);
        for ((weight, (mean, spread)), slope) in weights.numbers().zip(&mut moments).zip(slopes) {
            (*mean, *spread) = (
                0.9 * *mean + 0.1 * slope,
                0.99 * *spread + 0.01 * slope * slope,
            );
            *weight *= (-rate * *mean / (spread.sqrt() + 1e-6)).exp();
        }
    }
    println!(
        "mean squared error {}\n{weights:.3?}",
        loss(&weights, &samples)
    );
}

fn squared_error(
    (expectation, result): &(impl Fn(&Weights) -> f32, f32),
    weights: &Weights,
) -> f32 {
    (expectation(weights) - result).powi(2)
}
