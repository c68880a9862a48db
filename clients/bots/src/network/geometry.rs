//! The board as one piece sees it. The board is mirrored until the piece stands in the quarter of
//! a1, so a position and its mirror images get the same value.

use super::OFFSETS;
use crate::board::FACE_DOWN;

/// Another square lies 1 file to the left to 3 to the right, and 3 ranks down to 7 up.
const FILE_OFFSETS: usize = 5;
const RANK_OFFSETS: usize = 11;

/// For the viewer's square and another one, the number of the way between them. The viewer's own
/// square has a number for each of the eight squares of the quarter, which tells of the edges.
static OFFSET: [[u8; 32]; 32] = {
    let mut table = [[0; 32]; 32];
    let mut pair = 0;
    while pair < 32 * 32 {
        let viewer = pair / 32;
        let other = pair % 32;
        let (file, rank) = mirrored(viewer, viewer);
        let (other_file, other_rank) = mirrored(viewer, other);
        table[viewer][other] = if viewer == other {
            FILE_OFFSETS * RANK_OFFSETS + 2 * rank + file
        } else {
            FILE_OFFSETS * (other_rank + 3 - rank) + (other_file + 1 - file)
        } as u8;
        pair += 1;
    }
    table
};

/// For the viewer's colour and an occupant, the occupant with the viewer's colour first.
static RELATIVE: [[u8; 16]; 2] = {
    let mut table = [[FACE_DOWN as u8; 16]; 2];
    let mut piece = 0;
    while piece < 14 {
        table[0][piece] = piece as u8;
        table[1][piece] = (piece as u8 + 7) % 14;
        piece += 1;
    }
    table
};

/// The file and rank of `square`, as seen from `viewer`.
const fn mirrored(viewer: usize, square: usize) -> (usize, usize) {
    let file_mirror = if viewer % 4 < 2 { 0 } else { 3 };
    let rank_mirror = if viewer / 4 < 4 { 0 } else { 7 };
    ((square % 4) ^ file_mirror, (square / 4) ^ rank_mirror)
}

/// Which of its rows a viewer of `color` on the square `viewer` adds for `occupant` on `square`.
#[inline]
pub(super) fn relation(color: usize, viewer: usize, occupant: usize, square: usize) -> usize {
    let occupant = usize::from(RELATIVE[color % 2][occupant % 16]);
    OFFSETS * occupant + usize::from(OFFSET[viewer % 32][square % 32])
}

/// The direction of a move as its piece sees it: right, left, up or down.
pub(super) const fn direction(from: usize, to: usize) -> usize {
    let (file, rank) = mirrored(from, from);
    let (to_file, to_rank) = mirrored(from, to);
    if to_rank == rank {
        (to_file < file) as usize
    } else {
        2 + (to_rank < rank) as usize
    }
}

/// A bit of the census, with the viewer's colour first.
pub(super) const fn relative_bit(color: usize, bit: usize) -> usize {
    bit ^ (16 * color)
}
