use std::fmt::{self, Write};
use std::ops::Not;

use crate::notation::keywords;

/// The colour of a piece. Which player has it is settled by the first flip: see [`crate::Seat`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// Upper case in notation.
    Red,
    /// Lower case in notation.
    Black,
}

keywords!(Color, "a colour", { Red => "red", Black => "black" });

impl Color {
    /// Red, then black.
    pub const ALL: [Self; 2] = [Self::Red, Self::Black];
}

impl Not for Color {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Red => Self::Black,
            Self::Black => Self::Red,
        }
    }
}

/// A kind of piece. The variants run from the highest rank to the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// `K`, 帥 or 將.
    King,
    /// `G`, 仕 or 士.
    Guard,
    /// `M`, 相 or 象.
    Minister,
    /// `R`, 俥 or 車.
    Rook,
    /// `N`, 傌 or 馬.
    Knight,
    /// `C`, 炮 or 包.
    Cannon,
    /// `P`, 兵 or 卒.
    Pawn,
}

impl Kind {
    /// Every kind, highest rank first.
    pub const ALL: [Self; 7] = [
        Self::King,
        Self::Guard,
        Self::Minister,
        Self::Rook,
        Self::Knight,
        Self::Cannon,
        Self::Pawn,
    ];

    /// How many of this kind each colour starts with.
    pub const fn starting_count(self) -> u8 {
        match self {
            Self::King => 1,
            Self::Pawn => 5,
            _ => 2,
        }
    }

    /// Whether this kind takes an adjacent enemy `victim`. A cannon never does: it must jump.
    ///
    /// ```
    /// use banqi_rules::Kind;
    ///
    /// assert!(Kind::Pawn.captures_by_step(Kind::King));
    /// assert!(!Kind::King.captures_by_step(Kind::Pawn));
    /// ```
    #[inline]
    pub const fn captures_by_step(self, victim: Self) -> bool {
        match (self, victim) {
            (Self::Cannon, _) | (Self::King, Self::Pawn) => false,
            (Self::Pawn, Self::King) => true,
            _ => self as u8 <= victim as u8,
        }
    }
}

/// A piece: a colour and a kind. It prints as its letter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Its colour.
    pub color: Color,
    /// Its kind.
    pub kind: Kind,
}

const LETTERS: &[u8; 14] = b"KGMRNCPkgmrncp";
const CHARACTERS: [char; 14] = [
    '帥', '仕', '相', '俥', '傌', '炮', '兵', '將', '士', '象', '車', '馬', '包', '卒',
];

impl Piece {
    /// The piece of that colour and kind.
    #[inline]
    pub const fn new(color: Color, kind: Kind) -> Self {
        Self { color, kind }
    }

    /// The 14 different pieces, in the order `KGMRNCPkgmrncp`.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..14).map(|index| Self::new(Color::ALL[index / 7], Kind::ALL[index % 7]))
    }

    /// The piece's place in [`Piece::all`].
    #[inline]
    pub const fn index(self) -> usize {
        7 * self.color as usize + self.kind as usize
    }

    /// Its letter: upper case for red, lower case for black.
    pub const fn letter(self) -> char {
        LETTERS[self.index()] as char
    }

    /// The Chinese character written on it.
    pub const fn character(self) -> char {
        CHARACTERS[self.index()]
    }

    /// The piece that has this letter.
    ///
    /// ```
    /// use banqi_rules::{Color, Kind, Piece};
    ///
    /// assert_eq!(Piece::from_letter('c'), Some(Piece::new(Color::Black, Kind::Cannon)));
    /// assert_eq!(Piece::from_letter('Q'), None);
    /// ```
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::all().find(|piece| piece.letter() == letter)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
