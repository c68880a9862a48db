/// A fault in a file of records, and the line on which it lies.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {kind}")]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// The fault.
    pub kind: ReadErrorKind,
}

/// What is wrong with a file of records.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// One game cannot be read. The reader goes on with the next.
    #[error("{0}")]
    Damaged(String),
    /// The file holds no known format. Reading ends.
    #[error(
        "this is no dark chess record: expected tags and move text like `1. d1(g)`, JSON Lines, a \
         file of the platform's, or a table with a column `plies`"
    )]
    UnknownFormat,
    /// The file is one JSON array. Reading ends.
    #[error("this is a JSON array: write one game a line, as `banqi export --format jsonl` does")]
    JsonArray,
    /// A line is over this many bytes. Reading ends.
    #[error("the line is longer than {0} bytes, so this is no file of records")]
    LineTooLong(usize),
    /// The file cannot be read. Reading ends.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl ReadError {
    pub(crate) fn damaged(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line,
            kind: ReadErrorKind::Damaged(cause.into()),
        }
    }
}
