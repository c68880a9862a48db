use std::fmt::{self, Write};
use std::str::FromStr;

use crate::notation::{ParseError, serde_as_text};
use crate::squares::Squares;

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
    #[inline]
    pub fn neighbors(self) -> Squares {
        Squares::from(self).neighbors()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(char::from(b'a' + self.file()))?;
        f.write_char(char::from(b'1' + self.rank()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Square {
    pub(crate) const fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        Self::new(file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match *text.as_bytes() {
            [file, rank] => Self::from_ascii(file, rank),
            _ => None,
        }
        .ok_or_else(|| ParseError::new(text, "a square", "squares run from a1 to d8"))
    }
}

serde_as_text!(Square);
