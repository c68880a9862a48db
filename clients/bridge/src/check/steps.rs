//! What is checked, and how far the check has come.

use std::collections::{BTreeMap, BTreeSet};

use banqi_rules::{Kind, Ply, Position};

/// A ply counts as understood once the player has made this many legal moves after it.
const MOVES_TO_CONFIRM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Login,
    Handshake,
    FirstSeat,
    Flips,
    Captures,
    CannonJump,
    GameEnd,
    SecondSeat,
    /// No step of its own: any ply that is not under test.
    PlayingOn,
}

impl Step {
    const ALL: [Self; 8] = [
        Self::Login,
        Self::Handshake,
        Self::FirstSeat,
        Self::Flips,
        Self::Captures,
        Self::CannonJump,
        Self::GameEnd,
        Self::SecondSeat,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Login => "login",
            Self::Handshake => "handshake",
            Self::FirstSeat => "first seat",
            Self::Flips => "flips",
            Self::Captures => "captures",
            Self::CannonJump => "cannon jump",
            Self::GameEnd => "end of a game",
            Self::SecondSeat => "second seat",
            Self::PlayingOn => "playing on",
        }
    }

    /// The step that `ply` puts to the test, when it is played in `position`.
    pub(crate) fn shown_by(ply: Ply, position: &Position) -> Option<Self> {
        let Ply::Move(from, to) = ply else {
            return Some(Self::Flips);
        };
        position.piece_at(to)?;
        let is_jump = position.piece_at(from)?.kind == Kind::Cannon;
        Some(if is_jump {
            Self::CannonJump
        } else {
            Self::Captures
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Checklist {
    passed: BTreeSet<Step>,
    /// Plies of this game that the player was told of, and its legal moves since.
    unconfirmed: BTreeMap<Step, (Ply, usize)>,
}

impl Checklist {
    /// Whether the step has passed only now.
    pub(crate) fn pass(&mut self, step: Step) -> bool {
        self.passed.insert(step)
    }

    pub(crate) fn has_passed(&self, step: Step) -> bool {
        self.passed.contains(&step)
    }

    /// Whether a ply of this kind is still to be played.
    pub(crate) fn wants(&self, step: Step) -> bool {
        !self.has_passed(step) && !self.unconfirmed.contains_key(&step)
    }

    pub(crate) fn new_game(&mut self) {
        self.unconfirmed.clear();
    }

    pub(crate) fn told(&mut self, ply: Ply, position: &Position) {
        if let Some(step) = Step::shown_by(ply, position).filter(|&step| self.wants(step)) {
            self.unconfirmed.insert(step, (ply, 0));
        }
    }

    /// Counts a legal move, and gives the steps that it confirms.
    pub(crate) fn moved_legally(&mut self) -> Vec<(Step, Ply)> {
        let confirmed = self.unconfirmed.extract_if(.., |_, (_, moves)| {
            *moves += 1;
            *moves == MOVES_TO_CONFIRM
        });
        confirmed.map(|(step, (ply, _))| (step, ply)).collect()
    }

    /// The kind of ply under test that the player was told of just now.
    pub(crate) fn in_doubt(&self) -> Option<Step> {
        self.unconfirmed
            .iter()
            .find(|(_, (_, moves))| *moves == 0)
            .map(|(&step, _)| step)
    }

    pub(crate) fn first_open(&self) -> Option<Step> {
        Step::ALL.into_iter().find(|&step| !self.has_passed(step))
    }
}
