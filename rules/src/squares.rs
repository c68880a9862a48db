use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXorAssign, Not};

use crate::square::Square;

const FILE_A: u32 = 0x1111_1111;
const FILE_D: u32 = 0x8888_8888;

/// A set of squares, as a bitboard. Iterating takes them out from a1 to d8.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares(pub(crate) u32);

impl Squares {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// The whole board.
    pub const ALL: Self = Self(u32::MAX);

    /// The set as bits: bit `n` is the square whose [`Square::index`] is `n`.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether `square` is in the set.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.0 & 1 == 1
    }

    /// The number of squares in the set.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set has no square.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The squares one step away from any square of the set.
    #[inline]
    #[must_use]
    pub const fn neighbors(self) -> Self {
        Self(self.0 << 4 | self.0 >> 4 | (self.0 & !FILE_D) << 1 | (self.0 & !FILE_A) >> 1)
    }

    /// The second occupied square in each direction from `from`: where a cannon would land.
    pub(crate) fn cannon_landings(self, from: Square) -> Self {
        let below = (1u32 << from.0) - 1;
        let above = !below << 1;
        let lines = [FILE_A << from.file(), 0xf << (4 * from.rank())];
        let mut landings = 0;
        for line in lines {
            let ahead = self.0 & line & above;
            let past_screen = ahead & ahead.wrapping_sub(1);
            landings |= past_screen & past_screen.wrapping_neg();

            let behind = self.0 & line & below;
            landings |= highest_bit(behind ^ highest_bit(behind));
        }
        Self(landings)
    }
}

fn highest_bit(bits: u32) -> u32 {
    bits.checked_ilog2().map_or(0, |place| 1 << place)
}

impl From<Square> for Squares {
    #[inline]
    fn from(square: Square) -> Self {
        Self(1 << square.0)
    }
}

#[expect(
    clippy::copy_iterator,
    reason = "a bitboard is a number, and callers keep their copy"
)]
impl Iterator for Squares {
    type Item = Square;

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a bit's place is below 32")]
    fn next(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let lowest = Square(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(lowest)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl BitAnd for Squares {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Squares {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl BitOrAssign for Squares {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitXorAssign for Squares {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
