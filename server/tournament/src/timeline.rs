//! A tournament's own time, which stands still in a pause.

use std::time::{Duration, Instant};

/// A longer gap between two readings means that the server itself was frozen.
const LONGEST_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PauseCause {
    Organizer,
    Database,
}

/// Turns real time into the time that clocks and `no_show` go by. It must be read several times a
/// second, and never with an earlier time than before.
#[derive(Debug)]
pub struct Timeline {
    last_read: Instant,
    time: Instant,
    is_paused_by_organizer: bool,
    is_paused_by_database: bool,
    pauses: u64,
}

impl Timeline {
    /// A timeline whose own time is `time` when the real time is `real`.
    pub const fn new(time: Instant, real: Instant) -> Self {
        Self {
            last_read: real,
            time,
            is_paused_by_organizer: false,
            is_paused_by_database: false,
            pauses: 0,
        }
    }

    pub fn now(&mut self, real: Instant) -> Instant {
        let gap = real.saturating_duration_since(self.last_read);
        self.last_read = real;
        match gap {
            _ if self.is_paused() => {}
            gap if gap > LONGEST_GAP => self.pauses += 1,
            gap => self.time += gap,
        }
        self.time
    }

    /// When `time` will come if no pause intervenes. It is `None` during a pause.
    pub fn real_time_of(&self, time: Instant) -> Option<Instant> {
        (!self.is_paused()).then(|| self.last_read + time.saturating_duration_since(self.time))
    }

    /// Begins or ends a pause for that cause. Time runs again once no cause holds.
    pub fn set(&mut self, cause: PauseCause, holds: bool, real: Instant) {
        self.now(real);
        self.pauses += u64::from(holds && !self.is_paused());
        match cause {
            PauseCause::Organizer => self.is_paused_by_organizer = holds,
            PauseCause::Database => self.is_paused_by_database = holds,
        }
    }

    pub const fn is_paused(&self) -> bool {
        self.is_paused_by_organizer || self.is_paused_by_database
    }

    /// How many pauses have begun, freezes included.
    pub const fn pauses(&self) -> u64 {
        self.pauses
    }
}
