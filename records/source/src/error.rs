//! What can go wrong while reading games.

use std::io;
use std::path::PathBuf;

use banqi_formats::ReadError;
use zip::result::ZipError;

use crate::skip::Skip;
use crate::unpack::{LARGEST_COPIED_ZIP, LONGEST_TAR_HEADER, MOST_LAYERS};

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
    #[error(transparent)]
    Skipped(#[from] Skip),
    #[error("this is packed more than {MOST_LAYERS} times over; unpack the outer layers first")]
    TooDeep,
    #[error(
        "a zip on stdin or inside a packed file may have {} MiB at most; name it as a file of its own",
        LARGEST_COPIED_ZIP >> 20
    )]
    ZipTooLarge,
    #[error("a header in this tar is over {} MiB, so the rest is not read", LONGEST_TAR_HEADER >> 20)]
    TarHeaderTooLong,
    #[error("this needs a password; unpack it first")]
    Encrypted,
    #[error("banqi reads only zips that are stored or deflated; unpack this one first")]
    ZipMethod,
    #[error("several files in this zip have the same name, and only one of them was read")]
    SameNames,
    #[error("the zip is damaged or cut short: {0}")]
    Zip(ZipError),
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

/// A file in memory unpacks to more bytes than it may.
#[derive(Debug, thiserror::Error)]
#[error("unpacked, this is over {} MiB; give fewer games, or use `banqi import`", .0 >> 20)]
pub struct TooLarge(pub(crate) usize);
