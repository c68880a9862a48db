//! The board and the choice of moves, which every dialect shares.

use banqi_rules::{Action, Ply, Position};

use crate::board::square;
use crate::quirks::Quirks;

pub(crate) struct Engine {
    pub(crate) position: Position,
    plies: usize,
    pub(crate) quirks: Quirks,
}

impl Engine {
    pub(crate) fn new(quirks: Quirks) -> Self {
        // With this quirk, it checks that it is told of that start. `_` stands for a space.
        let start = quirks.get("expects").map(|text| text.replace('_', " "));
        Self {
            position: start.map_or(Position::START, |text| text.parse().unwrap()),
            plies: 0,
            quirks,
        }
    }

    pub(crate) const fn set_up(&mut self, position: Position, plies: usize) {
        self.position = position;
        self.plies = plies;
    }

    pub(crate) fn play(&mut self, ply: Ply) {
        let is_jump = matches!(ply, Ply::Move(from, to) if from.distance(to) > 1);
        assert!(
            !(is_jump && self.quirks.has("no-cannons")),
            "cannons cannot jump"
        );
        self.position = self.position.play(ply).unwrap();
        self.plies += 1;
    }

    /// Chooses a capture if there is one. `None` means that the dialect is to answer nonsense.
    pub(crate) fn choose(&self) -> Option<Action> {
        self.quirks.reach("move");
        self.quirks.reach(&format!("ply{}", self.plies / 2 * 2));
        if self.quirks.has("illegal") {
            return Some(Action::Move(square(0), square(31)));
        }
        if self.quirks.has("nonsense") {
            return None;
        }

        let actions = self.position.legal_actions();
        let capture = self.position.legal_captures().first().copied();
        Some(capture.unwrap_or(actions[self.plies * 7 % actions.len()]))
    }
}
