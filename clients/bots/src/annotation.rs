//! Commentary on a game: how it stood after each ply, and what was choice and what was chance.

use banqi_rules::{Action, BySeat, Game, Ply, Reason, Seat};
use serde::{Deserialize, Serialize};

use crate::alphabeta::{Analysis, MOST_DEPTH};
use crate::budget::{Budget, Clock};
use crate::win_rate::{rounded, win_rate};

/// A smaller loss is within the search's own noise, and counts as none.
const LEAST_ERROR: f64 = 0.01;
const NOTABLE_ERROR: f64 = 0.05;
const WORST_PLIES: usize = 5;
/// Exact scores may take this many times the positions of the search.
const APPRAISAL: u64 = 10;

/// One ply. A win rate is a share of the points, so that a draw counts half.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub ply: usize,
    #[serde(rename = "move")]
    pub played: Ply,
    /// The first player's, after it.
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<FlipOutcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipOutcome {
    pub piece: char,
    /// How many were face down.
    pub count: u8,
    /// The mover's.
    pub win_rate: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub luck: f64,
    pub error: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// Searched for each ply.
    pub nodes: u64,
    pub first: Totals,
    pub second: Totals,
    /// The plies with the largest errors, the worst first.
    pub worst: Vec<usize>,
    pub plies: Vec<Comment>,
}

impl Comment {
    /// The search for which the win rates were fitted.
    pub const USUAL_NODES: u64 = 60_000;

    /// Of `played` as the next ply of `game`; `None` if it is illegal there.
    pub fn on(game: &Game, played: Ply, nodes: u64) -> Option<Self> {
        game.clone().play(played).ok()?;
        let (action, pool, mut actions) = (
            played.action(),
            game.position().pool(),
            game.position().legal_actions(),
        );
        // Among equals, what was played is the best.
        actions.sort_by_key(|&other| other != action);
        let mut analysis = Analysis::run(
            game,
            &actions,
            MOST_DEPTH,
            Budget::new(Some(nodes), Clock::ENDLESS),
        );
        let best = analysis.best().0;
        let [own, other] = analysis.appraise([action, best], nodes.saturating_mul(APPRAISAL));
        let [(expected, rates), (possible, _)] =
            [(action, own), (best, other)].map(|(action, scores)| {
                let rates: Vec<_> = scores.into_iter().map(win_rate).collect();
                let weighed = pool
                    .counts()
                    .zip(&rates)
                    .map(|((_, count), rate)| f64::from(count) * rate / pool.len() as f64);
                (
                    if let Action::Flip(_) = action {
                        weighed.sum()
                    } else {
                        rates[0]
                    },
                    rates,
                )
            });
        let (mut actual, mut outcomes) = (expected, Vec::new());
        if let Ply::Flip(_, shown) = played {
            for ((piece, count), rate) in pool.counts().zip(rates) {
                actual = if piece == shown { rate } else { actual };
                outcomes.push(FlipOutcome {
                    piece: piece.letter(),
                    count,
                    win_rate: rounded(rate),
                });
            }
        }
        let error =
            Some(possible - expected).filter(|&error| best != action && error >= LEAST_ERROR);
        Some(Self {
            ply: game.plies().len() + 1,
            played,
            win_rate: rounded(if game.seat_to_move() == Seat::First {
                actual
            } else {
                1.0 - actual
            }),
            expected: rounded(expected),
            luck: rounded(actual - expected),
            error: rounded(error.unwrap_or(0.0)),
            better: error.map(|_| best),
            allows_draw: allows_draw(game, action) && !allows_draw(game, best),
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

/// Whether the reply to `action` can end the game by a draw rule.
fn allows_draw(game: &Game, action: Action) -> bool {
    let after = |game: &Game, action| {
        let (Action::Move(from, to), mut next) = (action, game.clone()) else {
            return None;
        };
        next.play(Ply::Move(from, to)).ok().map(|()| next)
    };
    let is_drawn = |end: Game| {
        end.outcome()
            .is_some_and(|end| matches!(end.reason, Reason::Repetition | Reason::NoProgress))
    };
    after(game, action).is_some_and(|next| {
        next.position()
            .legal_actions()
            .iter()
            .any(|&reply| after(&next, reply).is_some_and(is_drawn))
    })
}

impl Annotation {
    /// From the comment on every ply, in order.
    pub fn new(plies: Vec<Comment>, nodes: u64) -> Self {
        let BySeat { first, second } = BySeat::from_fn(|seat| {
            let sum = |part: fn(&Comment) -> f64| {
                rounded(
                    plies
                        .iter()
                        .filter(|ply| ply.seat() == seat)
                        .map(part)
                        .sum(),
                )
            };
            Totals {
                luck: sum(|ply| ply.luck),
                error: sum(|ply| ply.error),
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
