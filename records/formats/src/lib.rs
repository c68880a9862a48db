//! Records of Chinese dark chess games, and their file formats.
//!
//! ```
//! use banqi_formats::{Format, Reader};
//!
//! let text = "[First \"Poyo\"]\n[Reason \"resignation\"]\n\n1. d1(g) d3(k) 0-1\n";
//! for record in Reader::new(text.as_bytes()) {
//!     let record = record?;
//!     record.verify()?;
//!     assert!(Format::JsonLines.write(&record).contains(r#""plies":["d1(g)","d3(k)"]"#));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs, clippy::missing_errors_doc)]

mod cdc;
mod cells;
mod decoder;
mod encoding;
mod error;
mod format;
mod identity;
mod jsonl;
mod lenient;
mod limits;
mod lines;
mod name;
mod opening;
mod parsed;
mod platform;
mod reader;
mod record;
mod spreadsheet;
mod start;
mod table;
#[cfg(test)]
mod tests;
mod verify;

pub use decoder::Decoder;
pub use encoding::{Encoding, UnknownEncoding};
pub use error::{ReadError, ReadErrorKind};
pub use format::Format;
pub use identity::Fingerprint;
pub use name::normal_name;
pub use opening::{Opening, OpeningError};
pub use reader::Reader;
pub use record::{PLAYOFF_TAG, Record, RecordedPly};
pub use spreadsheet::spreadsheet_text;
pub use verify::{Verified, VerifyError};
