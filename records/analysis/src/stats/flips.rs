//! Whether flips show each piece as often as the face-down pool says they should.

use std::f64::consts::PI;

use banqi_ratings::invert;
use banqi_rules::{Piece, Ply, Pool};
use serde::Serialize;

/// This is one less than the 14 pieces, since the last count follows from the others.
const DEGREES_OF_FREEDOM: usize = 13;
const FEWEST_FLIPS_OF_A_PIECE: f64 = 5.0;

#[derive(Debug, Default)]
pub(super) struct FlipCounts {
    observed: [u64; 14],
    expected: [f64; 14],
    /// The sum over flips of the products of two pieces' chances.
    products: [[f64; 14]; 14],
}

#[derive(Debug, Serialize)]
pub struct FlipTest {
    pub flips: u64,
    pub pieces: Vec<PieceCount>,
    /// There is none until each piece is expected or seen five times.
    pub chi_squared: Option<f64>,
    pub degrees_of_freedom: usize,
    pub p: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct PieceCount {
    pub piece: char,
    pub observed: u64,
    pub expected: f64,
}

impl FlipCounts {
    pub(super) fn add(&mut self, ply: Ply, pool: &Pool) {
        let Ply::Flip(_, shown) = ply else { return };
        self.observed[shown.index()] += 1;
        let mut chances = [0.0; 14];
        for (piece, count) in pool.counts() {
            chances[piece.index()] = f64::from(count) / pool.len() as f64;
        }

        for (piece, chance) in chances.into_iter().enumerate() {
            self.expected[piece] += chance;
            for (product, other) in self.products[piece].iter_mut().zip(chances) {
                *product += chance * other;
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for piece in 0..14 {
            self.observed[piece] += other.observed[piece];
            self.expected[piece] += other.expected[piece];
            for (own, more) in self.products[piece].iter_mut().zip(other.products[piece]) {
                *own += more;
            }
        }
    }

    /// The pool changes from flip to flip, so Pearson's sum would not follow the chi-squared law.
    /// The differences are weighed by their exact covariance instead.
    fn chi_squared(&self) -> f64 {
        let covariance = |a: usize, b: usize| {
            let diagonal = if a == b { self.expected[a] } else { 0.0 };
            diagonal - self.products[a][b]
        };
        let row = |a| (0..DEGREES_OF_FREEDOM).map(|b| covariance(a, b)).collect();
        let inverse = invert((0..DEGREES_OF_FREEDOM).map(row).collect());

        let excess = |piece: usize| self.observed[piece] as f64 - self.expected[piece];
        let mut sum = 0.0;
        for (a, row) in inverse.iter().enumerate() {
            for (b, weight) in row.iter().enumerate() {
                sum += excess(a) * weight * excess(b);
            }
        }
        sum.max(0.0)
    }

    pub(super) fn test(&self) -> FlipTest {
        let has_enough_flips = |piece: usize| {
            self.expected[piece].max(self.observed[piece] as f64) >= FEWEST_FLIPS_OF_A_PIECE
        };
        let chi_squared = (0..14).all(has_enough_flips).then(|| self.chi_squared());
        let count = |piece: Piece| PieceCount {
            piece: piece.letter(),
            observed: self.observed[piece.index()],
            expected: self.expected[piece.index()],
        };

        FlipTest {
            flips: self.observed.iter().sum(),
            pieces: Piece::all().map(count).collect(),
            degrees_of_freedom: DEGREES_OF_FREEDOM,
            p: chi_squared.map(chance_of_exceeding),
            chi_squared,
        }
    }
}

/// The chi-squared distribution's upper tail, by the closed form for an odd number of degrees of
/// freedom.
fn chance_of_exceeding(chi_squared: f64) -> f64 {
    let mut chance = libm::erfc((chi_squared / 2.0).sqrt());
    let mut term = (2.0 * chi_squared / PI).sqrt() * (-chi_squared / 2.0).exp();
    for odd in (3..=DEGREES_OF_FREEDOM).step_by(2) {
        chance += term;
        term *= chi_squared / odd as f64;
    }
    chance.min(1.0)
}
