//! Commentary on a game: how it stood after each ply, and what was choice and what was chance.

use banqi_rules::{Action, BySeat, Game, Ply, Pool, Reason, Seat};
use serde::{Deserialize, Serialize};

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::budget::{Budget, Clock};
use crate::evaluation::{PROVEN, Score};
use crate::network::Network;
use crate::task::Task;
use crate::win_rate::{Calibration, Curve, rounded};

/// A smaller loss is within the search's own noise, and counts as none.
const LEAST_ERROR: f64 = 0.01;
pub(crate) const NOTABLE_ERROR: f64 = 0.05;
const WORST_PLIES: usize = 5;
/// Exact scores may take this many times the positions of the search.
const EXACT_SCORE_BUDGET: u64 = 10;

/// One ply. A win rate is a share of the points, so that a draw counts half.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub ply: usize,
    #[serde(rename = "move")]
    pub played: Ply,
    /// The first player's win rate after the ply.
    pub win_rate: f64,
    /// The mover's win rate from this decision, before any flip has shown its piece.
    pub expected: f64,
    /// What the flip added to that.
    pub luck: f64,
    /// What a better action would have added.
    pub error: f64,
    pub better: Option<Action>,
    /// The opponent may now draw at once by the rules, and the mover could have kept it from that.
    pub allows_draw: bool,
    /// It is part of the opening, and so is neither an error nor luck.
    #[serde(rename = "forced", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_forced: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<FlipOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipOutcome {
    pub piece: char,
    /// How many were face down.
    pub count: u8,
    /// The mover's win rate if the flip shows this piece.
    pub win_rate: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub luck: f64,
    pub error: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// How many nodes were searched for each ply.
    pub nodes: u64,
    pub first: Totals,
    pub second: Totals,
    /// The plies with the largest errors, the worst first.
    pub worst: Vec<usize>,
    pub plies: Vec<Comment>,
}

impl Comment {
    /// The size of the search for which the win rates were fitted.
    pub const USUAL_NODES: u64 = 60_000;

    /// Comments on `played` as the next ply of `game`. Returns `None` if it is illegal there.
    pub fn on(game: &Game, played: Ply, nodes: u64) -> Option<Self> {
        game.clone().play(played).ok()?;
        let action = played.action();
        let pool = game.position().pool();
        let mut actions = game.position().legal_actions();
        // Among equals, what was played is the best.
        actions.sort_by_key(|&other| other != action);
        let task = Task {
            game,
            actions: &actions,
            most_depth: MOST_DEPTH,
            budget: Budget::new(Some(nodes), Clock::ENDLESS),
            threads: 1,
        };
        let mut analysis = Analysis::run(&task, Some(&Network::of_nnue()));
        let best = analysis.result().action;

        let budget = nodes.saturating_mul(EXACT_SCORE_BUDGET);
        let by_network = analysis.exact_scores_within([action, best], budget);
        let by_formula = Analysis::run(&task, None).exact_scores_within([action, best], budget);
        let [own_scores, best_scores] =
            [0, 1].map(|index| combined(&by_network[index], &by_formula[index]));
        let curve = Calibration::NETWORK.curve(game);
        let expected = expected_win_rate(action, &own_scores, pool, curve);
        let error = expected_win_rate(best, &best_scores, pool, curve) - expected;
        let is_error = best != action && error >= LEAST_ERROR;

        let mut actual = expected;
        let mut outcomes = Vec::new();
        if let Ply::Flip(_, shown) = played {
            for ((piece, count), score) in pool.counts().zip(own_scores) {
                let rate = curve.win_rate(score);
                if piece == shown {
                    actual = rate;
                }
                outcomes.push(FlipOutcome {
                    piece: piece.letter(),
                    count,
                    win_rate: rounded(rate),
                });
            }
        }

        let for_first_player = match game.seat_to_move() {
            Seat::First => actual,
            Seat::Second => 1.0 - actual,
        };

        Some(Self {
            ply: game.plies().len() + 1,
            played,
            win_rate: rounded(for_first_player),
            expected: rounded(expected),
            luck: rounded(actual - expected),
            error: if is_error { rounded(error) } else { 0.0 },
            better: is_error.then_some(best),
            allows_draw: allows_draw(game, action) && !allows_draw(game, best),
            is_forced: false,
            outcomes,
        })
    }

    pub const fn seat(&self) -> Seat {
        Seat::after(self.ply - 1)
    }

    /// Whether it deserves a question mark.
    pub fn is_mistake(&self) -> bool {
        self.error >= NOTABLE_ERROR
    }
}

/// The means of two searches' scores, unless one has a proof. The network alone counts on
/// advantages that most engines fail to use, so with the formula it predicts real games better.
fn combined(by_network: &[Score], by_formula: &[Score]) -> Vec<Score> {
    let combine = |(&network, &formula): (&Score, &Score)| {
        let mut scores = [network, formula].into_iter();
        let proof = scores.find(|score| score.abs() > PROVEN);
        proof.unwrap_or(network.midpoint(formula))
    };
    by_network.iter().zip(by_formula).map(combine).collect()
}

/// The win rate of an action, from its one score or the scores of a flip's outcomes.
fn expected_win_rate(action: Action, scores: &[Score], pool: &Pool, curve: Curve) -> f64 {
    if let Action::Move(..) = action {
        return curve.win_rate(scores[0]);
    }
    pool.counts()
        .zip(scores)
        .map(|((_, count), &score)| f64::from(count) * curve.win_rate(score) / pool.len() as f64)
        .sum()
}

/// Whether the reply to `action` can end the game by a draw rule.
fn allows_draw(game: &Game, action: Action) -> bool {
    let Some(next) = after_move(game, action) else {
        return false;
    };
    next.position()
        .legal_actions()
        .iter()
        .filter_map(|&reply| after_move(&next, reply)?.outcome())
        .any(|outcome| matches!(outcome.reason, Reason::Repetition | Reason::NoProgress))
}

/// The game after `action`, if that is a legal move and not a flip.
fn after_move(game: &Game, action: Action) -> Option<Game> {
    let Action::Move(from, to) = action else {
        return None;
    };
    let mut next = game.clone();
    next.play(Ply::Move(from, to)).ok()?;
    Some(next)
}

impl Annotation {
    /// Sums up the comments on every ply of a game, which must be in order. Of the plies of the
    /// opening, only the win rates are kept.
    pub fn new(mut plies: Vec<Comment>, opening_plies: usize, nodes: u64) -> Self {
        for forced in plies.iter_mut().take(opening_plies) {
            *forced = Comment {
                luck: 0.0,
                error: 0.0,
                better: None,
                allows_draw: false,
                is_forced: true,
                outcomes: Vec::new(),
                ..*forced
            };
        }

        let BySeat { first, second } = BySeat::from_fn(|seat| {
            let own = || plies.iter().filter(|ply| ply.seat() == seat);
            Totals {
                luck: rounded(own().map(|ply| ply.luck).sum()),
                error: rounded(own().map(|ply| ply.error).sum()),
            }
        });
        let mut worst: Vec<_> = plies.iter().filter(|ply| ply.is_mistake()).collect();
        worst.sort_by(|a, b| b.error.total_cmp(&a.error));

        Self {
            nodes,
            first,
            second,
            worst: worst.iter().take(WORST_PLIES).map(|ply| ply.ply).collect(),
            plies,
        }
    }

    pub const fn totals(&self) -> BySeat<Totals> {
        BySeat::new(self.first, self.second)
    }
}
