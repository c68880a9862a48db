//! Reading files on a thread of their own, while the games before are checked and used.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SendError, SyncSender};

use anyhow::{Result, bail};
use banqi_analysis::other_games::OtherFormat;
use banqi_formats::{ReadErrorKind, Reader};
use banqi_rules::GameId;
use walkdir::WalkDir;

use super::content::{self, Bytes, Content, is_stdin};
use super::{Found, Reading};

const BATCH: usize = 256;
/// What the platform writes beside its records.
const NO_RECORDS: [&str; 2] = ["command", "info"];

pub(crate) struct Listed {
    pub(crate) path: PathBuf,
    /// A folder may hold other things than records, but a file that was named must not.
    pub(crate) was_named: bool,
}

/// A file of another game than dark chess, still unread.
pub(crate) struct OtherFile {
    pub(crate) file: Listed,
    pub(crate) format: OtherFormat,
    pub(crate) bytes: Bytes,
}

pub(super) enum Piece {
    Game(Box<Found>),
    Other(OtherFile),
    Damage(String),
}

pub(super) fn read(paths: &[PathBuf], reading: Reading) -> Result<Receiver<Vec<Piece>>> {
    let (files, (batches, read)) = (list(paths)?, mpsc::sync_channel(2));
    std::thread::spawn(move || {
        let mut sender = Sender {
            batch: Vec::new(),
            batches,
            games_seen: 0,
        };
        files
            .into_iter()
            .try_for_each(|file| sender.read(file, reading))
            .and_then(|()| sender.flush())
    });
    Ok(read)
}

fn list(paths: &[PathBuf]) -> Result<Vec<Listed>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let is_hidden = |entry: &walkdir::DirEntry| {
                entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
            };
            for entry in WalkDir::new(path)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(|entry| !is_hidden(entry))
            {
                let path = entry?.into_path();
                let is_log = path
                    .extension()
                    .is_some_and(|own| NO_RECORDS.iter().any(|other| own == *other));
                files.extend((path.is_file() && !is_log).then_some(Listed {
                    path,
                    was_named: false,
                }));
            }
        } else if path.exists() || is_stdin(path) {
            files.push(Listed {
                path: path.clone(),
                was_named: true,
            });
        } else if let Ok(id) = path.to_string_lossy().parse::<u64>() {
            bail!("there is no file {id}; for the stored game of that number, write --id {id}");
        } else {
            bail!("{}: there is no such file or folder", path.display());
        }
    }
    Ok(files)
}

pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) {
        "stdin".into()
    } else {
        path.display().to_string()
    }
}

struct Sender {
    batch: Vec<Piece>,
    batches: SyncSender<Vec<Piece>>,
    games_seen: u64,
}

/// It fails once nobody wants more.
type Sent = Result<(), SendError<Vec<Piece>>>;

impl Sender {
    fn read(&mut self, file: Listed, reading: Reading) -> Sent {
        let name = name_of(&file.path);
        let reader = match content::open(&file.path, reading.input_format) {
            Err(cause) => return self.send(Piece::Damage(format!("{name}: {cause}"))),
            Ok((Content::Other(format), bytes)) => {
                // At once, so that few files are open at a time.
                self.batch.push(Piece::Other(OtherFile {
                    file,
                    format,
                    bytes,
                }));
                return self.flush();
            }
            Ok((Content::DarkChess(Some(format)), bytes)) => Reader::with_format(bytes, format),
            Ok((Content::DarkChess(None), bytes)) => Reader::new(bytes),
        };
        let reader = reader.encoding(reading.encoding);
        let mut reader = if is_stdin(&file.path) {
            reader
        } else {
            reader.path(&file.path)
        };
        while let Some(read) = reader.next() {
            let piece = match read {
                Err(error)
                    if !file.was_named
                        && !matches!(
                            error.kind,
                            ReadErrorKind::Damaged(_) | ReadErrorKind::Io(_)
                        )
                        && reader.line() == 0 =>
                {
                    continue;
                }
                Err(error) => Piece::Damage(format!("{name}:{}: {}", error.line, error.kind)),
                Ok(record) => {
                    let id = record.id.unwrap_or(GameId(self.games_seen + 1));
                    Piece::Game(Box::new(Found::new(
                        id,
                        Some(format!("{name}:{}", reader.line())),
                        record,
                    )))
                }
            };
            self.games_seen += 1;
            self.send(piece)?;
        }
        Ok(())
    }

    fn send(&mut self, piece: Piece) -> Sent {
        self.batch.push(piece);
        if self.batch.len() < BATCH {
            Ok(())
        } else {
            self.flush()
        }
    }

    fn flush(&mut self) -> Sent {
        self.batches.send(std::mem::take(&mut self.batch))
    }
}
