//! What an opening shows of a deal.

use std::fmt::{self, Write};

use crate::piece::Piece;
use crate::ply::Ply;
use crate::pool::Pool;
use crate::position::Position;
use crate::square::{Square, Squares};

/// Where the pieces start, as far as that is known before the players choose anything. It prints as
/// 32 letters, with `X` for a square that is still to be dealt and `-` for an empty one.
pub(crate) struct Layout {
    pub(crate) shown: [Option<Piece>; 32],
    pub(crate) face_down: Squares,
    pub(crate) empty: Squares,
    pub(crate) pool: Pool,
    pub(crate) captured: Pool,
}

impl Layout {
    /// A flip that cannot be played is passed over, since a record may hold anything.
    pub(crate) fn of(start: &Position, forced: &[Ply]) -> Self {
        let mut layout = Self {
            shown: [None; 32],
            face_down: start.face_down(),
            empty: !start.occupied(),
            pool: *start.pool(),
            captured: Pool::EMPTY,
        };
        for square in Square::all() {
            layout.shown[square.index()] = start.piece_at(square);
        }
        for piece in Piece::all() {
            for _ in start.alive(piece)..piece.kind.starting_count().into() {
                layout.captured.add(piece);
            }
        }

        for &ply in forced {
            if let Ply::Flip(square, piece) = ply
                && layout.face_down.contains(square)
                && layout.pool.count(piece) > 0
            {
                layout.shown[square.index()] = Some(piece);
                layout.face_down ^= square.into();
                layout.pool.remove(piece);
            }
        }
        layout
    }

    /// Whether a game with these 32 pieces could have begun like this.
    pub(crate) fn fits(&self, pieces: &[Piece]) -> bool {
        let mut squares = self.shown.iter().zip(pieces);
        self.empty.is_empty() && squares.all(|(shown, dealt)| shown.is_none_or(|own| own == *dealt))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Square::all().try_for_each(|square| match self.shown[square.index()] {
            Some(piece) => f.write_char(piece.letter()),
            None if self.empty.contains(square) => f.write_char('-'),
            None => f.write_char('X'),
        })
    }
}
