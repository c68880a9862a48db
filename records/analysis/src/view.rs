//! Turning a game into the tokens from which a tree grows.

use std::fmt;

use banqi_rules::{Action, Color, Piece, Ply, Square};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    /// Actions without what a flip revealed, since that is chance and not choice.
    Decisions,
    /// Whole plies, so that a vertex is one position.
    Outcomes,
}

/// An edge of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Token {
    Decision(Action),
    Outcome(Ply),
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decision(action) => action.fmt(f),
            Self::Outcome(ply) => ply.fmt(f),
        }
    }
}

impl View {
    pub(crate) const fn token(self, ply: Ply) -> Token {
        match self {
            Self::Decisions => Token::Decision(ply.action()),
            Self::Outcomes => Token::Outcome(ply),
        }
    }
}

/// One of the images of a game under the board's mirrors and the swap of colours.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Symmetry {
    mirrors_files: bool,
    mirrors_ranks: bool,
    swaps_colors: bool,
}

impl Symmetry {
    /// The image in which the first flip lies in a1 to b4, and the first player is red.
    pub(crate) fn settled_by(first: Ply) -> Self {
        match first {
            Ply::Flip(square, piece) => Self {
                mirrors_files: square.file() >= 2,
                mirrors_ranks: square.rank() >= 4,
                swaps_colors: piece.color == Color::Black,
            },
            Ply::Move(..) => Self::default(),
        }
    }

    pub(crate) fn ply(self, ply: Ply) -> Ply {
        match ply {
            Ply::Flip(square, Piece { color, kind }) => Ply::Flip(
                self.square(square),
                Piece::new(if self.swaps_colors { !color } else { color }, kind),
            ),
            Ply::Move(from, to) => Ply::Move(self.square(from), self.square(to)),
        }
    }

    fn square(self, square: Square) -> Square {
        let file = if self.mirrors_files { 3 - square.file() } else { square.file() };
        let rank = if self.mirrors_ranks { 7 - square.rank() } else { square.rank() };
        Square::new(file, rank).expect("a mirrored square is on the board")
    }
}
