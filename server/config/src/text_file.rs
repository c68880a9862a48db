//! Reading a roster, a file of openings or a suite as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use banqi_formats::{Decoder, Encoding};

use crate::error::FileError;
use crate::section::Value;

const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub struct TextFile {
    pub(crate) path: PathBuf,
    /// Its lines end in line feeds, and bytes that fit no encoding are U+FFFD.
    pub(crate) text: String,
    /// The encoding that was guessed, unless it is UTF-8.
    pub(crate) encoding: Option<Encoding>,
}

#[derive(Debug, thiserror::Error)]
pub enum TextFileError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} has over {} MiB; is it the right file?", .0.display(), MOST_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{} is not plain text; save a spreadsheet as CSV, and a document as text", .0.display())]
    NotText(PathBuf),
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self, TextFileError> {
        let unreadable = |cause| TextFileError::Unreadable {
            path: path.into(),
            cause,
        };
        let mut decoder = Decoder::new(File::open(path).map_err(unreadable)?, None);
        let mut bytes = Vec::new();
        let read = (&mut decoder).take(MOST_BYTES + 1).read_to_end(&mut bytes);
        if read.map_err(unreadable)? as u64 > MOST_BYTES {
            return Err(TextFileError::TooLarge(path.into()));
        }
        if bytes.contains(&0) {
            return Err(TextFileError::NotText(path.into()));
        }

        Ok(Self {
            path: path.into(),
            text: with_line_feeds(&String::from_utf8_lossy(&bytes)),
            encoding: decoder.taken(),
        })
    }

    /// Reads the file that a key of a tournament file names. A tournament file without a `folder` has
    /// come over the network, and may name none.
    pub(crate) fn named_by(value: &Value, folder: Option<&Path>) -> Result<Self, FileError> {
        let path = value.path()?;
        let folder = folder.ok_or_else(|| {
            value.error(
                "a server reads no file that is named over HTTP; write the openings as a list and \
                 each player as a [[player]], or give this file to `banqi serve`",
            )
        })?;
        Self::read(&folder.join(path)).map_err(|cause| value.error(cause))
    }

    pub(crate) fn error(&self, line: usize, message: impl Into<String>) -> FileError {
        FileError::on_line(line, message).in_file(&self.path)
    }

    /// Each line that has more than a comment, with its number and without the comment.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text.lines().map(|line| {
            let comment = line.find(['#', '＃']).unwrap_or(line.len());
            // Files that were joined end to end have a byte-order mark in the middle.
            line[..comment].trim_start_matches('\u{feff}').trim()
        });
        (1..).zip(lines).filter(|(_, line)| !line.is_empty())
    }
}

pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
