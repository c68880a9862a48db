use std::path::{Path, PathBuf};

/// A fault in a tournament file, or in a file that it names. Its message says how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}: {message}", place.line)]
pub struct FileError {
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// It is `None` for the tournament file itself.
    pub file: Option<PathBuf>,
    pub line: usize,
}

impl FileError {
    pub(crate) fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self {
            place: Place { file: None, line },
            message: message.into(),
        }
    }

    /// The same fault, in a file that the tournament file names.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.place.file = Some(path.into());
        self
    }

    /// The fault after its file and line. `path` is that of the file that was parsed.
    pub fn with_place(&self, path: &Path) -> String {
        format!("{}: {}", self.place.shown(path), self.message)
    }
}

impl Place {
    /// The place as `FILE:LINE`. `path` is that of the file that was parsed.
    pub fn shown(&self, path: &Path) -> String {
        let file = self.file.as_deref().unwrap_or(path);
        format!("{}:{}", file.display(), self.line)
    }
}
