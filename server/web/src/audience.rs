//! Whether anybody is watching, so that a server which is about to end can let them see the end.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::lock::lock;

/// Even a page in a hidden tab asks again within this time.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

/// When a spectator was last there. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Audience(Arc<Mutex<Option<Instant>>>);

impl Audience {
    pub(crate) fn note_spectator(&self) {
        *lock(&self.0) = Some(Instant::now());
    }

    /// Waits until each open page has had the time to catch up. It returns at once if none is open.
    pub async fn linger(&self) {
        let last_seen = *lock(&self.0);
        if last_seen.is_some_and(|at| at.elapsed() < LONGEST_SILENCE) {
            tokio::time::sleep(LONGEST_SILENCE).await;
        }
    }
}
