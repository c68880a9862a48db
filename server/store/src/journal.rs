//! The writer of all changes to hosted games and tournaments. It commits together whatever they have
//! queued.
//!
//! Plies go to the table `journal`. To fold the journal is to move them on to the table `plies`.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

use crate::db::Database;
use crate::entry::{self, Entry};
use crate::error::{Fault, FaultKind, StoreError};
use crate::health::Reporter;
use crate::store::{RETRY_DELAY, Store};
use crate::tables::leases::GIVE_UP_AFTER;
use crate::tables::plies;

/// No more entries are added to a commit once it has this many entries and rows together.
const LARGEST_BATCH: usize = 4096;
/// A commit that takes longer counts as a failure of the database, though it may yet succeed.
const SLOW_COMMIT: Duration = Duration::from_secs(2);
/// The journal is folded once it has this many bytes, plus the next constant for each open game.
const FOLD_AT_BYTES: usize = 256 << 10;
const FOLD_AT_BYTES_PER_GAME: usize = 512;

/// A handle to the writer, which stops when the last handle is dropped.
#[derive(Clone, Debug)]
pub struct Journal {
    db: Database,
    /// The number of games bounds this queue, since each waits for its entry before it makes another.
    queue: mpsc::UnboundedSender<Queued>,
    entries_queued: Arc<AtomicU64>,
    is_failing: watch::Receiver<bool>,
}

#[derive(Debug)]
struct Queued {
    entry: Entry,
    /// The fault is boxed, since every open game waits for one of these.
    answer: oneshot::Sender<Result<(), Box<Fault>>>,
}

impl Journal {
    /// Starts the writer's task.
    pub fn start(store: &Store) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        let writer = Writer {
            db: store.db.clone(),
            queue: receiver,
            failures: Failures {
                reporter: store
                    .reporter("Play is paused, with the clocks stopped, until it is back"),
                is_failing: watch::Sender::new(false),
            },
            bytes_until_fold: 0,
        };
        let journal = Self {
            db: store.db.clone(),
            queue: sender,
            entries_queued: Arc::default(),
            is_failing: writer.failures.is_failing.subscribe(),
        };

        tokio::spawn(writer.run());
        journal
    }

    /// Returns once `entry` is on disk. It waits out any fault that can pass.
    ///
    /// # Errors
    /// Fails if the database will never take this entry, or if this server cannot host any more.
    pub async fn commit(&self, entry: Entry) -> Result<(), StoreError> {
        let (answer, answered) = oneshot::channel();
        self.entries_queued.fetch_add(1, Ordering::Relaxed);
        // If the writer is gone, `answer` is dropped with the entry and the wait below fails.
        let _ = self.queue.send(Queued { entry, answer });

        let fault = match answered.await {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(fault)) => *fault,
            Err(_) => self.db.cause_of_end().unwrap_or(Fault::Closed),
        };
        Err(self.db.error(fault))
    }

    /// Watches whether entries are waiting for the database to come back.
    pub fn is_failing(&self) -> watch::Receiver<bool> {
        self.is_failing.clone()
    }

    /// The fault that entries are waiting out, if they are.
    pub fn failure(&self) -> Option<Fault> {
        let is_failing = *self.is_failing.borrow();
        self.db.health.failure().filter(|_| is_failing)
    }

    pub(crate) const fn database(&self) -> &Database {
        &self.db
    }

    pub(crate) fn entries_queued(&self) -> u64 {
        self.entries_queued.load(Ordering::Relaxed)
    }
}

/// What one commit writes.
struct Batch<'a> {
    entries: Vec<&'a Entry>,
    /// The plies of all the entries.
    lines: String,
    folds: bool,
}

/// Why a batch was not committed.
struct Refusal {
    fault: Fault,
    /// Whether an earlier attempt may have been committed without an answer.
    is_in_doubt: bool,
}

/// This server cannot host any more, or has closed its database.
struct Stop;

struct Writer {
    db: Database,
    queue: mpsc::UnboundedReceiver<Queued>,
    failures: Failures,
    bytes_until_fold: usize,
}

impl Writer {
    async fn run(mut self) {
        while let Some(queued) = self.next_batch().await {
            if self.commit_and_answer(queued).await.is_err() {
                return;
            }
        }
    }

    async fn next_batch(&mut self) -> Option<Vec<Queued>> {
        let mut batch = Vec::with_capacity(self.queue.len().min(LARGEST_BATCH) + 1);
        let mut size = 0;
        let mut next = Some(self.queue.recv().await?);
        while let Some(queued) = next.take() {
            // Nobody waits for the entries of a tournament that has been stopped. It may be
            // another server's by now.
            if !queued.answer.is_closed() {
                size += 1 + queued.entry.rows();
                batch.push(queued);
            }
            if size < LARGEST_BATCH {
                next = self.queue.try_recv().ok();
            }
        }
        Some(batch)
    }

    /// If the database refuses the entries, their halves are tried in turn. So only an entry that
    /// is at fault fails.
    async fn commit_and_answer(&mut self, queued: Vec<Queued>) -> Result<(), Stop> {
        let mut is_in_doubt = false;
        let mut groups = vec![queued];
        while let Some(mut group) = groups.pop() {
            let answer = match self.commit(&group).await? {
                Ok(()) => Ok(()),
                Err(refusal) if group.len() > 1 => {
                    is_in_doubt |= refusal.is_in_doubt;
                    let second_half = group.split_off(group.len() / 2);
                    groups.extend([second_half, group]);
                    continue;
                }
                Err(refusal) if is_in_doubt || refusal.is_in_doubt => {
                    Err(Box::new(Fault::Incomplete(Box::new(refusal.fault))))
                }
                Err(refusal) => Err(Box::new(refusal.fault)),
            };

            // Play goes on before the games hear, so that no turn is opened in a pause.
            self.failures.note_success();
            for queued in group {
                let _ = queued.answer.send(answer.clone());
            }
        }
        Ok(())
    }

    /// Tries until the entries are committed or refused.
    async fn commit(&mut self, queued: &[Queued]) -> Result<Result<(), Refusal>, Stop> {
        let entries: Vec<_> = queued.iter().map(|item| &item.entry).collect();
        let lines: String = entries.iter().map(|entry| &*entry.lines).collect();
        let folds =
            lines.len() >= self.bytes_until_fold || entries.iter().any(|entry| entry.forces_fold);
        let batch = Batch {
            entries,
            lines,
            folds,
        };

        let mut is_in_doubt = false;
        let mut cut_off_since = None;
        loop {
            if self.db.cause_of_end().is_some() || self.queue.is_closed() {
                return Err(Stop);
            }
            let fault = match self.attempt(&batch).await {
                Ok(()) => return Ok(Ok(())),
                Err(fault) => fault,
            };

            let error = self.db.error(fault);
            match error.kind() {
                FaultKind::Transient => self.failures.note(&error),
                FaultKind::Fatal => return Err(Stop),
                FaultKind::Permanent => {
                    let fault = error.fault;
                    return Ok(Err(Refusal { fault, is_in_doubt }));
                }
            }

            // The heartbeat has another connection. If it alone got through, this server would keep
            // its leases for ever, and no standby could take over.
            if error.fault.is_of_the_connection() && self.db.pool.is_postgres() {
                is_in_doubt = true;
                if cut_off_since.get_or_insert_with(Instant::now).elapsed() >= GIVE_UP_AFTER {
                    self.db.end_epoch(&error.fault);
                }
            } else {
                cut_off_since = None;
            }
            sleep(RETRY_DELAY).await;
        }
    }

    async fn attempt(&mut self, batch: &Batch<'_>) -> Result<(), Fault> {
        let mut write = pin!(write(&self.db, batch));
        let games_folded = if let Ok(written) = timeout(SLOW_COMMIT, &mut write).await {
            written?
        } else {
            if !self.failures.reporter.is_failing() {
                self.failures.note(&self.db.error(Fault::Silent));
            }
            write.await?
        };
        // Nothing is announced that has gone into a file without a name.
        self.db.check_file()?;

        self.bytes_until_fold = match games_folded {
            Some(games) => FOLD_AT_BYTES + FOLD_AT_BYTES_PER_GAME * games,
            None => self.bytes_until_fold.saturating_sub(batch.lines.len()),
        };
        Ok(())
    }
}

/// Commits the batch. If it folds the journal, it returns the number of games that were folded.
async fn write(db: &Database, batch: &Batch<'_>) -> Result<Option<usize>, Fault> {
    // Most commits hold only plies, and those take one statement.
    if !batch.folds && batch.entries.iter().all(|entry| entry.rows() == 0) {
        plies::append_and_commit(db, &batch.lines).await?;
        return Ok(None);
    }

    let epoch = db.epoch_number();
    let mut transaction = db.begin_fenced().await?;
    entry::write_rows(&mut transaction, &batch.entries).await?;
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

/// Tells the log, `/healthz` and the tournaments' clocks whether entries are waiting.
struct Failures {
    reporter: Reporter,
    is_failing: watch::Sender<bool>,
}

impl Failures {
    fn note(&mut self, error: &StoreError) {
        self.reporter.failed(error);
        self.is_failing.send_replace(true);
    }

    fn note_success(&mut self) {
        if self.reporter.succeeded() {
            self.is_failing.send_replace(false);
            tracing::warn!("the database is back, and play goes on");
        }
    }
}
