//! Least squares.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
    pub r2: f64,
}

impl Line {
    /// Fits a line. There is none for under three points, or for points that are all level.
    #[expect(clippy::float_cmp, reason = "equal counts give equal logarithms")]
    pub(crate) fn through(points: &[(f64, f64)]) -> Option<Self> {
        if points.len() < 3 || points.iter().all(|point| point.1 == points[0].1) {
            return None;
        }

        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / points.len() as f64
        };
        let mean_x = mean(&|x, _| x);
        let mean_y = mean(&|_, y| y);
        let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
        let slope = covariance / mean(&|x, _| (x - mean_x).powi(2));
        let r2 = slope * covariance / mean(&|_, y| (y - mean_y).powi(2));
        Some(Self {
            slope,
            intercept: mean_y - slope * mean_x,
            r2,
        })
    }

    pub(crate) fn through_logs(points: &[(f64, f64)]) -> Option<Self> {
        let logs: Vec<_> = points.iter().map(|(x, y)| (x.ln(), y.ln())).collect();
        Self::through(&logs)
    }
}

/// The exponent a of y ~ x^-a.
pub(crate) fn decay(points: &[(f64, f64)]) -> Option<f64> {
    Line::through_logs(points).map(|line| -line.slope)
}
