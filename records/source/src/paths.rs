//! From the paths that a user names to the files to read.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::ListError;

/// The extensions of the logs that the Olympiad's platform writes beside its records.
const LOG_EXTENSIONS: [&str; 2] = ["command", "info"];

/// A file to read, or stdin. It displays as its name.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// `None` stands for stdin.
    pub(crate) path: Option<PathBuf>,
    /// Whether the user named this file itself. If so it must hold records, whereas a folder may
    /// hold other things too.
    pub was_named: bool,
}

impl InputFile {
    pub(crate) fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.path {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        })
    }
}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => path.display().fmt(f),
            None => f.write_str("stdin"),
        }
    }
}

/// Lists the files in the order of `paths`, and a folder's by name. The path `-` stands for stdin.
pub(crate) fn list(paths: &[PathBuf]) -> Result<Vec<InputFile>, ListError> {
    let mut files = Vec::new();
    for path in paths {
        let is_stdin = path == Path::new("-");
        if path.is_dir() {
            list_folder(path, &mut files)?;
        } else if is_stdin || path.exists() {
            files.push(InputFile {
                path: (!is_stdin).then(|| path.clone()),
                was_named: true,
            });
        } else {
            return Err(ListError::NotFound(path.clone()));
        }
    }
    Ok(files)
}

fn list_folder(folder: &Path, files: &mut Vec<InputFile>) -> Result<(), ListError> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        let path = entry?.into_path();
        if path.is_file() && !is_log(&path) {
            files.push(InputFile {
                path: Some(path),
                was_named: false,
            });
        }
    }
    Ok(())
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.')
}

fn is_log(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| LOG_EXTENSIONS.iter().any(|log| extension == *log))
}
