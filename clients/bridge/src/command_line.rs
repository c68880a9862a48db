//! An engine's command, written as one string.

use std::collections::BTreeMap;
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
        let is_file = |path: &str| base.join(path).is_file();

        // The longest path wins, so that `./my engine` never starts `./my`.
        let spaces = text.match_indices(' ').map(|(at, _)| at);
        let path_end = spaces
            .chain([text.len()])
            .rfind(|&end| is_file(&text[..end]));
        let (path, rest) = text.split_at(path_end.unwrap_or(0));

        // On Windows a backslash is part of a path, and escapes nothing.
        let rest = if cfg!(windows) {
            rest.replace('\\', "\\\\")
        } else {
            rest.into()
        };
        let mut words =
            shlex::split(&rest).ok_or("a quote in the engine's command is not closed")?;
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
