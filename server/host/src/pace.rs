//! A tournament's time, shared by its tasks.

use std::convert::Infallible;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use banqi_tournament::{PauseCause, Timeline};
use tokio::sync::watch;

/// Far less than the gap that the timeline takes for a freeze.
const TICK: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pulse {
    /// How many pauses have begun, so that a short one is not missed.
    pub(crate) pauses: u64,
    pub(crate) is_paused: bool,
}

#[derive(Debug)]
pub(crate) struct Pace {
    timeline: Mutex<Timeline>,
    pulse: watch::Sender<Pulse>,
}

impl Pace {
    pub(crate) fn new() -> Self {
        Self {
            timeline: Timeline::new(crate::real_now()).into(),
            pulse: watch::Sender::default(),
        }
    }

    pub(crate) fn now(&self) -> Instant {
        self.update(Timeline::now)
    }

    pub(crate) fn set(&self, cause: PauseCause, holds: bool) {
        self.update(|timeline, real| timeline.set(cause, holds, real));
    }

    pub(crate) fn is_paused(&self) -> bool {
        crate::lock(&self.timeline).is_paused()
    }

    pub(crate) fn subscribe(&self) -> watch::Receiver<Pulse> {
        self.pulse.subscribe()
    }

    /// Waits until the tournament's time is `deadline`.
    pub(crate) async fn reach(&self, deadline: Option<Instant>) {
        let Some(deadline) = deadline else {
            return std::future::pending().await;
        };
        let look =
            |timeline: &mut Timeline, real| (timeline.now(real), timeline.real_time_of(deadline));
        loop {
            match self.update(look) {
                (now, _) if now >= deadline => return,
                (_, Some(real)) => tokio::time::sleep_until(real.into()).await,
                (_, None) => drop(self.subscribe().wait_for(|pulse| !pulse.is_paused).await),
            }
        }
    }

    /// Reads the time often enough to notice a freeze, and pauses while the database fails.
    pub(crate) async fn keep(&self, mut is_failing: watch::Receiver<bool>) -> Infallible {
        loop {
            let holds = *is_failing.borrow_and_update();
            self.set(PauseCause::Database, holds);
            tokio::select! {
                Ok(()) = is_failing.changed() => {}
                () = tokio::time::sleep(TICK) => {}
            }
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut Timeline, Instant) -> T) -> T {
        let pulse = |timeline: &Timeline| Pulse {
            pauses: timeline.pauses(),
            is_paused: timeline.is_paused(),
        };
        let mut timeline = crate::lock(&self.timeline);
        let before = pulse(&timeline);
        // The clock is read under the lock, so that readings come in order.
        let result = change(&mut timeline, crate::real_now());
        if pulse(&timeline) != before {
            if !before.is_paused && !timeline.is_paused() {
                tracing::warn!(
                    "the server was frozen for over a second; no clock is charged for it"
                );
            }
            self.pulse.send_replace(pulse(&timeline));
        }
        result
    }
}
