//! Which of the queued entries share a commit.
//!
//! A commit costs as much CPU time as dozens of plies do, and several times that if it changes rows
//! with indexes. So a busy server lets entries wait a moment for others. No clock runs meanwhile.

use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::answer::Asker;
use crate::entry::Entry;

/// No more entries are added to a commit once it has this many entries and rows together.
const LARGEST_BATCH: usize = 4096;
/// With fewer entries under way than this, none of them waits.
const FEWEST_TO_WAIT_FOR: usize = 8;
const LONGEST_WAIT_FOR_MORE: Duration = Duration::from_millis(2);
/// A busy server stores games' starts and ends this often, for as long as it has plies to commit in between.
const BETWEEN_ROWS: Duration = Duration::from_millis(25);

#[derive(Debug)]
pub(crate) struct Queued {
    pub(crate) entry: Entry,
    pub(crate) asker: Asker,
}

impl Queued {
    const fn has_rows(&self) -> bool {
        self.entry.rows() > 0
    }

    const fn size(&self) -> usize {
        1 + self.entry.rows()
    }
}

#[derive(Debug)]
pub(crate) struct Batches {
    queue: mpsc::UnboundedReceiver<Queued>,
    /// The entries with rows that plies have overtaken, in order. A ply never depends on one of
    /// them, since a game waits for each of its entries.
    held: Vec<Queued>,
    rows_due: Instant,
    last_size: usize,
}

impl Batches {
    pub(crate) fn new(queue: mpsc::UnboundedReceiver<Queued>) -> Self {
        Self {
            queue,
            held: Vec::new(),
            rows_due: Instant::now(),
            last_size: 0,
        }
    }

    /// The entries for the next commit. Returns `None` once the queue is closed and empty.
    pub(crate) async fn next(&mut self) -> Option<Vec<Queued>> {
        let under_way = self.last_size + self.queue.len();
        let is_busy = under_way >= FEWEST_TO_WAIT_FOR;

        // A few of them are between games, and would be waited for in vain. Each may have a row.
        let wanted = (self.held.len() + under_way - under_way / 8).min(LARGEST_BATCH / 2);
        let mut batch = Vec::with_capacity(wanted);
        batch.append(&mut self.held);
        if batch.is_empty() {
            batch.push(self.queue.recv().await?);
        }
        if is_busy {
            let deadline = Instant::now() + LONGEST_WAIT_FOR_MORE;
            let _ = timeout_at(deadline, self.gather(&mut batch, wanted)).await;
        }
        self.top_up(&mut batch);

        // Nobody waits for the entries of a tournament that has been stopped. It may be another
        // server's by now.
        batch.retain(|queued| !queued.asker.is_gone());
        self.hold_rows_back(&mut batch);
        self.last_size = batch.len();
        Some(batch)
    }

    pub(crate) fn close(&mut self) {
        self.queue.close();
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.queue.is_closed()
    }

    async fn gather(&mut self, batch: &mut Vec<Queued>, wanted: usize) {
        while batch.len() < wanted && self.queue.recv_many(batch, wanted - batch.len()).await > 0 {}
    }

    fn top_up(&mut self, batch: &mut Vec<Queued>) {
        let mut size: usize = batch.iter().map(Queued::size).sum();
        while size < LARGEST_BATCH
            && let Ok(queued) = self.queue.try_recv()
        {
            size += queued.size();
            batch.push(queued);
        }
    }

    fn hold_rows_back(&mut self, batch: &mut Vec<Queued>) {
        let plies = batch.iter().filter(|queued| !queued.has_rows()).count();
        let now = Instant::now();
        // Rows keep their order, so one entry that may not wait takes the others along.
        let may_wait = |queued: &Queued| queued.entry.may_wait || !queued.has_rows();
        if plies >= FEWEST_TO_WAIT_FOR && now < self.rows_due && batch.iter().all(may_wait) {
            self.held
                .extend(batch.extract_if(.., |queued| queued.has_rows()));
        } else if plies < batch.len() {
            self.rows_due = now + BETWEEN_ROWS;
        }
    }
}

#[cfg(test)]
mod tests {
    use banqi_formats::Record;
    use banqi_rules::GameId;
    use tokio::sync::oneshot;

    use super::*;
    use crate::error::Fault;

    struct Games {
        queue: mpsc::UnboundedSender<Queued>,
        waiting: Vec<oneshot::Receiver<Result<(), Box<Fault>>>>,
        batches: Batches,
    }

    impl Games {
        fn new() -> Self {
            let (queue, receiver) = mpsc::unbounded_channel();
            Self {
                queue,
                waiting: Vec::new(),
                batches: Batches::new(receiver),
            }
        }

        fn send(&mut self, entry: Entry) {
            let (answer, answered) = oneshot::channel();
            let asker = Asker::Task(answer);
            self.queue.send(Queued { entry, asker }).unwrap();
            self.waiting.push(answered);
        }

        /// Queues so many plies and entries with rows, and counts both in the next commit.
        async fn commit(&mut self, plies: usize, with_rows: usize) -> (usize, usize) {
            let rows = (0..with_rows).map(|_| Entry::begun(GameId(1), &Record::default()));
            for entry in rows.chain((0..plies).map(|_| Entry::default())) {
                self.send(entry);
            }

            let batch = self.batches.next().await.unwrap();
            let with_rows = batch.iter().filter(|queued| queued.has_rows()).count();
            (batch.len() - with_rows, with_rows)
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_games_never_wait() {
        let mut games = Games::new();
        let began = Instant::now();
        for _ in 0..3 {
            assert_eq!(games.commit(2, 1).await, (2, 1));
        }
        assert_eq!(began.elapsed(), Duration::ZERO);
    }

    #[tokio::test(start_paused = true)]
    async fn rows_wait_behind_many_plies_until_they_are_due_or_the_plies_stop() {
        let mut games = Games::new();
        assert_eq!(games.commit(20, 1).await, (20, 1));
        assert_eq!(games.commit(20, 1).await, (20, 0));
        assert_eq!(games.commit(20, 1).await, (20, 0));

        tokio::time::advance(BETWEEN_ROWS).await;
        assert_eq!(games.commit(20, 0).await, (20, 2));
        assert_eq!(games.commit(20, 1).await, (20, 0));
        assert_eq!(games.commit(0, 0).await, (0, 1));
    }

    #[tokio::test(start_paused = true)]
    async fn any_other_change_is_stored_at_once_and_takes_the_waiting_rows_along() {
        let mut games = Games::new();
        assert_eq!(games.commit(20, 1).await, (20, 1));
        assert_eq!(games.commit(20, 1).await, (20, 0));
        games.send(Entry::cancelled(GameId(2)));
        assert_eq!(games.commit(20, 0).await, (20, 2));
    }
}
