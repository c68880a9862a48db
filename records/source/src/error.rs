//! What can go wrong while reading games.

use std::io;
use std::path::PathBuf;

use banqi_formats::{ReadError, VerifyError};

/// The paths cannot be turned into a list of files.
#[derive(Debug, thiserror::Error)]
pub enum ListError {
    #[error("{}: there is no such file or folder", .0.display())]
    NotFound(PathBuf),
    #[error(transparent)]
    Folder(#[from] walkdir::Error),
}

/// A file cannot be opened or unpacked.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("banqi does not read Parquet; export as cdc or jsonl")]
    Parquet,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// One file, or one game in it, cannot be read. The rest still can.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{file}: {cause}")]
    Open { file: String, cause: OpenError },
    #[error("{file}:{}: {}", cause.line, cause.kind)]
    Read { file: String, cause: ReadError },
}

/// Why [`first_game`](crate::first_game) has no game to give.
#[derive(Debug, thiserror::Error)]
pub enum FirstGameError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("unpacked, this is over {} MiB; give one game, or use `banqi import`", .0 >> 20)]
    TooLarge(usize),
    #[error("there is no game in this text")]
    Empty,
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Unsound(#[from] VerifyError),
}
