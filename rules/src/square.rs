//! Squares, and sets of them.

use std::fmt::{self, Write};
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXorAssign, Not};
use std::str::FromStr;

use crate::notation::{ParseError, serde_as_text};

/// One of the 32 squares, on files a to d and ranks 1 to 8.
///
/// ```
/// use banqi_rules::Square;
///
/// let square: Square = "b3".parse()?;
/// assert_eq!((square.file(), square.rank(), square.index()), (1, 2, 9));
/// # Ok::<(), banqi_rules::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The square on a file (0 to 3) and a rank (0 to 7).
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 4 && rank < 8 {
            Some(Self(4 * rank + file))
        } else {
            None
        }
    }

    /// Every square, in the order a1, b1, c1, d1, a2, … d8.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..32).map(Self)
    }

    /// The square's place in [`Square::all`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// 0 for file a, up to 3 for file d.
    pub const fn file(self) -> u8 {
        self.0 % 4
    }

    /// 0 for rank 1, up to 7 for rank 8.
    pub const fn rank(self) -> u8 {
        self.0 / 4
    }

    /// The number of steps to `other` on an empty board.
    pub const fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()) + self.rank().abs_diff(other.rank())
    }

    /// The squares one step away.
    ///
    /// ```
    /// let corner: banqi_rules::Square = "a1".parse()?;
    /// let neighbors: Vec<_> = corner.neighbors().map(|square| square.to_string()).collect();
    /// assert_eq!(neighbors, ["b1", "a2"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn neighbors(self) -> Squares {
        Squares::from(self).neighbors()
    }

    pub(crate) const fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Self::new(file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
    }

    pub(crate) const fn to_ascii(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, rank] = self.to_ascii();
        f.write_char(file.into())?;
        f.write_char(rank.into())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let square = match *text.as_bytes() {
            [file, rank] => Self::from_ascii(file, rank),
            _ => None,
        };
        square.ok_or_else(|| ParseError::new(text, "a square", "squares run from a1 to d8"))
    }
}

serde_as_text!(Square);

const RANK_1: u32 = 0xf;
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
        (self.0 >> square.0) & 1 == 1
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
        let up = self.0 << 4;
        let down = self.0 >> 4;
        let right = (self.0 & !FILE_D) << 1;
        let left = (self.0 & !FILE_A) >> 1;
        Self(up | down | right | left)
    }

    /// The second occupied square in each direction from `from`: where a cannon would land.
    pub(crate) fn cannon_landings(self, from: Square) -> Self {
        let below = (1u32 << from.0) - 1;
        let above = !below << 1;
        let file = FILE_A << from.file();
        let rank = RANK_1 << (4 * from.rank());

        // In each direction the nearest piece is the screen, and the next one is the landing.
        let mut landings = 0;
        for line in [file, rank] {
            let ahead = self.0 & line & above;
            landings |= lowest_bit(ahead ^ lowest_bit(ahead));

            let behind = self.0 & line & below;
            landings |= highest_bit(behind ^ highest_bit(behind));
        }
        Self(landings)
    }
}

const fn lowest_bit(bits: u32) -> u32 {
    bits & bits.wrapping_neg()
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
