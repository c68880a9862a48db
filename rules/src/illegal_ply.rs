use crate::piece::Piece;
use crate::square::Square;

/// Why an action or a ply is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalPly {
    /// A flip of an empty square or a face-up piece.
    #[error("{0} holds no face-down piece")]
    NotFaceDown(Square),
    /// A flip that shows a piece of which none is face down.
    #[error("no {0} is left face down")]
    NotInPool(Piece),
    /// A move from a square without a face-up piece of the side to move.
    #[error("{0} holds no face-up piece of the side to move")]
    NotOwnPiece(Square),
    /// A move that is neither a step nor a cannon's capture.
    #[error("a piece moves one square along a rank or file")]
    NotOneStep,
    /// A move onto one's own piece or a face-down one.
    #[error("{0} holds a face-down piece or one of the mover's own")]
    Blocked(Square),
    /// A capture that the ranks forbid.
    #[error("{0} cannot capture {1}")]
    Outranked(Piece, Piece),
    /// A cannon's capture without exactly one piece between.
    #[error("a cannon captures along a rank or file, over exactly one piece")]
    NoScreen,
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
}
