//! Fits the evaluation's weights to games of `alphabeta` against itself, and prints them.
//!
//! `cargo run --release -p banqi-bots --example fit -- GAMES`

#![allow(clippy::cast_precision_loss, clippy::unwrap_used)]

use banqi_bots::{Clock, LoadedBot, Weights, expectation};
use banqi_rules::{BySeat, Deal, Game, Ply, Position, Repetition, Rules, Secret};
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const PLAYER: &str = "alphabeta:nodes=2500";
const STEPS: usize = 1500;
const BATCH: usize = 2000;

/// A position, and the game's result for its side to move, from -1 to 1.
struct Sample {
    position: Position,
    result: f32,
}

/// The running averages that Adam keeps for one weight.
#[derive(Clone, Copy)]
struct Moments {
    slope: f32,
    squared_slope: f32,
}

/// Plays one game, and returns its positions that have no capture pending.
fn self_play(seed: u64) -> Vec<Sample> {
    let mut random = SmallRng::seed_from_u64(seed);
    let deal = Deal::derive(&Secret::from_bytes(random.random()), &BySeat::default());
    let mut game = Game::new(Rules::new(60, Repetition::Position));
    let mut quiet = Vec::new();
    while game.outcome().is_none() {
        // A few blunders early on bring in the positions that a search meets and a game does not.
        let blunders = game.plies().len() < 60 && random.random_ratio(1, 30);
        let bot: LoadedBot = if blunders { "random" } else { PLAYER }.parse().unwrap();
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
    let result_for = |seat| match winner {
        None => 0.0,
        Some(winner) if winner == seat => 1.0,
        Some(_) => -1.0,
    };
    quiet
        .into_iter()
        .map(|(position, seat)| Sample {
            position,
            result: result_for(seat),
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
        .map(|sample| (expectation(&sample.position), sample.result))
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
    let mut moments = vec![
        Moments {
            slope: 0.0,
            squared_slope: 1e-8
        };
        weights.numbers().count()
    ];

    for (step, batch) in samples.chunks(BATCH).cycle().take(STEPS).enumerate() {
        let here = loss(&weights, batch);
        let slope = |place| {
            let mut nudged = weights.clone();
            *nudged.numbers().nth(place).unwrap() *= 1.01;
            (loss(&nudged, batch) - here) * 100.0
        };
        let slopes: Vec<_> = (0..moments.len()).into_par_iter().map(slope).collect();
        let rate = 0.02 * (1.0 - step as f32 / STEPS as f32);

        for ((weight, moments), slope) in weights.numbers().zip(&mut moments).zip(slopes) {
            moments.slope = 0.9 * moments.slope + 0.1 * slope;
            moments.squared_slope = 0.99 * moments.squared_slope + 0.01 * slope * slope;
            *weight *= (-rate * moments.slope / (moments.squared_slope.sqrt() + 1e-6)).exp();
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
