//! Squares by number, from a1 to d8.

use banqi_rules::{Piece, Position, Square};

pub(crate) fn square(index: u8) -> Square {
    Square::new(index % 4, index / 4).unwrap()
}

/// The squares from a1 to d8, in `KGMRNCPkgmrncp`, `X` and `-`.
pub(crate) fn letters(position: &Position) -> String {
    let letter = |at| match position.piece_at(at) {
        Some(piece) => Piece::letter(piece),
        None if position.face_down().contains(at) => 'X',
        None => '-',
    };
    (0..32).map(square).map(letter).collect()
}
