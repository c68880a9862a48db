//! What the user should know of the input, though it is no error.

use std::collections::BTreeMap;
use std::fmt::Display;

use banqi_formats::Encoding;

use crate::skip::Skip;

/// One remark on the input.
#[derive(Debug)]
pub struct Note {
    topic: Topic,
    text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Skipped(Skip),
    /// The encoding's name.
    Decoded(String),
    Warning,
}

impl Note {
    /// `file` was not read.
    pub fn skipped(file: impl Display, cause: Skip) -> Self {
        Self {
            topic: Topic::Skipped(cause),
            text: format!("{file}: skipped, since {cause}"),
        }
    }

    /// `file` was taken to be in `encoding`.
    pub fn decoded(file: impl Display, encoding: Encoding) -> Self {
        let name = encoding.to_string();
        // Only a byte-order mark gives UTF-16, and that cannot be wrong.
        let mend = if name.starts_with("UTF-16") {
            ""
        } else {
            "; if that is wrong, name the encoding with --encoding"
        };
        Self {
            text: format!("{file}: read as {name}{mend}"),
            topic: Topic::Decoded(name),
        }
    }

    /// Something at `place` was not understood, or may not be what was meant.
    pub fn warning(place: impl Display, cause: impl Display) -> Self {
        Self {
            topic: Topic::Warning,
            text: format!("{place}: warning: {cause}"),
        }
    }
}

impl Topic {
    /// How many notes are shown before the rest are only counted.
    const fn most_shown(&self) -> usize {
        match self {
            Self::Skipped(Skip::PlatformLog) => 0,
            Self::Decoded(_) | Self::Skipped(Skip::OtherGame) => 5,
            Self::Warning | Self::Skipped(_) => 20,
        }
    }

    fn summary(&self, count: usize) -> String {
        let files = if count == 1 { "file" } else { "files" };
        match self {
            Self::Skipped(Skip::PlatformLog) => {
                format!("Skipped {count} log {files} of the platform's.")
            }
            Self::Skipped(cause) => format!("Skipped {count} more {files}, each since {cause}."),
            Self::Decoded(name) => format!("Read {count} more {files} as {name}."),
            Self::Warning if count == 1 => "There was 1 more warning.".into(),
            Self::Warning => format!("There were {count} more warnings."),
        }
    }
}

/// Keeps a folder of thousands of files from giving thousands of notes.
#[derive(Debug, Default)]
pub struct Notes {
    counts: BTreeMap<Topic, usize>,
    to_show: Vec<String>,
}

impl Notes {
    pub fn add(&mut self, note: Note) {
        let most_shown = note.topic.most_shown();
        let count = self.counts.entry(note.topic).or_default();
        *count += 1;
        if *count <= most_shown {
            self.to_show.push(note.text);
        }
    }

    /// Adds a line for each kind of note of which some were not shown, and starts to count anew.
    pub fn sum_up(&mut self) {
        for (topic, count) in std::mem::take(&mut self.counts) {
            if count > topic.most_shown() {
                self.to_show.push(topic.summary(count - topic.most_shown()));
            }
        }
    }

    /// The lines to show that have come since the last call.
    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.to_show)
    }
}
