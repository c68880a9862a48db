//! The board, its legal actions, and playing one ply.

mod text;

use crate::actions::Actions;
use crate::illegal_ply::IllegalPly;
use crate::piece::{Color, Kind, Piece};
use crate::ply::{Action, Ply};
use crate::pool::Pool;
use crate::square::{Square, Squares};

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
    ///
    /// ```
    /// use banqi_rules::{Piece, Position};
    ///
    /// let position = Position::START.play("d1(g)".parse()?)?;
    /// assert_eq!(position.piece_at("d1".parse()?), Piece::from_letter('g'));
    /// assert_eq!(position.piece_at("d2".parse()?), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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

    /// Everything that the side to move may do: captures first, then steps, then flips.
    /// A side with no piece left may do nothing, not even flip.
    ///
    /// ```
    /// let position: banqi_rules::Position = "X3/4/4/4/4/4/p3/G3 r k".parse()?;
    /// let actions: Vec<_> = position.legal_actions().iter().map(ToString::to_string).collect();
    /// assert_eq!(actions, ["a1-a2", "a1-b1", "a8"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn legal_actions(&self) -> Actions {
        let mut actions = self.legal_captures();
        if let Some(side) = self.side_to_move {
            if !self.has_pieces(side) {
                return actions;
            }
            let empty = !self.occupied();
            for from in self.face_up(side) {
                let targets = from.neighbors() & empty;
                actions.0.extend(targets.map(|to| Action::Move(from, to)));
            }
        }
        actions.0.extend(self.face_down.map(Action::Flip));
        actions
    }

    /// The legal actions that capture.
    ///
    /// ```
    /// // The cannon on a1 jumps the face-down piece on a2.
    /// let position: banqi_rules::Position = "k3/4/4/4/4/4/X3/C3 r p".parse()?;
    /// assert_eq!(position.legal_captures()[..], ["a1-a8".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn legal_captures(&self) -> Actions {
        let mut actions = Actions::default();
        let Some(side) = self.side_to_move else {
            return actions;
        };
        for kind in Kind::ALL {
            let piece = Piece::new(side, kind);
            for from in self.squares_of(piece) {
                let targets = self.victims(piece, from);
                actions.0.extend(targets.map(|to| Action::Move(from, to)));
            }
        }
        actions
    }

    /// Whether the side to move has any legal action.
    pub fn can_act(&self) -> bool {
        let Some(side) = self.side_to_move else {
            return true;
        };
        let can_step = !(self.face_up(side).neighbors() & !self.occupied()).is_empty();
        let can_flip = !self.face_down.is_empty() && self.has_pieces(side);
        can_step || can_flip || !self.threatened(!side).is_empty()
    }

    /// The face-up pieces of `color` that its enemy could capture if it were on turn.
    ///
    /// ```
    /// use banqi_rules::{Color, Position};
    ///
    /// let position: Position = "4/4/4/4/4/4/p3/K3 r -".parse()?;
    /// assert!(position.threatened(Color::Red).contains("a1".parse()?));
    /// assert!(position.threatened(Color::Black).is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn threatened(&self, color: Color) -> Squares {
        let mut threatened = Squares::EMPTY;
        for kind in Kind::ALL {
            let enemy = Piece::new(!color, kind);
            for from in self.squares_of(enemy) {
                threatened |= self.victims(enemy, from);
            }
        }
        threatened
    }

    /// The enemies that `piece` would attack from `from`.
    #[inline]
    fn victims(&self, piece: Piece, from: Square) -> Squares {
        let enemies = self.face_up(!piece.color);
        if piece.kind == Kind::Cannon {
            return self.occupied().cannon_landings(from) & enemies;
        }

        let adjacent = from.neighbors() & enemies;
        if adjacent.is_empty() {
            return adjacent;
        }
        let prey = Kind::ALL
            .into_iter()
            .filter(|&victim| piece.kind.captures_by_step(victim))
            .fold(Squares::EMPTY, |prey, victim| {
                prey | self.by_kind[victim as usize]
            });
        adjacent & prey
    }

    /// Checks that the side to move may play `action`.
    ///
    /// ```
    /// use banqi_rules::Position;
    ///
    /// let position: Position = "4/4/4/4/4/4/p3/K3 r -".parse()?;
    /// assert!(position.check("a1-b1".parse()?).is_ok());
    /// assert!(position.check("a1-a2".parse()?).is_err(), "a king cannot capture a pawn");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails with the rule that the action breaks.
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
    ///
    /// # Errors
    ///
    /// Fails if [`Position::check`] refuses the action, or if the ply reveals a piece of which
    /// none is face down.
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
                // The first flip gives its colour to the mover.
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

    /// Flips that lead here from the usual start, if any do. None do once a piece is captured.
    ///
    /// ```
    /// use banqi_rules::Position;
    ///
    /// let position = Position::START.play("d1(g)".parse()?)?.play("a1(K)".parse()?)?;
    /// assert_eq!(position.flips_from_start(), Some(vec!["d1(g)".parse()?, "a1(K)".parse()?]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn flips_from_start(&self) -> Option<Vec<Ply>> {
        let flip = |square| Some(Ply::Flip(square, self.piece_at(square)?));
        let mut flips: Vec<_> = Square::all().filter_map(flip).collect();
        let lead_here = |flips: &[Ply]| {
            let mut plies = flips.iter();
            plies.try_fold(Self::START, |position, &ply| position.play(ply)) == Ok(*self)
        };

        // The first flip decides which side is to move in the end, so each is tried in that place.
        for _ in 0..=flips.len() {
            if lead_here(&flips) {
                return Some(flips);
            }
            let by_one = flips.len().min(1);
            flips.rotate_left(by_one);
        }
        None
    }

    /// The same board with the other side on turn. The rules have no pass, but searches use one.
    #[must_use]
    pub fn passed(&self) -> Self {
        Self {
            side_to_move: self.side_to_move.map(|side| !side),
            ..*self
        }
    }

    /// Checks a move, and returns the piece that moves and the piece that it captures.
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

    /// Puts `piece` on `square`, or takes it off if it stands there.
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
