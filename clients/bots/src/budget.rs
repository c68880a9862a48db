//! How long a search may go on.

use std::time::{Duration, Instant};

/// This much is kept for the delays of a long game. Once it is all that is left, a turn takes
/// almost no thought.
const RESERVE: Duration = Duration::from_millis(400);
/// This much of the limit for a move is kept for its delays.
const MOVE_RESERVE: Duration = Duration::from_millis(50);
const TURNS_AHEAD: u32 = 45;
/// A search that keeps its own pace may take this many shares for one hard turn.
const MOST_SHARES: u32 = 4;
/// One core searches about this many nodes in a millisecond.
const NODES_A_MILLISECOND: u128 = 4000;

/// A player's time, as its turn begins.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub left: Duration,
    pub increment: Duration,
    /// The limit for this move, which holds even if more is `left`.
    pub move_time: Option<Duration>,
}

impl Clock {
    pub const ENDLESS: Self = Self {
        left: Duration::from_hours(10_000),
        increment: Duration::ZERO,
        move_time: None,
    };

    /// A clock whose share is `times` smaller, so that time is saved for later turns.
    pub(crate) fn hurried(self, times: u32) -> Self {
        Self {
            left: self.left.min(RESERVE) + self.left.saturating_sub(RESERVE) / times,
            increment: self.increment / times,
            ..self
        }
    }

    /// The time to spend on this turn.
    pub(crate) fn share(self) -> Duration {
        self.shares(1)
    }

    /// The time of so many turns, as far as this one may take it.
    pub(crate) fn shares(self, count: u32) -> Duration {
        let spare = self.left.min(Self::ENDLESS.left).saturating_sub(RESERVE);
        let of_clock = (spare / TURNS_AHEAD)
            .saturating_add(self.increment)
            .saturating_mul(count)
            .min(spare / 3);
        // Half of a short limit is left for the delays, and a tenth of a long one.
        let within = |limit: Duration| (limit.saturating_sub(MOVE_RESERVE) / 10 * 9).max(limit / 2);
        self.move_time
            .map_or(of_clock, |limit| of_clock.min(within(limit)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    nodes: u64,
    began: Instant,
    limit: Duration,
    /// The share by which a search paces itself, if it does.
    share: Option<Duration>,
    /// Reading the time costs as much as a node, so it is next done at this count.
    next_clock_check: u64,
    /// How many nodes it will likely allow.
    pub(crate) expected_nodes: usize,
}

impl Budget {
    pub(crate) fn new(nodes: Option<u64>, clock: Clock) -> Self {
        let in_time = (clock.share().as_millis() + 1) * NODES_A_MILLISECOND;
        let nodes = nodes.unwrap_or(u64::MAX);
        Self {
            nodes,
            began: Instant::now(),
            limit: clock.share(),
            share: None,
            next_clock_check: 0,
            expected_nodes: in_time.min(nodes.into()).min(1 << 30) as usize,
        }
    }

    /// A budget that lets a search save time on easy turns, and spend it on hard ones.
    pub(crate) fn paced(nodes: Option<u64>, clock: Clock) -> Self {
        // Time that is saved within the limit for a move is lost, so that limit sets no pace.
        let for_the_game = Clock {
            move_time: None,
            ..clock
        };
        Self {
            limit: clock.shares(MOST_SHARES),
            share: Some(for_the_game.share()),
            ..Self::new(nodes, clock)
        }
    }

    /// Whether a paced search has had this many shares.
    pub(crate) fn has_had(&self, shares: f32) -> bool {
        self.share
            .is_some_and(|share| self.began.elapsed() >= share.mul_f32(shares))
    }

    /// Whether a search that has visited `nodes` must stop. Once this is true, it stays true.
    pub(crate) fn is_spent(&mut self, nodes: u64) -> bool {
        if nodes >= self.next_clock_check {
            self.next_clock_check = nodes + 256;
            if self.began.elapsed() >= self.limit {
                self.nodes = 0;
            }
        }
        nodes >= self.nodes
    }
}
