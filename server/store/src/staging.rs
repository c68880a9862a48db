//! Stores a tournament's change whole or not at all, in small transactions, however large it is.
//!
//! One long transaction would stop every game on the server. So a large change is cut into parts:
//!
//! 1. Every part but the first is *staged*, which is to store it as text in `staged_parts`.
//! 2. The first part is applied, together with a marker in that table. From here the change counts.
//! 3. Each staged part is applied and deleted. Then the marker is deleted.
//!
//! Whoever hosts the tournament next finds any parts that are left. It applies them if the marker
//! is there, and otherwise deletes them.

use tokio::time::Instant;

use crate::entry::Entry;
use crate::error::{Fault, StoreError};
use crate::journal::Journal;
use crate::pace;
use crate::tables::{leases, staged_parts};

/// A change with more rows than this is stored in parts of this size.
pub(crate) const ROWS_PER_PART: usize = 512;
const MARKER: usize = 0;

/// Writes the changes of one tournament, of which this server must hold the lease.
#[derive(Clone, Copy, Debug)]
pub struct TournamentWriter<'a> {
    journal: &'a Journal,
    tournament: &'a str,
}

impl<'a> TournamentWriter<'a> {
    pub const fn new(journal: &'a Journal, tournament: &'a str) -> Self {
        Self {
            journal,
            tournament,
        }
    }

    /// Returns once all of `entry` is on disk. Other games go on meanwhile, and readers may see a
    /// large change arrive in parts.
    ///
    /// # Errors
    /// Fails as [`Journal::commit`] does. Nothing has then been stored, unless the fault is
    /// [`Fault::Incomplete`] or fatal.
    pub async fn commit(self, entry: Entry) -> Result<(), StoreError> {
        if entry.rows() <= ROWS_PER_PART {
            return self.journal.commit(entry).await;
        }

        // An earlier change may have been refused while it was being staged.
        self.recover().await?;
        let mut steps = Steps::new(self.journal);
        let mut parts = entry.into_parts(ROWS_PER_PART);
        for (number, part) in parts.iter().enumerate().skip(1) {
            steps.commit(self.stage(number, part)).await?;
        }

        let rest = parts.split_off(1);
        parts.push(self.stage(MARKER, &Entry::default()));
        steps.commit(parts.into_iter().collect()).await?;

        let apply_the_rest = async {
            for (number, part) in (1..).zip(rest) {
                steps.commit(self.unstage(number, part)).await?;
            }
            steps.commit(self.unstage(MARKER, Entry::default())).await
        };
        apply_the_rest.await.map_err(StoreError::after_a_part)
    }

    /// Completes or undoes a large change that an earlier host was stopped in. Call it before
    /// reading the tournament.
    pub async fn recover(self) -> Result<(), StoreError> {
        let db = self.journal.database();
        let mut numbers = db
            .run(staged_parts::list(&db.pool, self.tournament))
            .await?;
        let counts = numbers.first() == Some(&MARKER);
        // The marker goes last, in case this server is stopped too.
        numbers.rotate_left(usize::from(counts));

        let mut steps = Steps::new(self.journal);
        for number in numbers {
            let part = if counts {
                db.run(self.read(number)).await?
            } else {
                Entry::default()
            };
            steps.commit(self.unstage(number, part)).await?;
        }
        Ok(())
    }

    /// Lets another server host the tournament. It goes through the journal, so that nothing which
    /// the tournament has queued is written afterwards.
    pub async fn give_up_lease(self) -> Result<(), StoreError> {
        let epoch = self.journal.database().epoch_number();
        let entry = Entry::new(leases::give_up(self.tournament, epoch));
        self.journal.commit(entry).await
    }

    async fn read(self, number: usize) -> Result<Entry, Fault> {
        let pool = &self.journal.database().pool;
        Entry::from_json(&staged_parts::read(pool, self.tournament, number).await?)
    }

    fn stage(self, number: usize, part: &Entry) -> Entry {
        Entry::new(staged_parts::insert(
            self.tournament,
            number,
            part.to_json(),
        ))
    }

    fn unstage(self, number: usize, mut part: Entry) -> Entry {
        part.append(Entry::new(staged_parts::delete(self.tournament, number)));
        part
    }
}

/// Commits one entry after another, and gives way between them while others are writing too.
struct Steps<'a> {
    journal: &'a Journal,
    began: Instant,
    entries_seen: u64,
}

impl<'a> Steps<'a> {
    fn new(journal: &'a Journal) -> Self {
        Self {
            journal,
            began: Instant::now(),
            entries_seen: journal.entries_queued(),
        }
    }

    async fn commit(&mut self, entry: Entry) -> Result<(), StoreError> {
        self.journal.commit(entry).await?;

        let entries = self.journal.entries_queued();
        let are_others_writing = entries > self.entries_seen + 1;
        self.entries_seen = entries;
        if are_others_writing {
            pace::give_way(self.began).await;
        }
        self.began = Instant::now();
        Ok(())
    }
}
