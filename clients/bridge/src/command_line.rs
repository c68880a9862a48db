//! An engine's command, written as one string.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use crate::process::is_variable_name;

#[derive(Debug, PartialEq, Eq)]
pub struct CommandLine {
    /// The assignments such as `DEPTH=3` that come before the program.
    pub env: BTreeMap<String, String>,
    pub words: Vec<String>,
}

impl CommandLine {
    /// Splits as a shell would, except that a path with spaces needs no quotes if it comes first and
    /// is a file in `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self, &'static str> {
        let text = text.trim();
        let is_file = |path: &str| {
            let with_suffix = |suffix| base.join(format!("{path}{suffix}")).is_file();
            with_suffix("") || with_suffix(EXE_SUFFIX)
        };

        // The longest path wins, so that `./my engine` never starts `./my`.
        let spaces = text.match_indices(' ').map(|(at, _)| at);
        let path_end = spaces
            .chain([text.len()])
            .rfind(|&end| is_file(&text[..end]));
        let (path, rest) = text.split_at(path_end.unwrap_or(0));

        let mut words = split(rest).ok_or("a quote in the engine's command is not closed")?;
        if !path.is_empty() {
            words.insert(0, path.into());
        }

        let assignment = |word: &String| {
            let (name, value) = word.split_once('=')?;
            (is_variable_name(name) && !is_file(word)).then(|| (name.into(), value.into()))
        };
        let assignments: Vec<_> = words.iter().map_while(assignment).collect();
        words.drain(..assignments.len());
        Ok(Self {
            env: BTreeMap::from_iter(assignments),
            words,
        })
    }
}

fn split(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        split_keeping_backslashes(text)
    } else {
        shlex::split(text)
    }
}

/// On Windows a backslash is part of a path, and escapes nothing.
fn split_keeping_backslashes(text: &str) -> Option<Vec<String>> {
    // No command can hold a NUL, so that stands in for it meanwhile.
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_is_kept_in_any_quotes() {
        let text = r#"e.exe a\b 'c d\e' "f\g h\" \\server\share"#;
        let words = split_keeping_backslashes(text).unwrap();
        assert_eq!(words[1..], [r"a\b", r"c d\e", r"f\g h\", r"\\server\share"]);
    }
}
