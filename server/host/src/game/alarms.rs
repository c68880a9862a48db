//! What wakes a game besides its players: pauses, and its deadlines.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::watch;

use crate::clock::PauseState;
use crate::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alarm {
    /// A pause has begun or ended.
    Pause,
    /// A time has come that was once the game's deadline.
    Deadline,
}

/// The alarms stay set from ply to ply, since setting them anew would cost more than judging a move.
#[derive(Debug)]
pub(super) struct Alarms {
    context: Arc<Context>,
    pauses: watch::Receiver<PauseState>,
    set: FuturesUnordered<Pin<Box<dyn Future<Output = Alarm> + Send + Sync>>>,
    /// An alarm will ring at this time or sooner.
    earliest: Option<Instant>,
}

impl Alarms {
    /// Returns them with the state of pauses from which they watch.
    pub(super) fn new(context: Arc<Context>) -> (Self, PauseState) {
        let mut alarms = Self {
            pauses: context.clock.watch_pauses(),
            set: FuturesUnordered::new(),
            earliest: None,
            context,
        };
        let pauses = alarms.watch_pauses();
        (alarms, pauses)
    }

    /// Returns the state of pauses, and sets an alarm for its next change.
    pub(super) fn watch_pauses(&mut self) -> PauseState {
        let state = *self.pauses.borrow_and_update();
        let mut pauses = self.pauses.clone();
        self.set.push(Box::pin(async move {
            let _ = pauses.changed().await;
            Alarm::Pause
        }));
        state
    }

    /// Returns whether `deadline` has passed. If not, an alarm will ring by then.
    ///
    /// A move nearly always puts the deadline off, so the alarm of an earlier ply mostly serves.
    pub(super) fn is_due(&mut self, deadline: Instant) -> bool {
        if self.earliest.is_some_and(|earliest| earliest <= deadline) {
            return false;
        }
        if self.context.clock.now() >= deadline {
            return true;
        }

        self.earliest = Some(deadline);
        let context = Arc::clone(&self.context);
        self.set.push(Box::pin(async move {
            context.clock.sleep_until(Some(deadline)).await;
            Alarm::Deadline
        }));
        false
    }

    /// Waits for an alarm. It is safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Alarm> {
        let alarm = self.set.next().await?;
        if alarm == Alarm::Deadline {
            self.earliest = None;
        }
        Some(alarm)
    }
}
