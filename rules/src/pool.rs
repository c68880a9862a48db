use std::fmt;

use crate::piece::Piece;

/// The pieces that are still face down. Everyone knows which they are, but not where.
///
/// A flip reveals `piece` with probability `pool.count(piece) / pool.len()`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pool([u8; 14]);

impl Pool {
    pub(crate) const EMPTY: Self = Self([0; 14]);

    /// All 32 pieces.
    pub const FULL: Self = Self([1, 2, 2, 2, 2, 2, 5, 1, 2, 2, 2, 2, 2, 5]);

    /// How many of `piece` are face down.
    #[inline]
    pub const fn count(&self, piece: Piece) -> u8 {
        self.0[piece.index()]
    }

    /// How many pieces are face down.
    pub fn len(&self) -> usize {
        self.0.iter().map(|&count| usize::from(count)).sum()
    }

    /// Whether every piece has been flipped.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// Each piece that a flip may reveal, with its count, in the order `KGMRNCPkgmrncp`.
    ///
    /// ```
    /// let position: banqi_rules::Position = "4/4/4/4/4/4/XXX1/K3 b Ppp".parse()?;
    /// let counts = position.pool().counts().map(|(piece, count)| (piece.letter(), count));
    /// assert_eq!(counts.collect::<Vec<_>>(), [('P', 1), ('p', 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn counts(&self) -> impl Iterator<Item = (Piece, u8)> + Clone + use<> {
        Piece::all().zip(self.0).filter(|&(_, count)| count > 0)
    }

    /// The face-down pieces one by one, so a piece comes as often as it is there.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> + Clone + use<> {
        self.counts()
            .flat_map(|(piece, count)| std::iter::repeat_n(piece, count.into()))
    }

    pub(crate) fn add(&mut self, piece: Piece) {
        self.0[piece.index()] = self.count(piece).saturating_add(1);
    }

    pub(crate) fn remove(&mut self, piece: Piece) {
        self.0[piece.index()] -= 1;
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("-");
        }
        self.pieces().try_for_each(|piece| piece.fmt(f))
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pool({self})")
    }
}
