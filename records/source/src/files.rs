//! Reads many files on a thread of their own, while the games before are verified and used.

use std::fmt;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SendError, SyncSender};

use banqi_formats::{ReadError, ReadErrorKind};
use banqi_rules::GameId;
use rayon::prelude::*;

use crate::error::{FileError, ListError, OpenError};
use crate::file::ReadOptions;
use crate::found::{Found, Origin};
use crate::paths::{self, InputFile};
use crate::unpack::{Content, unpack};

const GAMES_PER_BATCH: usize = 256;
const BATCHES_AHEAD: usize = 2;

/// What the files hold.
#[derive(Debug)]
pub enum Item {
    /// A game of dark chess. It has been verified, and [`Found::known_fault`] tells if it failed.
    Game(Box<Found>),
    Other(OtherFile),
}

/// A file of another game than dark chess. It is unpacked, but not yet read.
pub struct OtherFile {
    pub file: InputFile,
    /// The start of `bytes`, by which the file was recognized.
    pub head: Vec<u8>,
    pub bytes: Box<dyn BufRead + Send>,
}

impl fmt::Debug for OtherFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OtherFile")
            .field("file", &self.file)
            .finish_non_exhaustive()
    }
}

type Batch = Vec<Result<Item, FileError>>;

/// An iterator over the games in files and folders. It goes on after an error.
#[derive(Debug)]
pub struct Files {
    batches: Receiver<Batch>,
    batch: <Batch as IntoIterator>::IntoIter,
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
        let producer = Producer {
            options,
            sender,
            batch: Vec::new(),
            games_seen: 0,
        };
        std::thread::spawn(move || producer.read_all(files));

        Ok(Self {
            batches,
            batch: Vec::new().into_iter(),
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
            let prepares_fingerprints = self.prepares_fingerprints;
            batch.par_iter_mut().for_each(|item| {
                if let Ok(Item::Game(found)) = item
                    && found.verify().is_ok()
                    && prepares_fingerprints
                {
                    found.fingerprint();
                }
            });
            self.batch = batch.into_iter();
        }
        self.batch.next()
    }
}

/// The thread that reads.
struct Producer {
    options: ReadOptions,
    sender: SyncSender<Batch>,
    batch: Batch,
    /// Damaged games count too, so that mending one does not renumber the others.
    games_seen: u64,
}

/// Sending fails once the [`Files`] is dropped, which ends the thread.
type Sent = Result<(), SendError<Batch>>;

impl Producer {
    fn read_all(mut self, files: Vec<InputFile>) -> Sent {
        for (number, file) in files.into_iter().enumerate() {
            match file.open().map_err(OpenError::Io).and_then(unpack) {
                Ok(content) if self.is_other_game(&content) => self.hand_over(file, content)?,
                Ok(content) => self.read_games(&file, number, content)?,
                Err(cause) => {
                    let file = file.to_string();
                    self.send(Err(FileError::Open { file, cause }))?;
                }
            }
        }
        self.flush()
    }

    fn is_other_game(&self, content: &Content) -> bool {
        self.options
            .is_other_game
            .is_some_and(|is_other_game| is_other_game(&content.head))
    }

    fn hand_over(&mut self, file: InputFile, content: Content) -> Sent {
        let Content { head, bytes } = content;
        let other = OtherFile { file, head, bytes };
        self.batch.push(Ok(Item::Other(other)));
        // It is sent at once, so that few files are open at a time.
        self.flush()
    }

    fn read_games(&mut self, file: &InputFile, file_number: usize, content: Content) -> Sent {
        let file_name: Arc<str> = file.to_string().into();
        let mut reader = self.options.reader(content.bytes);
        if let Some(path) = &file.path {
            reader = reader.path(path);
        }

        while let Some(read) = reader.next() {
            let has_read_a_game = reader.line() > 0;
            if !file.was_named && !has_read_a_game && read.as_ref().is_err_and(shows_no_records) {
                continue;
            }

            self.games_seen += 1;
            self.send(match read {
                Ok(record) => {
                    let id = record.id.unwrap_or(GameId(self.games_seen));
                    let origin = Origin {
                        file_name: Arc::clone(&file_name),
                        file_number,
                        line: reader.line(),
                    };
                    Ok(Item::Game(Box::new(Found::new(id, Some(origin), record))))
                }
                Err(cause) => Err(FileError::Read {
                    file: file.to_string(),
                    cause,
                }),
            })?;
        }
        Ok(())
    }

    fn send(&mut self, item: Result<Item, FileError>) -> Sent {
        self.batch.push(item);
        if self.batch.len() >= GAMES_PER_BATCH {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Sent {
        self.sender.send(std::mem::take(&mut self.batch))
    }
}

/// Whether the error means that the file is something else than records, rather than damaged ones.
const fn shows_no_records(error: &ReadError) -> bool {
    !matches!(error.kind, ReadErrorKind::Damaged(_) | ReadErrorKind::Io(_))
}
