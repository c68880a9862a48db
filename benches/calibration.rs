//! Fits the win rates of `annotate` to half of the real games, and tries them on the other half.

use banqi_bots::{Calibration, Comment};
use banqi_formats::{Reader, Record};
use banqi_rules::{Game, Repetition, Rules, Seat};
use rayon::prelude::*;

use crate::support::shared_data;

/// Only one ply in so many is taken, since neighbouring plies tell much the same.
const PLIES_A_SAMPLE: usize = 45;
/// The fit goes through the parameters this many times, since each one's best depends on the rest.
const FITTING_ROUNDS: usize = 40;

/// One player's points from a game, as predicted at one ply and as they came out.
struct Sample {
    /// The game before that ply.
    game: Game,
    predicted: f64,
    actual: f64,
}

impl Sample {
    /// The same, seen by the player who is predicted to be ahead.
    fn for_the_leader(self) -> Self {
        if self.predicted >= 0.5 {
            return self;
        }
        Self {
            predicted: 1.0 - self.predicted,
            actual: 1.0 - self.actual,
            ..self
        }
    }

    /// The squared error that the prediction would have with another calibration.
    fn error_with(&self, calibration: Calibration) -> f64 {
        let steepness = |calibration: Calibration| calibration.curve(&self.game).steepness;
        let factor = steepness(calibration) / steepness(Calibration::NETWORK);
        let win = self.predicted.powf(factor);
        let loss = (1.0 - self.predicted).powf(factor);
        (win / (win + loss) - self.actual).powi(2)
    }
}

/// It needs `../shared`.
pub(crate) fn run() {
    let text = liblzma::decode_all(&shared_data("platform/games.tsv.xz")[..]).unwrap();
    let games: Vec<_> = Reader::new(&text[..])
        .map(Result::unwrap)
        .filter(|record| record.verify().unwrap().board_ending.is_some())
        .collect();

    let fitting = samples_of_half(&games, 0);
    println!("{} games, with {:?}", games.len(), Calibration::NETWORK);
    println!(
        "{} plies of one half give {:.3?}",
        fitting.len(),
        fit(&fitting)
    );

    let held_out = samples_of_half(&games, 1);
    println!(
        "The other half has {} plies, and a Brier score of {:.4}",
        held_out.len(),
        brier_score(&held_out, Calibration::NETWORK)
    );
    print_by_tenths(held_out);
}

/// Games come in pairs with the seats swapped, and a pair stays in one half.
fn samples_of_half(games: &[Record], half: usize) -> Vec<Sample> {
    games
        .par_iter()
        .enumerate()
        .filter(|(number, _)| number / 2 % 2 == half)
        .flat_map_iter(|(number, record)| samples(record, number % PLIES_A_SAMPLE))
        .collect()
}

/// The first player's samples from one game, of which the earliest is after `offset` plies.
fn samples(record: &Record, offset: usize) -> Vec<Sample> {
    let winner = record.result.winner();
    let actual = winner.map_or(0.5, |winner| f64::from(winner == Seat::First));

    let mut game = Game::new(Rules::new(60, Repetition::Cycle));
    let mut samples = Vec::new();
    for (before, ply) in record.bare_plies().enumerate() {
        if before % PLIES_A_SAMPLE == offset {
            let comment = Comment::on(&game, ply, Comment::USUAL_NODES).unwrap();
            samples.push(Sample {
                game: game.clone(),
                predicted: comment.win_rate,
                actual,
            });
        }
        game.play(ply).unwrap();
    }
    samples
}

fn brier_score(samples: &[Sample], calibration: Calibration) -> f64 {
    let errors = samples.iter().map(|sample| sample.error_with(calibration));
    errors.sum::<f64>() / samples.len() as f64
}

/// Descends one parameter at a time.
fn fit(samples: &[Sample]) -> Calibration {
    let parameters: [fn(&mut Calibration) -> &mut f64; 3] = [
        |calibration| &mut calibration.steepness,
        |calibration| &mut calibration.decay_for_a_piece,
        |calibration| &mut calibration.decay_to_the_draw,
    ];
    let mut best = Calibration::NETWORK;
    for _ in 0..FITTING_ROUNDS {
        for parameter in parameters {
            let trials = [1.0, 0.9, 0.97, 0.99, 1.01, 1.03, 1.1].map(|factor| {
                let mut trial = best;
                *parameter(&mut trial) *= factor;
                (brier_score(samples, trial), trial)
            });
            (_, best) = trials
                .into_iter()
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap();
        }
    }
    best
}

fn print_by_tenths(samples: Vec<Sample>) {
    // The strongest engine of these games mostly sat first, which no position shows.
    let samples: Vec<_> = samples.into_iter().map(Sample::for_the_leader).collect();

    println!("The other half, for the side that is ahead:");
    println!("predicted  plies  mean  actual");
    for tenth in 5..10 {
        let low = f64::from(tenth) / 10.0;
        let high = f64::from(tenth + 1) / 10.0;
        let bin: Vec<_> = samples
            .iter()
            .filter(|sample| (low..high).contains(&sample.predicted.min(0.999)))
            .collect();

        let percent = |sum: f64| 100.0 * sum / bin.len() as f64;
        let predicted = percent(bin.iter().map(|sample| sample.predicted).sum());
        let actual = percent(bin.iter().map(|sample| sample.actual).sum());
        println!(
            "{low:.1}-{high:.1}  {:7}  {predicted:4.1}  {actual:6.1}",
            bin.len()
        );
    }
}
