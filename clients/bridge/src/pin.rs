//! Noticing that an engine has been rebuilt, replaced or deleted.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::engine::{Engine, EngineError};

/// An engine's files, as they were at one time.
#[derive(Clone, Debug)]
pub struct Pin {
    /// Its executable, or its script.
    source: PinnedFile,
    /// The other files that its command names.
    others: Vec<PinnedFile>,
}

#[derive(Clone, Debug)]
struct PinnedFile {
    path: PathBuf,
    stamp: Stamp,
    sha256: String,
    /// Only code is watched in mid-run, since an engine may write to any other file.
    is_code: bool,
}

/// A file's metadata. It is cheap to read, so a file is hashed again only once it has been touched.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Pin {
    pub fn of(engine: &Engine) -> Result<Self, EngineError> {
        let source = engine.source();
        let source = PinnedFile::read(source, true).map_err(|cause| EngineError::Unreadable {
            path: source.into(),
            cause,
        })?;
        // A file that banqi cannot read may be for a wrapper with other rights.
        let others = engine.other_files().into_iter();
        let others = others.filter_map(|(path, is_code)| PinnedFile::read(&path, is_code).ok());
        Ok(Self {
            source,
            others: others.collect(),
        })
    }

    /// The hash of the executable or the script.
    pub fn sha256(&self) -> &str {
        &self.source.sha256
    }

    /// The hash of its one file, or else that of its files' hashes, each on a line.
    pub fn sha256_of_all(&self) -> String {
        if self.others.is_empty() {
            return self.sha256().into();
        }
        let mut hash = Sha256::new();
        for file in [&self.source].into_iter().chain(&self.others) {
            hash.update(format!("{}\n", file.sha256));
        }
        hex::encode(hash.finalize())
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// A file of code that no longer has the same content, if there is one.
    pub(crate) fn changed_file(&mut self) -> Option<PathBuf> {
        let files = [&mut self.source].into_iter().chain(&mut self.others);
        files
            .filter(|file| file.is_code)
            .find_map(|file| (!file.is_unchanged()).then(|| file.path.clone()))
    }
}

impl PinnedFile {
    fn is_unchanged(&mut self) -> bool {
        if stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp) {
            return true;
        }
        match Self::read(&self.path, self.is_code) {
            Ok(now) if now.sha256 == self.sha256 => {
                self.stamp = now.stamp;
                true
            }
            _ => false,
        }
    }

    fn read(path: &Path, is_code: bool) -> io::Result<Self> {
        let stamp = stamp(path)?;
        let mut file = File::open(path)?;
        let mut hash = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
        Ok(Self {
            path: path.into(),
            stamp,
            sha256: hex::encode(hash.finalize()),
            is_code,
        })
    }
}

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok(Stamp {
        length: metadata.len(),
        modified: metadata.modified().ok(),
    })
}
