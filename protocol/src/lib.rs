//! Version 1 of the banqi wire protocol: one JSON object a line, over TCP.
//!
//! ```
//! use banqi_protocol::{ClientMessage, Hello};
//!
//! let mut line = Vec::new();
//! ClientMessage::Hello(Hello::new("Poyo")).write_line(&mut line);
//! assert_eq!(line, b"{\"type\":\"hello\",\"protocol\":1,\"name\":\"Poyo\"}\n");
//! ```
//!
//! Messages may gain fields, so build one with its `new` and then set the optional fields.
#![warn(missing_docs, clippy::missing_errors_doc)]

mod client;
mod codec;
mod decode;
mod error;
mod game;
mod line;
mod ply_lines;
mod server;
mod standing;
#[cfg(test)]
mod tests;

pub use client::{ClientMessage, Hello, Move, Ready, Resign};
pub use codec::{LineCodec, LineError};
pub use decode::DecodeError;
pub use error::{ErrorCode, ErrorReply};
pub use game::{Clock, GameBegin, GameEnd, GameStart, Moved, Pause, YourTurn};
pub use line::{VERSION, clean_text};
pub use server::{ServerMessage, TournamentEnd, Welcome};
pub use standing::Standing;

/// The port on which a server listens unless told otherwise.
pub const DEFAULT_PORT: u16 = 7733;
