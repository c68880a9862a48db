//! An open game as its players' connections, the journal and spectators reach it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard};

use banqi_formats::RecordedPly;
use banqi_store::{Fault, Listener};
use tokio::sync::Notify;

use super::hosted::{Duty, HostedGame};
use super::live::{LiveGame, Watchable};
use crate::lock::lock;
use crate::net::session::{Delivery, GameMessage, Inbox};

/// Only its task keeps it alive, so it goes with its tournament, whoever else knows of it.
#[derive(Debug)]
pub(super) struct SharedGame {
    game: Mutex<HostedGame>,
    call_for_task: Notify,
}

impl SharedGame {
    pub(super) fn new(game: HostedGame) -> Self {
        Self {
            game: Mutex::new(game),
            call_for_task: Notify::new(),
        }
    }

    /// This is for the game's own task, which sees for itself whether it is needed.
    pub(super) fn lock(&self) -> MutexGuard<'_, HostedGame> {
        lock(&self.game)
    }

    pub(super) async fn task_is_needed(&self) {
        self.call_for_task.notified().await;
    }

    /// Changes the game from another task. It returns `None` if that panics.
    fn change<T>(&self, change: impl FnOnce(&mut HostedGame) -> T) -> Option<T> {
        let mut game = self.lock();
        let changed = catch_unwind(AssertUnwindSafe(|| change(&mut game)));
        let result = changed.map_err(|panic| game.call_task(Duty::Panic(panic)));
        if game.needs_task() {
            self.call_for_task.notify_one();
        }
        result.ok()
    }
}

impl Inbox for SharedGame {
    fn offer(&self, delivery: Delivery) -> Option<Delivery> {
        self.change(|game| game.offer(delivery))?
    }

    fn send(&self, message: GameMessage) -> bool {
        self.change(|game| game.send(message)) == Some(true)
    }
}

impl Listener for SharedGame {
    fn hear(&self, answer: Result<(), Fault>) {
        self.change(|game| game.hear_of_commit(answer));
    }
}

impl Watchable for SharedGame {
    fn look(&self, look: &mut dyn FnMut(&LiveGame, &[RecordedPly])) {
        let game = self.lock();
        // The ply that ends a game is in its record before it is announced.
        look(&game.live, &game.record.plies[..game.live.plies]);
    }
}
