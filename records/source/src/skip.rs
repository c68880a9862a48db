//! Why a file is not read.

/// A cause not to read a file. For a file that the user named it is an error, and for one in a
/// folder or an archive it is a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Skip {
    #[error("this is a spreadsheet's workbook; save its sheet as CSV")]
    Workbook,
    #[error("this is a word processor's document or a PDF; save it as plain text")]
    Document,
    #[error(
        "this is a workbook or a document of Microsoft Office; save it as CSV or as plain text"
    )]
    OldOffice,
    #[error("banqi does not read Parquet; export as cdc or jsonl")]
    Parquet,
    #[error("this is a SQLite database; if it is banqi's, name it with --db")]
    Database,
    #[error("banqi does not unpack {0}; unpack it first")]
    Packed(&'static str),
    #[error("it is hidden; to read it, name it")]
    Hidden,
    #[error("it is a link to a folder; to read it, name it")]
    LinkToFolder,
    #[error("it is a link or a device, and no plain file")]
    NoPlainFile,
    #[error("it is a log of the platform's")]
    PlatformLog,
    #[error("it holds no records in a known format")]
    NoRecords,
    #[error("it is a JSON array; write one game a line")]
    JsonArray,
    #[error("it is no dark chess record; only `banqi analyze` reads other games")]
    OtherGame,
}
