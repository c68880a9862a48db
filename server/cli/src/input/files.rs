use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use banqi_formats::{Format, ReadErrorKind, Reader};
use banqi_rules::GameId;
use walkdir::WalkDir;

use super::Found;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum FileFormat {
    /// Tags and move text, in PGN's shape
    Cdc,
    /// One JSON object a line
    Jsonl,
}

impl From<FileFormat> for Format {
    fn from(format: FileFormat) -> Self {
        match format {
            FileFormat::Cdc => Self::Cdc,
            FileFormat::Jsonl => Self::JsonLines,
        }
    }
}

struct Listed {
    path: PathBuf,
    /// A folder may hold other things than records, but a file that was named must not.
    was_named: bool,
}

/// The games in some files, one after the other. An `Err` tells of a damaged one.
pub(super) struct Files {
    waiting: VecDeque<Listed>,
    current: Option<(Listed, Reader<Box<dyn Read>>)>,
    format: Option<FileFormat>,
    games_seen: u64,
}

impl Files {
    pub(super) fn new(paths: &[PathBuf], format: Option<FileFormat>) -> Result<Self> {
        let mut waiting = VecDeque::new();
        for path in paths {
            if path.is_dir() {
                let walk = WalkDir::new(path).sort_by_file_name().into_iter();
                let is_hidden = |entry: &walkdir::DirEntry| {
                    entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
                };
                for entry in walk.filter_entry(|entry| !is_hidden(entry)) {
                    let path = entry?.into_path();
                    waiting.extend(path.is_file().then_some(Listed { path, was_named: false }));
                }
            } else if path.exists() || is_stdin(path) {
                waiting.push_back(Listed { path: path.clone(), was_named: true });
            } else if let Ok(id) = path.to_string_lossy().parse::<u64>() {
                bail!("there is no file {id}; for the stored game of that number, write --id {id}");
            } else {
                bail!("{}: there is no such file or folder", path.display());
            }
        }
        Ok(Self { waiting, current: None, format, games_seen: 0 })
    }

    fn open(&self, path: &Path) -> std::io::Result<Reader<Box<dyn Read>>> {
        let input: Box<dyn Read> =
            if is_stdin(path) { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        Ok(match self.format {
            Some(format) => Reader::with_format(input, format.into()),
            None => Reader::new(input),
        })
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn place(path: &Path, line: usize) -> String {
    if is_stdin(path) { format!("stdin:{line}") } else { format!("{}:{line}", path.display()) }
}

impl Iterator for Files {
    type Item = Result<Found, String>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some((file, reader)) = &mut self.current else {
                let file = self.waiting.pop_front()?;
                match self.open(&file.path) {
                    Ok(reader) => self.current = Some((file, reader)),
                    Err(cause) => return Some(Err(format!("{}: {cause}", file.path.display()))),
                }
                continue;
            };
            match reader.next() {
                None => self.current = None,
                Some(Err(error))
                    if !file.was_named && matches!(error.kind, ReadErrorKind::UnknownFormat) => {}
                Some(read) => {
                    self.games_seen += 1;
                    return Some(match read {
                        Ok(record) => Ok(Found {
                            id: record.id.unwrap_or(GameId(self.games_seen)),
                            origin: Some(place(&file.path, reader.line())),
                            record,
                        }),
                        Err(error) => {
                            Err(format!("{}: {}", place(&file.path, error.line), error.kind))
                        }
                    });
                }
            }
        }
    }
}
