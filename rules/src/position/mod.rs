mod actions;
mod play;
mod text;

pub use actions::Actions;
pub use play::IllegalPly;

use crate::piece::{Color, Kind, Piece};
use crate::pool::Pool;
use crate::square::Square;
use crate::squares::Squares;

/// The board as both players see it: face-up pieces, face-down squares, the face-down pool and
/// the side to move. It knows nothing of the deal.
///
/// Its notation is the ranks from 8 down to 1, the side to move, and the pool:
///
/// ```
/// use banqi_rules::Position;
///
/// let position: Position = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp".parse()?;
/// assert_eq!(position.legal_actions().len(), 13);
/// # Ok::<(), banqi_rules::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    by_color: [Squares; 2],
    by_kind: [Squares; 7],
    face_down: Squares,
    pool: Pool,
    side_to_move: Option<Color>,
}

impl Position {
    /// All 32 pieces face down.
    pub const START: Self = Self {
        by_color: [Squares::EMPTY; 2],
        by_kind: [Squares::EMPTY; 7],
        face_down: Squares::ALL,
        pool: Pool::FULL,
        side_to_move: None,
    };

    /// The colour on turn, or `None` before the first flip.
    #[inline]
    pub const fn side_to_move(&self) -> Option<Color> {
        self.side_to_move
    }

    /// The pieces that are face down.
    #[inline]
    pub const fn pool(&self) -> &Pool {
        &self.pool
    }

    /// The squares that hold a face-down piece.
    #[inline]
    pub const fn face_down(&self) -> Squares {
        self.face_down
    }

    /// The squares that hold a face-up piece of `color`.
    #[inline]
    pub const fn face_up(&self, color: Color) -> Squares {
        self.by_color[color as usize]
    }

    /// The squares on which `piece` stands face up.
    #[inline]
    pub fn squares_of(&self, piece: Piece) -> Squares {
        self.face_up(piece.color) & self.by_kind[piece.kind as usize]
    }

    /// The squares that hold any piece, face up or down.
    #[inline]
    pub fn occupied(&self) -> Squares {
        self.by_color[0] | self.by_color[1] | self.face_down
    }

    /// The face-up piece on `square`.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = Color::ALL
            .into_iter()
            .find(|&color| self.face_up(color).contains(square))?;
        let kind = Kind::ALL
            .into_iter()
            .find(|&kind| self.by_kind[kind as usize].contains(square))?;
        Some(Piece::new(color, kind))
    }

    /// How many of `piece` have not been captured, face up or down.
    #[inline]
    pub fn alive(&self, piece: Piece) -> usize {
        self.squares_of(piece).len() + usize::from(self.pool.count(piece))
    }

    /// Whether `color` has any piece left, face up or down.
    #[inline]
    pub fn has_pieces(&self, color: Color) -> bool {
        !self.face_up(color).is_empty()
            || Kind::ALL
                .into_iter()
                .any(|kind| self.pool.count(Piece::new(color, kind)) > 0)
    }

    fn toggle(&mut self, square: Square, piece: Piece) {
        self.by_color[piece.color as usize] ^= square.into();
        self.by_kind[piece.kind as usize] ^= square.into();
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}
