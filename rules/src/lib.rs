//! The rules of Chinese dark chess (banqi), with no I/O.
//!
//! A [`Position`] holds public facts only. A player picks an [`Action`]; the [`Deal`] turns it
//! into a [`Ply`], which says what a flip revealed; a [`Game`] plays plies until it has an
//! [`Outcome`].
//!
//! ```
//! use banqi_rules::{Color, Game, Rules, Seat};
//!
//! let mut game = Game::new(Rules::default());
//! for ply in ["d1(g)", "d2(P)", "d1-d2"] {
//!     game.play(ply.parse()?)?;
//! }
//! assert_eq!(game.color_of(Seat::First), Some(Color::Black));
//! assert_eq!(game.position().pool().len(), 30);
//! assert_eq!(game.outcome(), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `serde` serializes each public fact as its notation. [`Secret`] and [`Deal`]
//! neither serialize nor print, so that they cannot leak by accident.
#![warn(missing_docs, clippy::missing_errors_doc)]

mod actions;
mod deal;
mod draws;
mod game;
mod game_id;
mod illegal_ply;
mod info;
mod layout;
mod notation;
mod outcome;
mod perft;
mod piece;
mod ply;
mod pool;
mod position;
mod seat;
mod secret;
mod square;
#[cfg(test)]
mod tests;
mod time_control;

pub use actions::Actions;
pub use deal::Deal;
pub use draws::{Repetition, Rules};
pub use game::Game;
pub use game_id::GameId;
pub use illegal_ply::IllegalPly;
pub use info::Info;
pub use notation::ParseError;
pub use outcome::{GameResult, Outcome, Reason};
pub use perft::perft;
pub use piece::{Color, Kind, Piece};
pub use ply::{Action, Ply};
pub use pool::Pool;
pub use position::Position;
pub use seat::{BySeat, Seat};
pub use secret::{Commitment, DealMode, Nonce, Secret};
pub use square::{Square, Squares};
pub use time_control::TimeControl;
