//! What a benchmark is told through the environment.

use std::path::PathBuf;

/// The file or folder that `variable` names, which should be `what`.
pub(crate) fn named_path(variable: &str, what: &str) -> PathBuf {
    let path = std::env::var_os(variable).and_then(|path| std::fs::canonicalize(path).ok());
    path.unwrap_or_else(|| panic!("set {variable} to the absolute path of {what}"))
}

/// `ROUNDS` may replace the `usual` number.
pub(crate) fn rounds(usual: usize) -> usize {
    let Ok(text) = std::env::var("ROUNDS") else {
        return usual;
    };
    let rounds = text.parse().ok().filter(|&rounds| rounds > 0);
    rounds.expect("ROUNDS must be a number, 1 or more")
}
