//! The Fisher information of a field's strengths. In a large field most players never meet, so the
//! matrix is kept as the list of its meetings.

use crate::matrix::invert;

/// A solution is good enough once its residual's square has shrunk by this factor.
const TOLERANCE: f64 = 1e-20;

/// Only differences of strength are determined. So the matrix also has a 1 added to every cell,
/// which holds the mean at zero.
pub(crate) struct Information {
    players: usize,
    /// Two players, and how much their games tell of their difference.
    weights: Vec<(usize, usize, f64)>,
}

impl Information {
    pub(crate) const fn new(players: usize) -> Self {
        Self {
            players,
            weights: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, a: usize, b: usize, weight: f64) {
        self.weights.push((a, b, weight));
    }

    /// Finds the vector that the matrix maps to `target`, by conjugate gradients. With a thousand
    /// players, that is some hundred times as fast as inverting the matrix.
    pub(crate) fn solve(&self, target: &[f64]) -> Vec<f64> {
        let mut solution = vec![0.0; self.players];
        let mut residual = target.to_vec();
        let mut direction = residual.clone();
        let mut error = dot(&residual, &residual);
        let enough = error * TOLERANCE;

        // Without rounding, there would be at most one step for each player.
        for _ in 0..10 * self.players {
            if error <= enough {
                break;
            }
            let image = self.times(&direction);
            let length = error / dot(&direction, &image);
            for player in 0..self.players {
                solution[player] += length * direction[player];
                residual[player] -= length * image[player];
            }

            let earlier_error = std::mem::replace(&mut error, dot(&residual, &residual));
            for (direction, residual) in direction.iter_mut().zip(&residual) {
                *direction = residual + error / earlier_error * *direction;
            }
        }
        solution
    }

    pub(crate) fn inverse(&self) -> Vec<Vec<f64>> {
        let mut matrix = vec![vec![1.0; self.players]; self.players];
        for &(a, b, weight) in &self.weights {
            for (own, other) in [(a, b), (b, a)] {
                matrix[own][own] += weight;
                matrix[own][other] -= weight;
            }
        }
        invert(matrix)
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![vector.iter().sum(); self.players];
        for &(a, b, weight) in &self.weights {
            let pull = weight * (vector[a] - vector[b]);
            product[a] += pull;
            product[b] -= pull;
        }
        product
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
