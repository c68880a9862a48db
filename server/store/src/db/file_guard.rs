//! Notices that a SQLite file is no longer the one that this program has open.
//!
//! On Unix, a file that is deleted or replaced can still be written through its descriptor. SQLite
//! does not notice that in WAL mode, and all that it commits is lost when the program ends. Windows
//! refuses to delete or replace an open file.

use std::path::Path;

use crate::error::Fault;

#[cfg(not(unix))]
pub(crate) use other::FileGuard;
#[cfg(unix)]
pub(crate) use unix::FileGuard;

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io;
    use std::mem::ManuallyDrop;
    use std::os::unix::fs::{FileExt, MetadataExt};
    use std::path::PathBuf;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::{Fault, Path};
    use crate::db::{faults, sqlite};

    /// Where SQLite's header has the value of `PRAGMA user_version`.
    const USER_VERSION_OFFSET: u64 = 60;

    #[derive(Debug)]
    pub(crate) struct FileGuard {
        /// The database and its write-ahead log.
        files: [NamedFile; 2],
        mark: Option<Mark>,
    }

    impl FileGuard {
        /// Starts guarding a database that is open for writing. `mark` is its `user_version`, if
        /// that has been set to a number that no other file has.
        pub(crate) fn new(path: &Path, mark: Option<i32>) -> Result<Self, Fault> {
            let guard = || {
                let log = sqlite::log_of(&path.canonicalize()?);
                Ok(Self {
                    files: [NamedFile::new(path)?, NamedFile::new(&log)?],
                    mark: mark.map(|value| Mark::new(path, value)).transpose()?,
                })
            };
            guard().map_err(|cause| faults::of_file(&cause))
        }

        /// Fails if what has been committed is not in the file that the database's path names.
        pub(crate) fn check(&self) -> Result<(), Fault> {
            if self.files.iter().any(NamedFile::has_lost_its_name) {
                return Err(Fault::FileGone { rescue: None });
            }
            if self.mark.as_ref().is_some_and(Mark::is_overwritten) {
                return Err(Fault::Overwritten);
            }
            Ok(())
        }
    }

    #[derive(Debug)]
    struct NamedFile {
        path: PathBuf,
        device: u64,
        inode: u64,
    }

    impl NamedFile {
        fn new(path: &Path) -> io::Result<Self> {
            let metadata = path.metadata()?;
            Ok(Self {
                path: path.into(),
                device: metadata.dev(),
                inode: metadata.ino(),
            })
        }

        fn has_lost_its_name(&self) -> bool {
            match self.path.metadata() {
                Ok(now) => now.dev() != self.device || now.ino() != self.inode,
                Err(cause) => cause.kind() == io::ErrorKind::NotFound,
            }
        }
    }

    /// A number in the file's header. `cp` writes into the old file, so only its contents can tell.
    #[derive(Debug)]
    struct Mark {
        /// It is never closed, since closing any descriptor of a file drops all the locks that this
        /// process has on it, SQLite's too.
        file: ManuallyDrop<File>,
        value: [u8; 4],
        /// The number reaches the file with a checkpoint, which a reader can delay.
        has_been_seen: AtomicBool,
    }

    impl Mark {
        fn new(path: &Path, value: i32) -> io::Result<Self> {
            Ok(Self {
                file: ManuallyDrop::new(File::open(path)?),
                value: value.to_be_bytes(),
                has_been_seen: AtomicBool::new(false),
            })
        }

        fn is_overwritten(&self) -> bool {
            let was_seen = self.has_been_seen.load(Ordering::Relaxed);
            let mut found = [0; 4];
            if self.file.read_at(&mut found, USER_VERSION_OFFSET).is_err() {
                return false;
            }

            let is_there = found == self.value;
            self.has_been_seen.fetch_or(is_there, Ordering::Relaxed);
            was_seen && !is_there
        }
    }
}

#[cfg(not(unix))]
#[allow(
    clippy::unnecessary_wraps,
    clippy::unused_self,
    reason = "it has the methods of the one for Unix"
)]
mod other {
    use super::{Fault, Path};

    #[derive(Debug)]
    pub(crate) struct FileGuard;

    impl FileGuard {
        pub(crate) const fn new(_path: &Path, _mark: Option<i32>) -> Result<Self, Fault> {
            Ok(Self)
        }

        pub(crate) const fn check(&self) -> Result<(), Fault> {
            Ok(())
        }
    }
}
