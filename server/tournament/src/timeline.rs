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
    causes: [bool; 2],
    pauses: u64,
}

impl Timeline {
    pub const fn new(real: Instant) -> Self {
        Self {
            last_read: real,
            time: real,
            causes: [false; 2],
            pauses: 0,
        }
    }

    pub fn now(&mut self, real: Instant) -> Instant {
        let gap = real.saturating_duration_since(std::mem::replace(&mut self.last_read, real));
        match gap {
            _ if self.is_paused() => {}
            gap if gap > LONGEST_GAP => self.pauses += 1,
            gap => self.time += gap,
        }
        self.time
    }

    /// When `time` will come if no pause intervenes. `None` during a pause.
    pub fn real_time_of(&self, time: Instant) -> Option<Instant> {
        (!self.is_paused()).then(|| self.last_read + time.saturating_duration_since(self.time))
    }

    pub fn set(&mut self, cause: PauseCause, holds: bool, real: Instant) {
        self.now(real);
        self.pauses += u64::from(holds && !self.is_paused());
        self.causes[cause as usize] = holds;
    }

    pub const fn is_paused(&self) -> bool {
        self.causes[0] || self.causes[1]
    }

    /// How many pauses have begun, freezes included.
    pub const fn pauses(&self) -> u64 {
        self.pauses
    }
}
