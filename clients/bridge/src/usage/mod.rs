//! The CPU time and the memory that an engine uses in a game.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use banqi_rules::{GameId, Seat};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub cpu_time: Duration,
    /// The most resident memory, in bytes. It is 0 if no process lived long enough to be measured.
    pub peak_memory: u64,
}

/// Adds up the processes that one engine runs in one game, one after another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<Mutex<Reading>>);

#[derive(Debug, Default)]
struct Reading {
    running: Option<u32>,
    cpu_time_of_earlier_runs: Duration,
    total: Usage,
}

impl Meter {
    pub(crate) fn start(&self, process: Option<u32>) {
        let mut reading = lock(&self.0);
        reading.cpu_time_of_earlier_runs = reading.total.cpu_time;
        reading.running = process;
    }

    /// Measures the running process, if there is one, and returns the total so far.
    pub(crate) fn read(&self) -> Usage {
        let mut reading = lock(&self.0);
        if let Some(now) = reading.running.and_then(system::measure) {
            let cpu_time = reading.cpu_time_of_earlier_runs + now.cpu_time;
            reading.total = Usage {
                cpu_time: reading.total.cpu_time.max(cpu_time),
                peak_memory: reading.total.peak_memory.max(now.peak_memory),
            };
        }
        reading.total
    }

    /// Must come before the process is reaped, since its id may then pass to a stranger.
    pub(crate) fn stop(&self) {
        lock(&self.0).running = None;
    }
}

/// The engines of the open games, for the server that writes their records.
#[derive(Debug, Default)]
pub struct Meters(Mutex<HashMap<(GameId, Seat), (Meter, String)>>);

/// An engine is among the [`Meters`] for as long as this lives.
#[derive(Debug)]
pub(crate) struct Listing {
    meters: Arc<Meters>,
    key: (GameId, Seat),
}

impl Meters {
    /// What the engine in that seat has used so far, and the hash of its files.
    pub fn read(&self, game: GameId, seat: Seat) -> Option<(Usage, String)> {
        let (meter, sha256) = lock(&self.0).get(&(game, seat)).cloned()?;
        Some((meter.read(), sha256))
    }

    pub(crate) fn list(
        self: &Arc<Self>,
        key: (GameId, Seat),
        meter: Meter,
        sha256: &str,
    ) -> Listing {
        lock(&self.0).insert(key, (meter, sha256.into()));
        let meters = Arc::clone(self);
        Listing { meters, key }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        lock(&self.meters.0).remove(&self.key);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
