use std::fmt;
use std::str::FromStr;

use crate::notation::{ParseError, serde_as_text};
use crate::piece::Piece;
use crate::square::Square;

/// What a player chooses: `d1` flips, `d3-d4` moves or captures.
///
/// An action that parses is not yet a legal one: see [`crate::Position::check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// Turn the piece on this square face up.
    Flip(Square),
    /// Step or capture, from the first square to the second.
    Move(Square, Square),
}

/// What happened: `d1(g)` or `d3-d4`. Unlike an [`Action`], a flip says what it revealed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ply {
    /// The square was flipped and showed this piece.
    Flip(Square, Piece),
    /// A step or capture, from the first square to the second.
    Move(Square, Square),
}

impl Ply {
    /// The choice that led to this ply.
    ///
    /// ```
    /// let ply: banqi_rules::Ply = "d1(g)".parse()?;
    /// assert_eq!(ply.action().to_string(), "d1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub const fn action(self) -> Action {
        match self {
            Self::Flip(square, _) => Action::Flip(square),
            Self::Move(from, to) => Action::Move(from, to),
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flip(square) => square.fmt(f),
            Self::Move(from, to) => Ply::Move(*from, *to).fmt(f),
        }
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A server writes each ply three times, and one call is much quicker than five.
        let (square, rest) = match *self {
            Self::Flip(square, piece) => (square, [b'(', piece.letter() as u8, b')']),
            Self::Move(from, to) => {
                let [file, rank] = to.to_ascii();
                (from, [b'-', file, rank])
            }
        };
        let [file, rank] = square.to_ascii();
        let text = [file, rank, rest[0], rest[1], rest[2]];
        f.write_str(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

fn parse_move(text: &[u8]) -> Option<(Square, Square)> {
    let [from_file, from_rank, b'-', to_file, to_rank] = *text else {
        return None;
    };
    Square::from_ascii(from_file, from_rank).zip(Square::from_ascii(to_file, to_rank))
}

impl FromStr for Action {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const HINT: &str = "write d1 to flip or d3-d4 to move, within a1 to d8";

        let action = match *text.as_bytes() {
            [file, rank] => Square::from_ascii(file, rank).map(Self::Flip),
            _ => parse_move(text.as_bytes()).map(|(from, to)| Self::Move(from, to)),
        };
        action.ok_or_else(|| ParseError::new(text, "an action", HINT))
    }
}

impl FromStr for Ply {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        const HINT: &str = "write a flip as d1(g) and a move as d3-d4, within a1 to d8";

        let ply = match *text.as_bytes() {
            [file, rank, b'(', letter, b')'] => Square::from_ascii(file, rank)
                .zip(Piece::from_letter(letter.into()))
                .map(|(square, piece)| Self::Flip(square, piece)),
            _ => parse_move(text.as_bytes()).map(|(from, to)| Self::Move(from, to)),
        };
        ply.ok_or_else(|| ParseError::new(text, "a ply", HINT))
    }
}

serde_as_text!(Action);
serde_as_text!(Ply);
