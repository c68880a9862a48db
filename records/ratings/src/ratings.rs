//! Ratings for any number of players: the logistic model's maximum likelihood.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use banqi_rules::{BySeat, GameResult, Reason, Seat};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::elo::Z_95;
use crate::matrix::invert;

const ELO_PER_UNIT: f64 = 400.0 / LN_10;
const MOST_STEPS: usize = 200;

/// The results between each two players.
#[derive(Clone, Debug, Default)]
pub struct Ratings {
    /// Losses, draws and wins, for the name that sorts first.
    results: BTreeMap<(String, String), [u32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The mean over all rated players is zero.
    pub elo: f64,
    /// Half the width of the 95% interval. `None` if the results show no spread.
    pub error: Option<f64>,
}

type Meeting = (usize, usize, [f64; 3]);

impl Ratings {
    /// Counts a game. A forfeit, a game that both lost and a game without a result say nothing
    /// about strength, and are left out.
    pub fn add(&mut self, players: BySeat<&str>, result: GameResult, reason: Option<Reason>) {
        let BySeat { first, second } = players;
        let has_score = !matches!(result, GameResult::BothLose | GameResult::Unfinished);
        if !has_score || reason == Some(Reason::Forfeit) || first == second {
            return;
        }

        let (seat, names) = if first < second {
            (Seat::First, (first, second))
        } else {
            (Seat::Second, (second, first))
        };
        let half_points = result
            .winner()
            .map_or(1, |winner| 2 * usize::from(winner == seat));
        self.results
            .entry((names.0.to_owned(), names.1.to_owned()))
            .or_default()[half_points] += 1;
    }

    /// Rates the largest group in which each player has taken points from each other, directly or
    /// through others. For anyone else, such as one who won every game, no finite rating fits.
    pub fn fit(&self) -> BTreeMap<String, Rating> {
        let names = self.largest_group();
        let place = |name: &String| names.binary_search(&name.as_str()).ok();
        let meeting = |((a, b), counts): (&(String, String), &[u32; 3])| {
            Some((place(a)?, place(b)?, counts.map(f64::from)))
        };
        let meetings: Vec<Meeting> = self.results.iter().filter_map(meeting).collect();
        let (strengths, inverse) = maximize(names.len(), &meetings);
        let rating = |(player, name): (usize, &&str)| {
            // The sandwich estimate, since draws make results vary less than the model assumes.
            let share = |&(a, b, counts): &Meeting| {
                let expected = expected_score(strengths[a] - strengths[b]);
                let residuals = [0.0, 0.5, 1.0].map(|score: f64| (score - expected).powi(2));
                let spread: f64 = counts
                    .iter()
                    .zip(residuals)
                    .map(|(count, r)| count * r)
                    .sum();
                spread * (inverse[player][a] - inverse[player][b]).powi(2)
            };
            let error = Z_95 * ELO_PER_UNIT * meetings.iter().map(share).sum::<f64>().sqrt();
            let elo = ELO_PER_UNIT * strengths[player];
            (
                (*name).to_owned(),
                Rating {
                    elo,
                    error: (error > 1e-6).then_some(error),
                },
            )
        };
        names.iter().enumerate().map(rating).collect()
    }

    fn largest_group(&self) -> Vec<&str> {
        let mut took_points = DiGraphMap::<&str, ()>::new();
        for ((a, b), [losses, draws, wins]) in &self.results {
            for (from, to, games) in [(a, b, wins + draws), (b, a, losses + draws)] {
                if games > 0 {
                    took_points.add_edge(from, to, ());
                }
            }
        }
        let groups = kosaraju_scc(&took_points)
            .into_iter()
            .filter(|group| group.len() > 1);
        let mut names = groups.max_by_key(Vec::len).unwrap_or_default();
        names.sort_unstable();
        names
    }
}

fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// Newton's method. Gives the strengths, and the inverse of the information at them.
fn maximize(players: usize, meetings: &[Meeting]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (mut strengths, mut inverse) = (vec![0.0; players], Vec::new());
    for _ in 0..MOST_STEPS {
        // Only differences are determined. A constant in every cell holds the mean at zero.
        let mut information = vec![vec![1.0; players]; players];
        let mut surplus = vec![0.0; players];
        for &(a, b, [losses, draws, wins]) in meetings {
            let (games, expected) = (
                losses + draws + wins,
                expected_score(strengths[a] - strengths[b]),
            );
            let (excess, weight) = (
                wins + draws / 2.0 - games * expected,
                games * expected * (1.0 - expected),
            );
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                surplus[own] += sign * excess;
                information[own][own] += weight;
                information[own][other] -= weight;
            }
        }
        inverse = invert(information);
        let step = |row: &Vec<f64>| {
            row.iter()
                .zip(&surplus)
                .map(|(cell, excess)| cell * excess)
                .sum()
        };
        let steps: Vec<f64> = inverse.iter().map(step).collect();
        let longest = steps
            .iter()
            .fold(0.0, |longest: f64, step| longest.max(step.abs()));
        for (strength, step) in strengths.iter_mut().zip(steps) {
            // A long step may overshoot.
            *strength += step / longest.max(1.0);
        }
        if longest < 1e-9 {
            break;
        }
    }
    (strengths, inverse)
}
