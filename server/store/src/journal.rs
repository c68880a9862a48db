//! The writer of all changes to hosted games and tournaments. It commits together whatever they have
//! queued.

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::mpsc::error::SendError;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

use crate::answer::{self, Asker, Listener, Unanswered};
use crate::batching::{Batches, Queued};
use crate::db::Database;
use crate::entry::{self, Entry};
use crate::error::{Fault, FaultKind, StoreError};
use crate::folding::{self, Request};
use crate::health::Reporter;
use crate::store::{RETRY_DELAY, Store};
use crate::tables::leases::GIVE_UP_AFTER;
use crate::tables::plies::{self, JournalRow};

/// A commit that takes longer counts as a failure of the database, though it may yet succeed.
const SLOW_COMMIT: Duration = Duration::from_secs(2);

/// A handle to the writer, which stops when the last handle is dropped.
#[derive(Clone, Debug)]
pub struct Journal {
    db: Database,
    /// The number of games bounds this queue, since each waits for its entry before it makes another.
    queue: mpsc::UnboundedSender<Queued>,
    folder: mpsc::UnboundedSender<Request>,
    entries_queued: Arc<AtomicU64>,
    is_failing: watch::Receiver<bool>,
}

/// A way to the writer that does not keep it from stopping.
#[derive(Debug)]
pub(crate) struct WeakQueue(mpsc::WeakUnboundedSender<Queued>);

impl WeakQueue {
    pub(crate) async fn commit(&self, entry: Entry) -> Result<(), Fault> {
        let answered = enqueue(&self.0.upgrade().ok_or(Fault::Closed)?, entry);
        let answer = answered.await.map_err(|_| Fault::Closed)?;
        answer.map_err(|fault| *fault)
    }
}

/// If the writer is gone, the answer never comes, and waiting for it fails.
fn enqueue(
    queue: &mpsc::UnboundedSender<Queued>,
    entry: Entry,
) -> oneshot::Receiver<Result<(), Box<Fault>>> {
    let (answer, answered) = oneshot::channel();
    let asker = Asker::Task(answer);
    let _ = queue.send(Queued { entry, asker });
    answered
}

impl Journal {
    /// Starts the tasks of the writer and of folding.
    pub fn start(store: &Store) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        let (folder, requests) = mpsc::unbounded_channel();
        // The first fold is due at once, since an earlier server may have left a long journal.
        let _ = folder.send(Request::Grown(0));
        let weak_queue = WeakQueue(sender.downgrade());
        tokio::spawn(folding::run(store.db.clone(), weak_queue, requests));

        let writer = Writer {
            db: store.db.clone(),
            batches: Batches::new(receiver),
            failures: Failures {
                reporter: store
                    .reporter("Play is paused, with the clocks stopped, until it is back"),
                is_failing: watch::Sender::new(false),
            },
            folder: folder.clone(),
            commits: 0,
        };
        let journal = Self {
            db: store.db.clone(),
            queue: sender,
            folder,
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
        self.entries_queued.fetch_add(1, Ordering::Relaxed);
        let forces_fold = entry.forces_fold;
        let fault = match enqueue(&self.queue, entry).await {
            Ok(Ok(())) => {
                if forces_fold {
                    self.fold().await;
                }
                return Ok(());
            }
            Ok(Err(fault)) => *fault,
            Err(_) => cause_of_stop(&self.db),
        };
        Err(self.db.error(fault))
    }

    /// Works like [`Journal::commit`] for a ply, but tells `listener` in place of waiting.
    ///
    /// # Errors
    /// Fails if the writer has stopped. The listener then hears nothing.
    pub fn submit(&self, entry: Entry, listener: Weak<dyn Listener>) -> Result<(), StoreError> {
        self.entries_queued.fetch_add(1, Ordering::Relaxed);
        let asker = Asker::Listener(Unanswered::new(listener));
        let Err(SendError(refused)) = self.queue.send(Queued { entry, asker }) else {
            return Ok(());
        };

        // The caller may hold the listener's lock.
        if let Asker::Listener(mut listener) = refused.asker {
            listener.take();
        }
        Err(self.db.error(cause_of_stop(&self.db)))
    }

    /// Returns once all that has been committed is folded, or that has been given up.
    pub(crate) async fn fold(&self) {
        let (answer, answered) = oneshot::channel();
        let _ = self.folder.send(Request::Fold(answer));
        let _ = answered.await;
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
    plies: JournalRow,
}

/// Why a batch was not committed.
struct Refusal {
    fault: Fault,
    /// Whether an earlier attempt may have been committed without an answer.
    is_in_doubt: bool,
}

/// This server cannot host any more, or has closed its database.
struct Stop;

fn cause_of_stop(db: &Database) -> Fault {
    db.cause_of_end().unwrap_or(Fault::Closed)
}

struct Writer {
    db: Database,
    batches: Batches,
    failures: Failures,
    folder: mpsc::UnboundedSender<Request>,
    commits: i64,
}

impl Writer {
    async fn run(mut self) {
        while let Some(batch) = self.batches.next().await {
            self.commit_and_answer(batch).await;
        }
    }

    /// If the database refuses the entries, their halves are tried in turn. So only an entry that
    /// is at fault fails.
    async fn commit_and_answer(&mut self, queued: Vec<Queued>) {
        let mut is_in_doubt = false;
        let mut groups = vec![queued];
        while let Some(mut group) = groups.pop() {
            let Ok(committed) = self.commit(&group).await else {
                self.batches.close();
                tell(group, Err(cause_of_stop(&self.db)));
                continue;
            };
            let answer = match committed {
                Ok(()) => Ok(()),
                Err(refusal) if group.len() > 1 => {
                    is_in_doubt |= refusal.is_in_doubt;
                    let second_half = group.split_off(group.len() / 2);
                    groups.extend([second_half, group]);
                    continue;
                }
                Err(refusal) if is_in_doubt || refusal.is_in_doubt => {
                    Err(Fault::Incomplete(Box::new(refusal.fault)))
                }
                Err(refusal) => Err(refusal.fault),
            };

            // Play goes on before the games hear, so that no turn is opened in a pause.
            self.failures.note_success();
            tell(group, answer);
        }
    }

    /// Tries until the entries are committed or refused.
    async fn commit(&mut self, queued: &[Queued]) -> Result<Result<(), Refusal>, Stop> {
        let entries: Vec<_> = queued.iter().map(|item| &item.entry).collect();
        self.commits += 1;
        let plies = JournalRow {
            epoch: self.db.epoch_number(),
            batch: self.commits,
            lines: entries.iter().map(|entry| &*entry.lines).collect(),
        };
        let batch = Batch { entries, plies };

        let mut is_in_doubt = false;
        let mut cut_off_since = None;
        loop {
            if self.db.cause_of_end().is_some() || self.batches.is_closed() {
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
        if let Ok(written) = timeout(SLOW_COMMIT, &mut write).await {
            written?
        } else {
            if !self.failures.reporter.is_failing() {
                self.failures.note(&self.db.error(Fault::Silent));
            }
            write.await?
        }
        // Nothing is announced that has gone into a file without a name.
        self.db.check_file()?;

        if !batch.plies.lines.is_empty() {
            let _ = self.folder.send(Request::Grown(batch.plies.lines.len()));
        }
        Ok(())
    }
}

fn tell(group: Vec<Queued>, answer: Result<(), Fault>) {
    let askers = group.into_iter().map(|queued| queued.asker).collect();
    answer::tell(askers, answer);
}

async fn write(db: &Database, batch: &Batch<'_>) -> Result<(), Fault> {
    // Most commits hold only plies, and those take one statement.
    if batch.entries.iter().all(|entry| entry.rows() == 0) {
        return plies::append_and_commit(db, &batch.plies).await;
    }

    // SQLite needs no fence, and each call to it costs two switches between threads.
    if let [entry] = batch.entries[..]
        && let Some(statement) = entry.only_statement()
        && !db.writer.is_postgres()
    {
        return statement.commit(&db.writer).await;
    }

    let mut transaction = db.begin_fenced().await?;
    entry::write_rows(&mut transaction, &batch.entries).await?;
    if !batch.plies.lines.is_empty() {
        plies::append(&mut transaction, &batch.plies).await?;
    }
    transaction.commit().await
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
