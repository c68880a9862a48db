//! Reads many files on a thread of their own, while the games before are verified and used.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use rayon::prelude::*;

use crate::error::{FileError, ListError};
use crate::notes::Notes;
use crate::options::ReadOptions;
use crate::paths;
use crate::producer::{Batch, Item, Producer};

/// One game may take over 100 MiB, so the reading thread stays only a little ahead.
const BATCHES_AHEAD: usize = 1;

/// An iterator over the games in files, folders and archives. It goes on after an error.
#[derive(Debug)]
pub struct Files {
    batches: Receiver<Batch>,
    batch: std::vec::IntoIter<Result<Item, FileError>>,
    /// What the user should be told of the files so far.
    pub notes: Notes,
    prepares_fingerprints: bool,
}

impl Files {
    /// Starts to read. The path `-` stands for stdin.
    ///
    /// # Errors
    /// Fails if a path does not exist, or if a folder cannot be listed.
    pub fn open(paths: &[PathBuf], options: ReadOptions) -> Result<Self, ListError> {
        let files = paths::list(paths)?;
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let send = move |batch| match sender.send(batch) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let producer = Producer::new(options, send);
        std::thread::spawn(move || producer.read_all(files));

        Ok(Self {
            batches,
            batch: Vec::new().into_iter(),
            notes: Notes::default(),
            prepares_fingerprints: false,
        })
    }

    /// Computes each game's fingerprint on all cores, for a caller that will look for copies.
    pub const fn prepare_fingerprints(&mut self) {
        self.prepares_fingerprints = true;
    }
}

impl Iterator for Files {
    type Item = Result<Item, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.batch.len() == 0 {
            let mut batch = self.batches.recv().ok()?;
            for note in batch.notes {
                self.notes.add(note);
            }

            let prepares_fingerprints = self.prepares_fingerprints;
            batch.items.par_iter_mut().for_each(|item| {
                if let Ok(Item::Game(found)) = item
                    && found.verify().is_ok()
                    && prepares_fingerprints
                {
                    found.fingerprint();
                }
            });
            self.batch = batch.items.into_iter();
        }
        self.batch.next()
    }
}
