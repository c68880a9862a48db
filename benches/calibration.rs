//! Fits the win rates of `annotate` to half of the real games, and tries them on the other half.

use banqi_bots::{Comment, STEEPNESS};
use banqi_formats::{Reader, Record};
use banqi_rules::{Game, Repetition, Rules, Seat};
use rayon::prelude::*;

use crate::support::shared_data;

const EVERY: usize = 45;

/// The first player's predicted and actual points, at every 45th ply.
fn samples((number, record): (usize, &Record)) -> Vec<(f64, f64)> {
    let actual = record
        .result
        .winner()
        .map_or(0.5, |winner| f64::from(winner == Seat::First));
    let mut game = Game::new(Rules::new(60, Repetition::Cycle));
    let sample = |(before, ply)| {
        let comment = (before % EVERY == number % EVERY)
            .then(|| Comment::on(&game, ply, Comment::USUAL_NODES).unwrap());
        game.play(ply).unwrap();
        comment.map(|comment| (comment.win_rate, actual))
    };
    record.bare_plies().enumerate().filter_map(sample).collect()
}

/// It needs `../shared`.
pub(crate) fn run() {
    let text = liblzma::decode_all(&shared_data("platform/games.tsv.xz")[..]).unwrap();
    let is_played_out = |record: &Record| record.verify().unwrap().board_ending.is_some();
    let games: Vec<_> = Reader::new(&text[..])
        .map(Result::unwrap)
        .filter(is_played_out)
        .collect();
    // Games come in pairs with the seats swapped, and a pair stays in one half.
    let half = |half| {
        games
            .par_iter()
            .enumerate()
            .filter(|(number, _)| number / 2 % 2 == half)
            .flat_map_iter(samples)
            .collect::<Vec<_>>()
    };
    let (fitting, held_out) = (half(0), half(1));

    let error = |power: f64| {
        let steeper = |rate: f64| rate.powf(power) / (rate.powf(power) + (1.0 - rate).powf(power));
        fitting
            .iter()
            .map(|&(rate, actual)| (steeper(rate) - actual).powi(2))
            .sum::<f64>()
    };
    let best = (20..300)
        .map(|percent| f64::from(percent) / 100.0)
        .min_by(|&a, &b| error(a).total_cmp(&error(b)))
        .unwrap();
    println!(
        "{} games. STEEPNESS is {STEEPNESS}; {} plies of one half give {:.2}",
        games.len(),
        fitting.len(),
        best * STEEPNESS
    );

    // The strongest engine of these games mostly sat first, which no position shows.
    let for_the_leader = |(rate, actual): (f64, f64)| {
        if rate < 0.5 {
            (1.0 - rate, 1.0 - actual)
        } else {
            (rate, actual)
        }
    };
    let held_out: Vec<_> = held_out.into_iter().map(for_the_leader).collect();
    println!("The other half, for the side that is ahead:\npredicted  plies  mean  actual");
    for tenth in 5..10 {
        let (low, high) = (f64::from(tenth) / 10.0, f64::from(tenth + 1) / 10.0);
        let bin: Vec<_> = held_out
            .iter()
            .filter(|(rate, _)| (low..high).contains(&rate.min(0.999)))
            .collect();
        let mean = |part: fn(&(f64, f64)) -> f64| {
            100.0 * bin.iter().copied().map(part).sum::<f64>() / bin.len() as f64
        };
        println!(
            "{low:.1}-{high:.1}  {:7}  {:4.1}  {:6.1}",
            bin.len(),
            mean(|sample| sample.0),
            mean(|sample| sample.1)
        );
    }
}
