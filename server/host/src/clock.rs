//! A tournament's own time, which its tasks share and which stands still in a pause.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use banqi_tournament::{PauseCause, Timeline};
use jiff::Timestamp;
use tokio::sync::watch;

use crate::lock::lock;

/// How often the time is read when nothing happens. It is far less than the gap that the timeline
/// takes for a freeze.
const TICK: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PauseState {
    /// How many pauses have begun, so that a watcher does not miss a short one.
    pub(crate) pauses: u64,
    pub(crate) is_paused: bool,
}

impl PauseState {
    const fn of(timeline: &Timeline) -> Self {
        Self {
            pauses: timeline.pauses(),
            is_paused: timeline.is_paused(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct TournamentClock {
    timeline: Mutex<Timeline>,
    pause_state: watch::Sender<PauseState>,
}

/// The real time, as tokio tells it, so that a test can pause it.
pub(crate) fn real_now() -> Instant {
    tokio::time::Instant::now().into_std()
}

/// The time of day, only as finely as it is stored.
pub(crate) fn time_of_day() -> Timestamp {
    Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default()
}

impl TournamentClock {
    pub(crate) fn starting_at(time: Instant) -> Self {
        Self {
            timeline: Mutex::new(Timeline::new(time, real_now())),
            pause_state: watch::Sender::default(),
        }
    }

    pub(crate) fn now(&self) -> Instant {
        self.update(Timeline::now)
    }

    pub(crate) fn set_paused(&self, cause: PauseCause, is_paused: bool) {
        self.update(|timeline, real| timeline.set(cause, is_paused, real));
    }

    pub(crate) fn is_paused(&self) -> bool {
        lock(&self.timeline).is_paused()
    }

    pub(crate) fn watch_pauses(&self) -> watch::Receiver<PauseState> {
        self.pause_state.subscribe()
    }

    /// Waits until the tournament's time is `deadline`. Without a deadline it waits for ever.
    pub(crate) async fn sleep_until(&self, deadline: Option<Instant>) {
        let Some(deadline) = deadline else {
            return std::future::pending().await;
        };
        loop {
            let (now, real_deadline) =
                self.update(|timeline, real| (timeline.now(real), timeline.real_time_of(deadline)));
            if now >= deadline {
                return;
            }
            if let Some(real_deadline) = real_deadline {
                tokio::time::sleep_until(real_deadline.into()).await;
            } else {
                let _ = self.watch_pauses().wait_for(|state| !state.is_paused).await;
            }
        }
    }

    /// Reads the time often enough to notice a freeze, and pauses while the database fails.
    pub(crate) async fn run(&self, mut is_database_failing: watch::Receiver<bool>) -> Infallible {
        loop {
            let is_failing = *is_database_failing.borrow_and_update();
            self.set_paused(PauseCause::Database, is_failing);
            tokio::select! {
                Ok(()) = is_database_failing.changed() => {}
                () = tokio::time::sleep(TICK) => {}
            }
        }
    }

    /// Hands the real time to `change`, and tells the watchers if a pause begins or ends by it.
    fn update<T>(&self, change: impl FnOnce(&mut Timeline, Instant) -> T) -> T {
        let mut timeline = lock(&self.timeline);
        let before = PauseState::of(&timeline);
        // The time is read under the lock, so that readings come in order.
        let result = change(&mut timeline, real_now());

        let after = PauseState::of(&timeline);
        if after != before {
            if !before.is_paused && !after.is_paused {
                tracing::warn!(
                    "the server was frozen for over a second; no clock is charged for it"
                );
            }
            self.pause_state.send_replace(after);
        }
        result
    }
}
