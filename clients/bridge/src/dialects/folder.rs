//! A game's own copy of an engine's folder.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use crate::engine::Engine;

/// A larger file is taken for a table that the engine only reads.
const LARGEST_COPY: u64 = 1 << 20;

/// Copies the folder, but for the files `left_out`. Returns the copy, and the engine as it runs
/// there.
pub(super) fn copy(engine: &Engine, left_out: &[&str]) -> io::Result<(TempDir, Engine)> {
    let copy = tempfile::Builder::new().prefix("banqi-engine-").tempdir()?;
    for entry in engine.dir.canonicalize()?.read_dir()? {
        let entry = entry?;
        let name = entry.file_name();
        let path = entry.path();
        if engine.is_private(&path) || left_out.iter().any(|other| name == *other) {
            continue;
        }

        let Ok(metadata) = entry.metadata() else {
            continue;
        };
        let target = copy.path().join(name);
        // An engine may look for its files beside its own real path.
        let is_own_code = engine.source() == engine.dir.join(entry.file_name());
        let is_copied = is_own_code || (metadata.is_file() && metadata.len() <= LARGEST_COPY);
        if !is_copied || fs::copy(&path, &target).is_err() {
            share(&path, &target)?;
        }
    }

    let mut moved = engine.clone();
    moved.dir = copy.path().into();
    if let Ok(inside) = engine.program.strip_prefix(&engine.dir) {
        moved.program = moved.dir.join(inside);
    }
    Ok((copy, moved))
}

#[cfg(unix)]
fn share(path: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(path, target)
}

/// Symbolic links need a privilege here.
#[cfg(not(unix))]
fn share(path: &Path, target: &Path) -> io::Result<()> {
    if !path.is_dir() {
        return fs::hard_link(path, target).or_else(|_| fs::copy(path, target).map(|_bytes| ()));
    }
    fs::create_dir(target)?;
    path.read_dir()?.try_for_each(|entry| {
        let entry = entry?;
        share(&entry.path(), &target.join(entry.file_name()))
    })
}
