//! Whether flips show each piece as often as the face-down pool says they should.

use std::f64::consts::PI;

use banqi_rules::{Piece, Ply, Pool};
use serde::Serialize;

use banqi_ratings::invert;

/// One less than the pieces, since the last count follows from the others.
const FREEDOM: usize = 13;
const FEWEST: f64 = 5.0;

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
    /// `None` until each piece is expected or seen five times.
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
        pool.counts().for_each(|(piece, count)| {
            chances[piece.index()] = f64::from(count) / pool.len() as f64
        });
        for ((expected, products), chance) in self
            .expected
            .iter_mut()
            .zip(&mut self.products)
            .zip(chances)
        {
            *expected += chance;
            products
                .iter_mut()
                .zip(chances)
                .for_each(|(product, other)| *product += chance * other);
        }
    }

    /// The pool changes from flip to flip, so Pearson's sum would not follow the chi-squared law.
    /// The differences are weighed by their exact covariance instead.
    pub(super) fn test(&self) -> FlipTest {
        let covariance =
            |a: usize, b: usize| if a == b { self.expected[a] } else { 0.0 } - self.products[a][b];
        let is_ample =
            |piece: usize| self.expected[piece].max(self.observed[piece] as f64) >= FEWEST;
        let chi_squared = (0..14).all(is_ample).then(|| {
            let inverse = invert(
                (0..FREEDOM)
                    .map(|a| (0..FREEDOM).map(|b| covariance(a, b)).collect())
                    .collect(),
            );
            let excess = |piece: usize| self.observed[piece] as f64 - self.expected[piece];
            let pairs = (0..FREEDOM).flat_map(|a| (0..FREEDOM).map(move |b| (a, b)));
            pairs
                .map(|(a, b)| excess(a) * inverse[a][b] * excess(b))
                .sum::<f64>()
                .max(0.0)
        });
        let count = |piece: Piece| PieceCount {
            piece: piece.letter(),
            observed: self.observed[piece.index()],
            expected: self.expected[piece.index()],
        };
        FlipTest {
            flips: self.observed.iter().sum(),
            pieces: Piece::all().map(count).collect(),
            degrees_of_freedom: FREEDOM,
            p: chi_squared.map(chance_of_exceeding),
            chi_squared,
        }
    }
}

/// The closed form for an odd number of degrees of freedom.
fn chance_of_exceeding(chi_squared: f64) -> f64 {
    let (mut chance, mut term) = (
        libm::erfc((chi_squared / 2.0).sqrt()),
        (2.0 * chi_squared / PI).sqrt() * (-chi_squared / 2.0).exp(),
    );
    for odd in (3..=FREEDOM).step_by(2) {
        chance += term;
        term *= chi_squared / odd as f64;
    }
    chance.min(1.0)
}
