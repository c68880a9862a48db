//! Unpacks and parses files, and hands on what they hold in batches.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use banqi_formats::{Encoding, ReadError, ReadErrorKind, Record};
use banqi_rules::GameId;

use crate::allowance::Allowance;
use crate::error::{FileError, OpenError};
use crate::found::{Found, Origin};
use crate::notes::Note;
use crate::options::ReadOptions;
use crate::other_file::OtherFile;
use crate::paths::{InputFile, Listed, STDIN};
use crate::skip::Skip;
use crate::spellings::Spellings;
use crate::unpack::{Content, Unpacker, Visitor};

const ITEMS_PER_BATCH: usize = 256;
/// A batch of large games is sent before it is full.
const BYTES_PER_BATCH: usize = 4 << 20;

/// What the files hold.
#[derive(Debug)]
pub enum Item {
    /// A game of dark chess. It has been verified, and [`Found::known_fault`] tells if it failed.
    Game(Box<Found>),
    Other(Box<OtherFile>),
}

#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) items: Vec<Result<Item, FileError>>,
    pub(crate) notes: Vec<Note>,
    bytes: usize,
}

/// Its methods break once `receiver` does.
pub(crate) struct Producer<F> {
    options: ReadOptions,
    receiver: F,
    /// The folder that the files' paths start from, unless that is the current one.
    folder: &'static Path,
    batch: Batch,
    spellings: Spellings,
    files_seen: usize,
    items_sent: usize,
    /// Damaged games count too, so that mending one does not renumber the others.
    games_seen: u64,
}

impl<F: FnMut(Batch) -> ControlFlow<()>> Producer<F> {
    pub(crate) fn new(options: ReadOptions, receiver: F) -> Self {
        Self {
            options,
            receiver,
            folder: Path::new(""),
            batch: Batch::default(),
            spellings: Spellings::default(),
            files_seen: 0,
            items_sent: 0,
            games_seen: 0,
        }
    }

    pub(crate) fn read_all(mut self, listed: Vec<Listed>) -> ControlFlow<()> {
        let allowance = &Allowance::new(u64::MAX);
        for Listed { file, skip } in listed {
            if let Some(skip) = skip {
                self.note(Note::skipped(&file, skip))?;
                continue;
            }

            let sent_before = self.items_sent;
            let mut unpacker = Unpacker {
                encoding: self.options.encoding,
                visitor: &mut self,
                allowance,
            };
            unpacker.open(&file)?;
            if file.was_named && self.items_sent == sent_before {
                self.note(Note::warning(&file, "there is no game in this file"))?;
            }
        }
        self.flush()
    }

    /// Reads a file that is not on the disk. `allowance` bounds what it unpacks to.
    pub(crate) fn read_bytes(
        mut self,
        file: &InputFile,
        mut bytes: &[u8],
        allowance: &Allowance,
    ) -> ControlFlow<()> {
        // A platform file would otherwise be of a tournament named as the current folder.
        self.folder = Path::new(STDIN);
        let mut unpacker = Unpacker {
            encoding: self.options.encoding,
            visitor: &mut self,
            allowance,
        };
        unpacker.read(file, &mut bytes)?;
        self.flush()
    }

    fn read_games(&mut self, file: &InputFile, content: Content) -> ControlFlow<()> {
        let file_name: Arc<str> = file.to_string().into();
        let is_binary = content.head.contains(&0);
        let mut reader = self.options.reader(content.bytes);
        if !file.is_stdin() {
            reader = reader.path(self.folder.join(&file.path));
        }

        let mut has_told_encoding = false;
        while let Some(read) = reader.next() {
            let may_be_other = !file.was_named && reader.line() == 0;
            if may_be_other
                && let Err(error) = &read
                && shows_no_records(error, is_binary)
            {
                return self.note(skipped(file, error));
            }
            if let Some(encoding) = reader.encoding_taken().filter(|_| !has_told_encoding) {
                has_told_encoding = true;
                self.note(Note::decoded(file, encoding))?;
            }

            self.games_seen += 1;
            match read {
                Ok(record) => {
                    let origin = Origin {
                        file_name: Arc::clone(&file_name),
                        file_number: self.files_seen,
                        line: reader.line(),
                    };
                    self.send_game(origin, record, reader.warnings())?;
                }
                Err(cause) => {
                    let file = file.to_string();
                    self.send(Err(FileError::Read { file, cause }))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn send_game(
        &mut self,
        origin: Origin,
        record: Record,
        warnings: &[String],
    ) -> ControlFlow<()> {
        let of_names = self.spellings.check(&record);
        for warning in warnings.iter().cloned().chain(of_names) {
            self.note(Note::warning(&origin, warning))?;
        }

        let id = record.id.unwrap_or(GameId(self.games_seen));
        let found = Found::new(id, Some(origin), record);
        self.batch.bytes += found.size();
        self.send(Ok(Item::Game(Box::new(found))))
    }

    fn send(&mut self, item: Result<Item, FileError>) -> ControlFlow<()> {
        self.items_sent += 1;
        self.batch.items.push(item);
        self.flush_if_full()
    }

    fn note(&mut self, note: Note) -> ControlFlow<()> {
        self.batch.notes.push(note);
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> ControlFlow<()> {
        let count = self.batch.items.len() + self.batch.notes.len();
        if count < ITEMS_PER_BATCH && self.batch.bytes < BYTES_PER_BATCH {
            return ControlFlow::Continue(());
        }
        self.flush()
    }

    fn flush(&mut self) -> ControlFlow<()> {
        (self.receiver)(std::mem::take(&mut self.batch))
    }
}

impl<F: FnMut(Batch) -> ControlFlow<()>> Visitor for Producer<F> {
    fn plain_file(&mut self, file: &InputFile, content: Content) -> ControlFlow<()> {
        self.files_seen += 1;
        let Some((other, inlet)) = OtherFile::recognize(file, content.head, &self.options) else {
            return self.read_games(file, content);
        };

        self.send(Ok(Item::Other(Box::new(other))))?;
        self.flush()?;
        inlet.fill(content.bytes);
        ControlFlow::Continue(())
    }

    fn unread(&mut self, file: &InputFile, cause: OpenError) -> ControlFlow<()> {
        match cause {
            OpenError::Skipped(skip) if !file.was_named => self.note(Note::skipped(file, skip)),
            cause => {
                let file = file.to_string();
                self.send(Err(FileError::Open { file, cause }))
            }
        }
    }

    fn names_decoded(&mut self, archive: &InputFile, encoding: Encoding) {
        let names = format!("the names in {archive}");
        self.batch.notes.push(Note::decoded(names, encoding));
    }
}

/// Whether the error means that the file is something else than records, rather than damaged ones.
const fn shows_no_records(error: &ReadError, is_binary: bool) -> bool {
    match error.kind {
        ReadErrorKind::UnknownFormat | ReadErrorKind::NotText | ReadErrorKind::JsonArray => true,
        ReadErrorKind::LineTooLong(_) | ReadErrorKind::GameTooLong(_) => is_binary,
        _ => false,
    }
}

fn skipped(file: &InputFile, error: &ReadError) -> Note {
    match error.kind {
        ReadErrorKind::JsonArray => Note::skipped(file, Skip::JsonArray),
        _ => Note::skipped(file, Skip::NoRecords),
    }
}
