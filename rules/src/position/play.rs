//! Checking and playing one ply.

use super::Position;
use crate::piece::{Color, Kind, Piece};
use crate::ply::{Action, Ply};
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

impl Position {
    /// Checks that the side to move may play `action`, and says why if it may not.
    #[inline]
    pub fn check(&self, action: Action) -> Result<(), IllegalPly> {
        match action {
            Action::Flip(square) if !self.face_down.contains(square) => {
                Err(IllegalPly::NotFaceDown(square))
            }
            Action::Flip(_) if self.side_to_move.is_some_and(|side| !self.has_pieces(side)) => {
                Err(IllegalPly::GameOver)
            }
            Action::Flip(_) => Ok(()),
            Action::Move(from, to) => self.check_move(from, to).map(|_| ()),
        }
    }

    /// The position after `ply`.
    ///
    /// ```
    /// use banqi_rules::{Color, IllegalPly, Position};
    ///
    /// let position = Position::START.play("d1(g)".parse()?)?;
    /// assert_eq!(position.side_to_move(), Some(Color::Red));
    /// assert!(matches!(position.play("d1(K)".parse()?), Err(IllegalPly::NotFaceDown(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn play(&self, ply: Ply) -> Result<Self, IllegalPly> {
        let mut next = *self;
        let mover: Color = match ply {
            Ply::Flip(square, piece) => {
                self.check(ply.action())?;
                if self.pool.count(piece) == 0 {
                    return Err(IllegalPly::NotInPool(piece));
                }
                next.pool.remove(piece);
                next.face_down ^= square.into();
                next.toggle(square, piece);
                self.side_to_move.unwrap_or(piece.color)
            }
            Ply::Move(from, to) => {
                let (piece, victim) = self.check_move(from, to)?;
                if let Some(victim) = victim {
                    next.toggle(to, victim);
                }
                next.toggle(from, piece);
                next.toggle(to, piece);
                piece.color
            }
        };
        next.side_to_move = Some(!mover);
        Ok(next)
    }

    /// The same board with the other side on turn. The rules have no pass, but searches use one.
    #[must_use]
    pub fn passed(&self) -> Self {
        Self {
            side_to_move: self.side_to_move.map(|side| !side),
            ..*self
        }
    }

    /// The piece that moves and the piece that it captures.
    #[inline]
    fn check_move(&self, from: Square, to: Square) -> Result<(Piece, Option<Piece>), IllegalPly> {
        let piece = self
            .piece_at(from)
            .filter(|piece| Some(piece.color) == self.side_to_move)
            .ok_or(IllegalPly::NotOwnPiece(from))?;
        if (self.face_down | self.face_up(piece.color)).contains(to) {
            return Err(IllegalPly::Blocked(to));
        }
        let victim = self.piece_at(to);
        match victim {
            Some(_) if self.victims(piece, from).contains(to) => Ok((piece, victim)),
            Some(_) if piece.kind == Kind::Cannon => Err(IllegalPly::NoScreen),
            _ if !from.neighbors().contains(to) => Err(IllegalPly::NotOneStep),
            Some(victim) => Err(IllegalPly::Outranked(piece, victim)),
            None => Ok((piece, None)),
        }
    }
}
