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
    /// No game ends within this many bytes. Reading ends.
    #[error("a game, with its tags and comments, may not be longer than {0} bytes")]
    GameTooLong(usize),
    /// The file holds NUL characters, and no known format. Reading ends.
    #[error(
        "this is no dark chess record, and does not look like text; if it is UTF-16, name its \
         encoding as utf-16le or utf-16be"
    )]
    NotText,
    /// The file cannot be read. Reading ends.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl ReadError {
    pub(crate) fn damaged(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line,
            kind: ReadErrorKind::Damaged(shortened(cause.into())),
        }
    }
}

/// Cuts the middle out of a message that quotes a very long text from the file.
pub(crate) fn shortened(message: String) -> String {
    const KEPT_AT_EACH_END: usize = 200;
    if message.len() <= 2 * KEPT_AT_EACH_END {
        return message;
    }

    let start = &message[..message.floor_char_boundary(KEPT_AT_EACH_END)];
    let end = &message[message.ceil_char_boundary(message.len() - KEPT_AT_EACH_END)..];
    format!("{start}…{end}")
}
