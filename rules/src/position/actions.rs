//! Legal actions and threats.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use super::Position;
use crate::piece::{Color, Kind, Piece};
use crate::ply::Action;
use crate::square::Square;
use crate::squares::Squares;

/// 32 flips, four steps for each of 16 pieces and four jumps for each cannon bound the count.
const MOST_ACTIONS: usize = 32 + 4 * 16 + 4 * 2;

/// A list of actions that lives on the stack. Use it as a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Actions(ArrayVec<Action, MOST_ACTIONS>);

impl Deref for Actions {
    type Target = [Action];

    fn deref(&self) -> &[Action] {
        &self.0
    }
}

impl DerefMut for Actions {
    fn deref_mut(&mut self) -> &mut [Action] {
        &mut self.0
    }
}

impl Position {
    /// Everything that the side to move may do: captures first, then steps, then flips.
    /// A side with no piece left may do nothing, not even flip.
    pub fn legal_actions(&self) -> Actions {
        let mut actions = self.legal_captures();
        if let Some(side) = self.side_to_move {
            if !self.has_pieces(side) {
                return actions;
            }
            let empty = !self.occupied();
            for from in self.face_up(side) {
                actions
                    .0
                    .extend((from.neighbors() & empty).map(|to| Action::Move(from, to)));
            }
        }
        actions.0.extend(self.face_down.map(Action::Flip));
        actions
    }

    /// The legal actions that capture.
    pub fn legal_captures(&self) -> Actions {
        let mut actions = Actions::default();
        let Some(side) = self.side_to_move else {
            return actions;
        };
        for kind in Kind::ALL {
            let piece = Piece::new(side, kind);
            for from in self.squares_of(piece) {
                actions
                    .0
                    .extend(self.victims(piece, from).map(|to| Action::Move(from, to)));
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
    pub(super) fn victims(&self, piece: Piece, from: Square) -> Squares {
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
}
