//! Ratings for any number of players: the logistic model's maximum likelihood.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use banqi_rules::{BySeat, GameResult, Reason, Seat};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::elo::Z_95;
use crate::information::Information;

const ELO_PER_UNIT: f64 = 400.0 / LN_10;
const MOST_STEPS: usize = 200;

/// The results between each two players.
#[derive(Clone, Debug, Default)]
pub struct Ratings {
    /// The two names are in order, and the results are those of the name that sorts first.
    results: BTreeMap<(String, String), Results>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Results {
    wins: u32,
    draws: u32,
    losses: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The mean over all rated players is zero.
    pub elo: f64,
    /// Half the width of the 95% interval. `None` if the results show no spread.
    pub error: Option<f64>,
}

/// Why a player who has met some of those who are rated has no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    WonAll,
    LostAll,
}

/// The results of player number `a` against player number `b`.
#[derive(Clone, Copy)]
struct Meeting {
    a: usize,
    b: usize,
    wins: f64,
    draws: f64,
    losses: f64,
}

/// The likeliest strengths, in natural log-odds.
struct Fit {
    strengths: Vec<f64>,
    /// The inverse of the Fisher information at those strengths.
    inverse: Vec<Vec<f64>>,
}

impl Fit {
    fn rating(&self, player: usize, meetings: &[Meeting]) -> Rating {
        // This is the sandwich estimate, since draws make results vary less than the model assumes.
        let mut variance = 0.0;
        for &Meeting {
            a,
            b,
            wins,
            draws,
            losses,
        } in meetings
        {
            let expected = expected_score(self.strengths[a] - self.strengths[b]);
            let residual = |score: f64| (score - expected).powi(2);
            let spread = losses * residual(0.0) + draws * residual(0.5) + wins * residual(1.0);
            variance += spread * (self.inverse[player][a] - self.inverse[player][b]).powi(2);
        }

        let error = Z_95 * ELO_PER_UNIT * variance.sqrt();
        Rating {
            elo: ELO_PER_UNIT * self.strengths[player],
            error: (error > 1e-6).then_some(error),
        }
    }
}

impl Ratings {
    /// Counts a game. A forfeit, a game that both lost and a game without a result say nothing
    /// about strength, and are left out.
    pub fn add(&mut self, players: BySeat<&str>, result: GameResult, reason: Option<Reason>) {
        let BySeat { first, second } = players;
        let has_score = !matches!(result, GameResult::BothLose | GameResult::Unfinished);
        if !has_score || reason == Some(Reason::Forfeit) || first == second {
            return;
        }

        let seat = if first < second {
            Seat::First
        } else {
            Seat::Second
        };
        let names = (players[seat].to_owned(), players[!seat].to_owned());
        let results = self.results.entry(names).or_default();
        match result.winner() {
            Some(winner) if winner == seat => results.wins += 1,
            Some(_) => results.losses += 1,
            None => results.draws += 1,
        }
    }

    /// Rates the largest group in which each player has taken points from each other, directly or
    /// through others. For anyone else, such as one who won every game, no finite rating fits.
    pub fn fit(&self) -> BTreeMap<String, Rating> {
        let names = self.largest_group();
        let place = |name: &String| names.binary_search(&name.as_str()).ok();
        let meeting = |((a, b), results): (&(String, String), &Results)| {
            Some(Meeting {
                a: place(a)?,
                b: place(b)?,
                wins: results.wins.into(),
                draws: results.draws.into(),
                losses: results.losses.into(),
            })
        };
        let meetings: Vec<_> = self.results.iter().filter_map(meeting).collect();

        let fit = maximize(names.len(), &meetings);
        names
            .iter()
            .enumerate()
            .map(|(player, &name)| (name.to_owned(), fit.rating(player, &meetings)))
            .collect()
    }

    /// The players whom [`Ratings::fit`] leaves out although they have met someone that it rates.
    /// The others that it leaves out have no game with anyone who is rated.
    pub fn sweeps(&self) -> BTreeMap<String, Sweep> {
        let rated = self.largest_group();
        let is_rated = |name: &String| rated.binary_search(&name.as_str()).is_ok();

        let mut sweeps = BTreeMap::new();
        for ((a, b), results) in &self.results {
            let (outsider, wins) = match (is_rated(a), is_rated(b)) {
                (false, true) => (a, results.wins),
                (true, false) => (b, results.losses),
                _ => continue,
            };
            // One who had both taken and given points would be in the group.
            let sweep = if wins > 0 {
                Sweep::WonAll
            } else {
                Sweep::LostAll
            };
            sweeps.insert(outsider.clone(), sweep);
        }
        sweeps
    }

    fn largest_group(&self) -> Vec<&str> {
        let mut took_points = DiGraphMap::<&str, ()>::new();
        for ((a, b), results) in &self.results {
            if results.wins + results.draws > 0 {
                took_points.add_edge(a, b, ());
            }
            if results.losses + results.draws > 0 {
                took_points.add_edge(b, a, ());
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

/// Maximizes the likelihood by Newton's method.
fn maximize(players: usize, meetings: &[Meeting]) -> Fit {
    let mut strengths = vec![0.0; players];
    let mut information = Information::new(players);
    for _ in 0..MOST_STEPS {
        information = Information::new(players);
        let mut surplus = vec![0.0; players];
        for meeting in meetings {
            let &Meeting { a, b, .. } = meeting;
            let games = meeting.losses + meeting.draws + meeting.wins;
            let expected = expected_score(strengths[a] - strengths[b]);
            let excess = meeting.wins + meeting.draws / 2.0 - games * expected;
            surplus[a] += excess;
            surplus[b] -= excess;
            information.add(a, b, games * expected * (1.0 - expected));
        }

        let steps = information.solve(&surplus);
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
    Fit {
        strengths,
        inverse: information.inverse(),
    }
}
