//! The writer of all changes to hosted games and tournaments. It commits together whatever they have
//! queued.
//!
//! Plies go to the table `journal`. To fold the journal is to move them on to the table `plies`.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::sleep;

use crate::db::Database;
use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::store::Store;
use crate::tables::plies;

const LARGEST_BATCH: usize = 4096;
const RETRY: ConstantBuilder = ConstantBuilder::new()
    .with_delay(Duration::from_millis(250))
    .without_max_times();
/// A commit that takes longer counts as a failure of the database, though it may yet succeed.
const SLOW_COMMIT: Duration = Duration::from_secs(2);
/// A slow commit is abandoned after this much more time, because a connection to a server that has
/// vanished never fails by itself.
const ABANDON_AFTER: Duration = Duration::from_mins(1);
/// The journal is folded once it has this many bytes, plus the next constant for each open game.
const FOLD_AT_BYTES: usize = 256 << 10;
const FOLD_AT_BYTES_PER_GAME: usize = 512;

/// A handle to the writer, which stops when the last handle is dropped.
#[derive(Clone, Debug)]
pub struct Journal {
    db: Database,
    /// The number of games bounds this queue, since each waits for its entry before it makes another.
    queue: mpsc::UnboundedSender<Queued>,
    is_failing: watch::Receiver<bool>,
}

#[derive(Debug)]
struct Queued {
    entry: Entry,
    committed: oneshot::Sender<()>,
}

impl Journal {
    /// Starts the writer's task.
    pub fn start(store: &Store) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        let writer = Writer {
            db: store.db.clone(),
            queue: receiver,
            is_failing: watch::Sender::new(false),
            bytes_until_fold: 0,
        };
        let journal = Self {
            db: store.db.clone(),
            queue: sender,
            is_failing: writer.is_failing.subscribe(),
        };

        tokio::spawn(writer.run());
        journal
    }

    /// Returns once `entry` is on disk. While the database fails, it waits.
    ///
    /// # Errors
    /// Fails if the writer has stopped, because the store was closed or this server was replaced.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let (committed, on_disk) = oneshot::channel();
        // If the writer is gone, `committed` is dropped with the entry and the wait below fails.
        let _ = self.queue.send(Queued { entry, committed });
        on_disk.await.map_err(|_| self.db.error(Fault::Stopped))
    }

    /// Watches whether entries are waiting for the database to come back.
    pub fn is_failing(&self) -> watch::Receiver<bool> {
        self.is_failing.clone()
    }
}

/// What one commit writes.
struct Batch<'a> {
    queued: &'a [Queued],
    /// The plies of all the entries.
    lines: String,
    folds: bool,
}

struct Writer {
    db: Database,
    queue: mpsc::UnboundedReceiver<Queued>,
    is_failing: watch::Sender<bool>,
    bytes_until_fold: usize,
}

impl Writer {
    async fn run(mut self) {
        let mut queued = Vec::new();
        while self.queue.recv_many(&mut queued, LARGEST_BATCH).await > 0 {
            if self.commit(&queued).await.is_err() {
                return;
            }

            self.note_success();
            for Queued { committed, .. } in queued.drain(..) {
                let _ = committed.send(());
            }
        }
    }

    /// Tries until the entries are committed. It fails only if the writer must stop.
    async fn commit(&mut self, queued: &[Queued]) -> Result<(), Fault> {
        let lines: String = queued.iter().map(|item| &*item.entry.lines).collect();
        let folds = lines.len() >= self.bytes_until_fold
            || queued.iter().any(|item| item.entry.forces_fold);
        let batch = Batch {
            queued,
            lines,
            folds,
        };

        let attempt = || self.write_in_time(&batch);
        let games_folded = attempt
            .retry(RETRY)
            .when(|_| !self.must_stop())
            .notify(|fault, _| self.note_failure(fault))
            .await?;

        self.bytes_until_fold = match games_folded {
            Some(games) => FOLD_AT_BYTES + FOLD_AT_BYTES_PER_GAME * games,
            None => self.bytes_until_fold.saturating_sub(batch.lines.len()),
        };
        Ok(())
    }

    async fn write_in_time(&self, batch: &Batch<'_>) -> Result<Option<usize>, Fault> {
        let watchdog = async {
            sleep(SLOW_COMMIT).await;
            self.note_failure(&Fault::Silent);
            sleep(ABANDON_AFTER).await;
        };
        tokio::select! {
            biased;
            written = self.write(batch) => written,
            () = watchdog => Err(Fault::Silent),
        }
    }

    /// Commits the batch. If it folds the journal, it returns the number of games that were folded.
    async fn write(&self, batch: &Batch<'_>) -> Result<Option<usize>, Fault> {
        // Most commits hold only plies, and those take one statement.
        if !batch.folds && batch.queued.iter().all(|item| item.entry.has_only_plies()) {
            plies::append_and_commit(&self.db, &batch.lines).await?;
            return Ok(None);
        }

        let epoch = self.db.epoch_number();
        let mut transaction = self.db.begin_fenced().await?;
        for item in batch.queued {
            item.entry.run_statements(&mut transaction).await?;
        }
        if !batch.lines.is_empty() {
            plies::append(&mut transaction, epoch, &batch.lines).await?;
        }
        let games_folded = if batch.folds {
            Some(plies::fold(&mut transaction, epoch).await?)
        } else {
            None
        };

        transaction.commit().await?;
        Ok(games_folded)
    }

    fn must_stop(&self) -> bool {
        self.db.has_epoch_ended() || self.queue.is_closed() || self.db.pool.is_closed()
    }

    fn note_failure(&self, fault: &Fault) {
        let was_failing = self.is_failing.send_replace(true);
        if !was_failing {
            let location = &self.db.location;
            tracing::error!(
                "{location}: {fault}. Play is paused, with the clocks stopped, until it is back"
            );
        }
    }

    fn note_success(&self) {
        // Watchers are woken only by a change, since this runs after every commit.
        let was_failing = self.is_failing.send_if_modified(std::mem::take);
        if was_failing {
            tracing::warn!("the database is back, and play goes on");
        }
    }
}
