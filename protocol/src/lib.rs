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
#![warn(missing_docs)]

mod client;
mod codec;
mod decode;
mod error;
mod game;
mod server;
mod standing;
#[cfg(test)]
mod tests;

pub use client::{ClientMessage, Hello, Move, Ready, Resign};
pub use codec::{LineCodec, LineError};
pub use decode::{DecodeError, clean_text};
pub use error::{ErrorCode, ErrorReply};
pub use game::{Clock, GameBegin, GameEnd, GameStart, Moved, Pause, YourTurn};
pub use server::{ServerMessage, TournamentEnd, Welcome};
pub use standing::Standing;

/// The protocol version that this crate speaks.
pub const VERSION: u32 = 1;

/// The port on which a server listens unless told otherwise.
pub const DEFAULT_PORT: u16 = 7733;

fn write_line(message: &impl serde::Serialize, buffer: &mut Vec<u8>) {
    serde_json::to_writer(&mut *buffer, message).expect("messages have only string keys");
    buffer.push(b'\n');
}
