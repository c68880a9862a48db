use std::time::{Duration, Instant};

/// A limit on how often something may happen: a burst, and then one more for each `interval`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    burst: u32,
    interval: Duration,
    /// When the whole burst will be allowed again.
    restored_at: Option<Instant>,
}

impl Allowance {
    pub(crate) const fn new(burst: u32, interval: Duration) -> Self {
        Self {
            burst,
            interval,
            restored_at: None,
        }
    }

    /// Counts one, and gives how long it is early by.
    pub(crate) fn spend(&mut self, now: Instant) -> Duration {
        let restored_at = self.restored_at.map_or(now, |at| at.max(now)) + self.interval;
        self.restored_at = Some(restored_at);
        (restored_at - now).saturating_sub(self.burst * self.interval)
    }

    /// Counts one, unless it would be early.
    pub(crate) fn allows(&mut self, now: Instant) -> bool {
        let mut after = *self;
        let is_allowed = after.spend(now).is_zero();
        if is_allowed {
            *self = after;
        }
        is_allowed
    }

    pub(crate) fn is_restored(&self, now: Instant) -> bool {
        self.restored_at.is_none_or(|at| at <= now)
    }
}
