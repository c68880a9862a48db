//! The images of a game under the board's mirrors and the swap of colours.

use banqi_rules::{Action, Color, Piece, Ply, Square};

/// One image. Applying it twice gives the original, and the default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    mirrors_files: bool,
    mirrors_ranks: bool,
    swaps_colors: bool,
}

impl Symmetry {
    /// The image in which the first flip lies in a1 to b4, and the first player is red.
    pub fn of_first_ply(first: Ply) -> Self {
        match first {
            Ply::Flip(square, piece) => Self {
                mirrors_files: square.file() >= 2,
                mirrors_ranks: square.rank() >= 4,
                swaps_colors: piece.color == Color::Black,
            },
            Ply::Move(..) => Self::default(),
        }
    }

    pub fn ply(self, ply: Ply) -> Ply {
        match ply {
            Ply::Flip(square, piece) => Ply::Flip(self.square(square), self.piece(piece)),
            Ply::Move(from, to) => Ply::Move(self.square(from), self.square(to)),
        }
    }

    pub fn action(self, action: Action) -> Action {
        match action {
            Action::Flip(square) => Action::Flip(self.square(square)),
            Action::Move(from, to) => Action::Move(self.square(from), self.square(to)),
        }
    }

    pub fn piece(self, Piece { color, kind }: Piece) -> Piece {
        Piece::new(if self.swaps_colors { !color } else { color }, kind)
    }

    #[expect(clippy::missing_panics_doc, reason = "an image is on the board")]
    pub fn square(self, square: Square) -> Square {
        let file = if self.mirrors_files {
            3 - square.file()
        } else {
            square.file()
        };
        let rank = if self.mirrors_ranks {
            7 - square.rank()
        } else {
            square.rank()
        };
        Square::new(file, rank).expect("a mirrored square is on the board")
    }
}
