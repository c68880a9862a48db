//! From the paths that a user names to the files to read.

use std::fmt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::ListError;
use crate::skip::Skip;

/// The path that stands for stdin.
pub(crate) const STDIN: &str = "-";
/// The extensions of the logs that the Olympiad's platform writes beside its records.
const LOG_EXTENSIONS: [&str; 2] = ["command", "info"];
/// What operating systems and Git leave in folders. These never hold games.
const SYSTEM_NAMES: [&str; 8] = [
    ".DS_Store",
    "__MACOSX",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".gitattributes",
    ".gitignore",
    ".gitkeep",
];
/// macOS keeps a file's attributes in a second file, whose name starts with this.
const ATTRIBUTES_PREFIX: &str = "._";

/// A file, stdin, or a file in an archive. It displays as its name.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// An archive stands in the path of its files as a folder would.
    pub(crate) path: PathBuf,
    /// Whether the user named this file itself. If so it must hold records, whereas a folder or an
    /// archive may hold other things too.
    pub was_named: bool,
}

impl InputFile {
    pub(crate) fn named(path: &Path) -> Self {
        Self {
            path: path.into(),
            was_named: true,
        }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new(STDIN)
    }
}

impl fmt::Display for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.strip_prefix(STDIN) {
            _ if self.is_stdin() => f.write_str("stdin"),
            Ok(inside) => Path::new("stdin").join(inside).display().fmt(f),
            Err(_) => self.path.display().fmt(f),
        }
    }
}

/// A file to read, unless there is a cause to skip it.
pub(crate) struct Listed {
    pub(crate) file: InputFile,
    pub(crate) skip: Option<Skip>,
}

/// Lists the files in the order of `paths`, and a folder's by name. The path `-` stands for stdin.
pub(crate) fn list(paths: &[PathBuf]) -> Result<Vec<Listed>, ListError> {
    let mut listed = Vec::new();
    for path in paths {
        let file = InputFile::named(path);
        if path.is_dir() {
            list_folder(path, &mut listed)?;
        } else if file.is_stdin() || path.exists() {
            listed.push(Listed { file, skip: None });
        } else {
            return Err(ListError::NotFound(file.path));
        }
    }
    Ok(listed)
}

fn list_folder(folder: &Path, listed: &mut Vec<Listed>) -> Result<(), ListError> {
    let mut entries = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();

    while let Some(entry) = entries.next().transpose()? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().is_dir() {
            if !is_system_file(&name) && !is_hidden(&name) {
                continue;
            }
            entries.skip_current_dir();
        }

        if !is_system_file(&name) {
            let skip = skip_by_name(&[&name]).or_else(|| skip_by_type(&entry));
            let file = InputFile {
                path: entry.into_path(),
                was_named: false,
            };
            listed.push(Listed { file, skip });
        }
    }
    Ok(())
}

/// A link to a file is read. One to a folder is not, since it may lead in a circle.
fn skip_by_type(entry: &DirEntry) -> Option<Skip> {
    if entry.path().is_file() {
        None
    } else if entry.path().is_dir() {
        Some(Skip::LinkToFolder)
    } else {
        Some(Skip::NoPlainFile)
    }
}

/// The file of `archive` that has this name, or `None` if it is one of the operating system's.
pub(crate) fn in_archive(archive: &InputFile, name: &str) -> Option<Listed> {
    // Some programs for Windows write their own separator.
    let parts: Vec<_> = name
        .split(['/', '\\'])
        .filter(|part| !["", ".", ".."].contains(part))
        .collect();
    if parts.iter().any(|part| is_system_file(part)) {
        return None;
    }

    // `join` would let a part such as `C:` replace the archive's path.
    let mut path = archive.path.clone().into_os_string();
    for part in &parts {
        path.push(std::path::MAIN_SEPARATOR_STR);
        path.push(part);
    }
    Some(Listed {
        file: InputFile {
            path: path.into(),
            was_named: false,
        },
        skip: skip_by_name(&parts),
    })
}

fn skip_by_name(parts: &[&str]) -> Option<Skip> {
    let extension = parts
        .last()?
        .rsplit_once('.')
        .map(|(_, extension)| extension);
    if parts.iter().any(|part| is_hidden(part)) {
        Some(Skip::Hidden)
    } else if extension.is_some_and(|extension| LOG_EXTENSIONS.contains(&extension)) {
        Some(Skip::PlatformLog)
    } else {
        None
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

fn is_system_file(name: &str) -> bool {
    SYSTEM_NAMES.contains(&name) || name.starts_with(ATTRIBUTES_PREFIX)
}
