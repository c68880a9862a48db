//! Noticing that an engine has been rebuilt.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::engine::{Engine, EngineError};

/// An engine's executable, or its script, as it was at one time.
#[derive(Clone, Debug)]
pub struct Pin {
    path: PathBuf,
    stamp: Stamp,
    sha256: String,
}

/// A file's metadata. It is cheap to read, so a file is hashed again only once it has been touched.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Pin {
    pub fn of(engine: &Engine) -> Result<Self, EngineError> {
        let path = engine.source();
        Self::read(path).map_err(|cause| EngineError::Unreadable {
            path: path.into(),
            cause,
        })
    }

    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file still has the same content.
    pub(crate) fn is_unchanged(&mut self) -> bool {
        if stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp) {
            return true;
        }
        match Self::read(&self.path) {
            Ok(now) if now.sha256 == self.sha256 => {
                self.stamp = now.stamp;
                true
            }
            _ => false,
        }
    }

    fn read(path: &Path) -> io::Result<Self> {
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
