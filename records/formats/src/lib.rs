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
#![warn(missing_docs)]

mod cdc;
mod error;
mod identity;
mod jsonl;
mod lines;
mod reader;
mod record;
#[cfg(test)]
mod tests;
mod verify;

pub use error::{ReadError, ReadErrorKind};
pub use identity::Fingerprint;
pub use reader::{Format, Reader};
pub use record::{Record, RecordedPly};
pub use verify::{Verified, VerifyError};
