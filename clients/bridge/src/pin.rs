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

/// Cheap to read, so that a file is hashed again only once it has been touched.
type Stamp = (u64, Option<SystemTime>);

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

    pub(crate) fn holds(&mut self) -> bool {
        if stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp) {
            return true;
        }
        let same = Self::read(&self.path)
            .ok()
            .filter(|now| now.sha256 == self.sha256);
        same.map(|same| *self = same).is_some()
    }

    fn read(path: &Path) -> io::Result<Self> {
        let (stamp, mut file) = (stamp(path)?, File::open(path)?);
        let (mut hash, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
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
    path.metadata()
        .map(|file| (file.len(), file.modified().ok()))
}
