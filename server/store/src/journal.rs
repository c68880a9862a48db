//! The one writer. It commits whatever all games have queued, together.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::sleep;

use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::open::Store;
use crate::plies;
use crate::sql::{Either, values};

const LARGEST_BATCH: usize = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(250);
/// A commit that takes longer counts as a failure of the database, though it may yet succeed.
const STUCK: Duration = Duration::from_secs(2);
/// A connection to a server that has vanished never fails by itself.
const GIVE_UP: Duration = Duration::from_mins(1);
/// The journal is folded at this many bytes, and this many more for each open game.
const FOLD_AT: (usize, usize) = (256 << 10, 512);
const APPEND: &str = "INSERT INTO journal (epoch, lines) VALUES ($1, $2)";
const APPEND_FENCED: &str = "INSERT INTO journal (epoch, lines) SELECT epoch, $2 FROM servers WHERE epoch = $1 FOR KEY SHARE";

type Queued = (Entry, oneshot::Sender<()>);

/// A handle to the writer, which stops when the last handle is dropped.
#[derive(Clone, Debug)]
pub struct Journal {
    store: Store,
    /// Bounded by the games, since each waits for its entry before it makes another.
    queue: mpsc::UnboundedSender<Queued>,
    is_failing: watch::Receiver<bool>,
}

impl Journal {
    pub fn start(store: &Store) -> Self {
        let (queue, queued) = mpsc::unbounded_channel();
        let (health, is_failing) = watch::channel(false);
        let writer = Writer {
            store: store.clone(),
            room: 0,
        };
        tokio::spawn(writer.run(queued, health));
        Self {
            store: store.clone(),
            queue,
            is_failing,
        }
    }

    /// Returns once `entry` is on disk. While the database fails, it waits.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let (done, committed) = oneshot::channel();
        // If the writer is gone, `done` is dropped with the entry and the wait below fails.
        let _ = self.queue.send((entry, done));
        committed
            .await
            .map_err(|_| self.store.error(Fault::Stopped))
    }

    /// Whether entries are waiting for the database to come back.
    pub fn is_failing(&self) -> watch::Receiver<bool> {
        self.is_failing.clone()
    }
}

struct Writer {
    store: Store,
    /// The bytes of plies until the next fold.
    room: usize,
}

impl Writer {
    async fn run(
        mut self,
        mut queued: mpsc::UnboundedReceiver<Queued>,
        is_failing: watch::Sender<bool>,
    ) {
        let store = self.store.clone();
        let fail = |fault| {
            if !is_failing.send_replace(true) {
                let error = store.error(fault);
                tracing::error!(
                    "{error}. Play is paused, with the clocks stopped, until it is back"
                );
            }
        };
        let mut batch = Vec::new();
        while queued.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
            loop {
                let stuck = async {
                    sleep(STUCK).await;
                    fail(Fault::Silent);
                    sleep(GIVE_UP).await;
                };
                let fault = tokio::select! {
                    biased;
                    written = self.write(&batch) => match written {
                        Ok(()) => break,
                        Err(fault) => fault,
                    },
                    () = stuck => Fault::Silent,
                };
                if store.has_lost_leases() || queued.is_closed() || store.pool.is_closed() {
                    return;
                }
                fail(fault);
                sleep(RETRY_AFTER).await;
            }
            if is_failing.send_if_modified(std::mem::take) {
                tracing::warn!("the database is back, and play goes on");
            }
            for (_, done) in batch.drain(..) {
                let _ = done.send(());
            }
        }
    }

    async fn write(&mut self, batch: &[Queued]) -> Result<(), Fault> {
        let (store, entries) = (&self.store, batch.iter().map(|(entry, _)| entry));
        let lines: String = entries.clone().map(|entry| &*entry.lines).collect();
        let row = values![store.epoch(), &*lines];
        let folds = lines.len() >= self.room || entries.clone().any(|entry| entry.tidies);
        self.room = self.room.saturating_sub(lines.len());
        // Most commits hold only plies, and those take one statement.
        if !folds && entries.clone().all(Entry::is_only_plies) {
            let sql = if let Either::Sqlite(_) = store.writer {
                APPEND
            } else {
                APPEND_FENCED
            };
            if store.writer.execute(sql, row).await? == 0 {
                return Err(store
                    .tenure
                    .as_ref()
                    .map_or(Fault::Replaced, |tenure| tenure.end()));
            }
            return Ok(());
        }
        let mut transaction = store.begin_hosting().await?;
        for entry in entries {
            entry.write(&mut transaction).await?;
        }
        if !lines.is_empty() {
            transaction.execute(APPEND, row).await?;
        }
        if folds {
            self.room =
                FOLD_AT.0 + FOLD_AT.1 * plies::fold(&mut transaction, store.epoch()).await?;
        }
        transaction.commit().await
    }
}
