//! Boards that lie on their side, as four rows of eight squares. A row is one of banqi's files.

use banqi_rules::{Piece, Position, Square};

/// A letter for each piece of `file`, and a digit for each run of empty squares.
pub(super) fn row(
    position: &Position,
    file: u8,
    face_down: char,
    letter: fn(Piece) -> char,
) -> String {
    let mut row = String::new();
    let mut gap = 0;
    for square in Square::all().filter(|square| square.file() == file) {
        if !position.occupied().contains(square) {
            gap += 1;
            continue;
        }
        if gap > 0 {
            row.push(char::from(b'0' + gap));
            gap = 0;
        }
        row.push(position.piece_at(square).map_or(face_down, letter));
    }

    if gap > 0 {
        row.push(char::from(b'0' + gap));
    }
    row
}
