//! The pace and the order of one player's logins.

use std::sync::{Arc, Mutex, Weak};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::outbox::Outbox;
use crate::lock::lock;

/// A queue with room for one login, which is always that of the newest connection.
///
/// An older login would be replaced as soon as it got in, so it is given up. However often a player
/// has tried before, its next login thus waits for one turn at most, and no stale one takes over
/// from it.
#[derive(Debug)]
pub(crate) struct LoginQueue {
    turns: DefaultDirectRateLimiter,
    newest: Mutex<Option<Attempt>>,
}

#[derive(Debug)]
struct Attempt {
    accepted_at: Instant,
    outbox: Weak<Outbox>,
    /// Cancelling this gives the login up.
    replaced: CancellationToken,
}

impl Attempt {
    /// A busy server reads its connections in any order, so the last `hello` that it reads need not
    /// be the last that was sent.
    fn outranks(&self, other: &Self) -> bool {
        let is_open = |outbox: Arc<Outbox>| !outbox.is_closed();
        self.accepted_at > other.accepted_at && self.outbox.upgrade().is_some_and(is_open)
    }
}

impl LoginQueue {
    pub(crate) fn new(quota: Quota) -> Self {
        Self {
            turns: RateLimiter::direct(quota),
            newest: Mutex::default(),
        }
    }

    /// Runs the `login` of a connection when its turn has come. If a newer connection logs in before
    /// that is done, this returns `None`, and the token that `login` was given is cancelled.
    pub(crate) async fn run<F: Future>(
        &self,
        accepted_at: Instant,
        outbox: Weak<Outbox>,
        login: impl FnOnce(CancellationToken) -> F,
    ) -> Option<F::Output> {
        let replaced = CancellationToken::new();
        self.enqueue(Attempt {
            accepted_at,
            outbox,
            replaced: replaced.clone(),
        });

        let in_turn = async {
            self.turns.until_ready().await;
            login(replaced.clone()).await
        };
        let done = replaced.run_until_cancelled(in_turn).await;
        done.filter(|_| !replaced.is_cancelled())
    }

    /// Cancels either this attempt or the one before it.
    fn enqueue(&self, attempt: Attempt) {
        let mut newest = lock(&self.newest);
        if newest.as_ref().is_some_and(|own| own.outranks(&attempt)) {
            attempt.replaced.cancel();
        } else if let Some(older) = newest.replace(attempt) {
            older.replaced.cancel();
        }
    }
}
