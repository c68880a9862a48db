//! The one writer. It commits whatever all games have queued, together.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::sleep;

use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::open::Store;

const LARGEST_BATCH: usize = 4096;
const RETRY_AFTER: Duration = Duration::from_millis(250);
/// A commit that takes longer counts as a failure of the database, though it may yet succeed.
const STUCK: Duration = Duration::from_secs(2);
/// A connection to a server that has vanished never fails by itself.
const GIVE_UP: Duration = Duration::from_mins(1);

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
        tokio::spawn(write_batches(store.clone(), queued, health));
        Self { store: store.clone(), queue, is_failing }
    }

    /// Returns once `entry` is on disk. While the database fails, it waits.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let (done, committed) = oneshot::channel();
        // If the writer is gone, `done` is dropped with the entry and the wait below fails.
        let _ = self.queue.send((entry, done));
        committed.await.map_err(|_| self.store.error(Fault::Stopped))
    }

    /// Whether entries are waiting for the database to come back.
    pub fn is_failing(&self) -> watch::Receiver<bool> {
        self.is_failing.clone()
    }
}

async fn write_batches(
    store: Store,
    mut queued: mpsc::UnboundedReceiver<Queued>,
    is_failing: watch::Sender<bool>,
) {
    let fail = |fault| {
        if !is_failing.send_replace(true) {
            let error = store.error(fault);
            tracing::error!("{error}. Play is paused, with the clocks stopped, until it is back");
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
                written = write_batch(&store, &batch) => match written {
                    Ok(()) => break,
                    Err(fault) => fault,
                },
                () = stuck => Fault::Silent,
            };
            if let Fault::Replaced = fault {
                return tracing::error!("{}", store.error(fault));
            }
            if queued.is_closed() || store.pool.is_closed() {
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

async fn write_batch(store: &Store, batch: &[Queued]) -> Result<(), Fault> {
    let mut transaction = store.begin_hosting().await?;
    for (entry, _) in batch {
        entry.write(&mut transaction).await?;
    }
    transaction.commit().await
}
