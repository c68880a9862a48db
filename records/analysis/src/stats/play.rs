//! What a player could have done on one turn, and did.

use banqi_rules::{Action, Ply, Position, Squares};

pub(super) struct Turn {
    pub(super) actions: usize,
    /// The actions, with each flip counted once for each different piece that it may show.
    pub(super) outcomes: usize,
    /// Whether it made a capture after which the capturer is safe. `None` if there was none.
    pub(super) took_free_capture: Option<bool>,
    /// Whether a piece that was under threat no longer is. `None` if there was none.
    pub(super) saved_a_piece: Option<bool>,
}

impl Turn {
    pub(super) fn of(before: &Position, ply: Ply, after: &Position) -> Self {
        let actions = before.legal_actions().len();
        let flips = before.face_down().len();
        let kinds = before.pool().counts().count();
        let outcomes = actions - flips + flips * kinds;
        let Some(own) = before.side_to_move() else {
            return Self {
                actions,
                outcomes,
                took_free_capture: None,
                saved_a_piece: None,
            };
        };
        let is_free = |&&action: &&Action| {
            let Action::Move(from, to) = action else {
                return false;
            };
            before
                .play(Ply::Move(from, to))
                .is_ok_and(|next| !next.threatened(own).contains(to))
        };
        let captures = before.legal_captures();
        let free: Vec<_> = captures.iter().filter(is_free).collect();

        // A threatened piece that moves is followed to its new square.
        let mut threatened = before.threatened(own);
        if let Ply::Move(from, to) = ply
            && threatened.contains(from)
        {
            threatened ^= Squares::from(from) | to.into();
        }

        Self {
            actions,
            outcomes,
            took_free_capture: (!free.is_empty()).then(|| free.contains(&&ply.action())),
            saved_a_piece: (!threatened.is_empty())
                .then(|| !(threatened & !after.threatened(own)).is_empty()),
        }
    }
}
