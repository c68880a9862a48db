//! Keeps a long piece of writing from taking the database away from the games.

use std::time::Duration;

use tokio::time::{Instant, sleep};

/// While games are being played, they get this many times as long as the other work does.
const SHARE_OF_THE_GAMES: u32 = 3;
/// A step that took longer has mostly waited, so it has not held anybody up.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// Leaves the database to the games, after a step of other work that `began` at that time.
pub(crate) async fn give_way(began: Instant) {
    sleep(began.elapsed().min(LONGEST_STEP) * SHARE_OF_THE_GAMES).await;
}
