//! What is checked, and how far the check has come.

use std::collections::{BTreeMap, BTreeSet};

use banqi_rules::{Kind, Ply, Position};

/// A ply counts as understood once the player has made this many legal moves after it.
const MOVES_TO_CONFIRM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// No step of its own: finding the engine's program.
    Start,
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
    /// No step of its own: any move that does not come, whichever step is pending.
    MovingInTime,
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
            Self::Start => "start",
            Self::Login => "login",
            Self::Handshake => "handshake",
            Self::FirstSeat => "first seat",
            Self::Flips => "flips",
            Self::Captures => "captures",
            Self::CannonJump => "cannon jump",
            Self::GameEnd => "end of a game",
            Self::SecondSeat => "second seat",
            Self::PlayingOn => "playing on",
            Self::MovingInTime => "moving in time",
        }
    }

    /// The step that `ply` puts to the test, when it is played in `position`.
    pub(crate) fn shown_by(ply: Ply, position: &Position) -> Option<Self> {
        let Ply::Move(from, to) = ply else {
            return Some(Self::Flips);
        };
        if !position.occupied().contains(to) {
            return None;
        }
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
    /// The plies of this game that test a step, until the player has shown that it understood them.
    unconfirmed: BTreeMap<Step, TestPly>,
}

#[derive(Debug)]
struct TestPly {
    ply: Ply,
    legal_moves_since: usize,
}

impl Checklist {
    /// Marks the step as passed. Returns whether it had not passed before.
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

    /// Notes that the player was told of `ply`, which was played in `position`.
    pub(crate) fn told(&mut self, ply: Ply, position: &Position) {
        if let Some(step) = Step::shown_by(ply, position).filter(|&step| self.wants(step)) {
            self.unconfirmed.insert(
                step,
                TestPly {
                    ply,
                    legal_moves_since: 0,
                },
            );
        }
    }

    /// Counts a legal move, and gives the steps that it confirms.
    pub(crate) fn moved_legally(&mut self) -> Vec<(Step, Ply)> {
        let confirmed = self.unconfirmed.extract_if(.., |_, test| {
            test.legal_moves_since += 1;
            test.legal_moves_since == MOVES_TO_CONFIRM
        });
        confirmed.map(|(step, test)| (step, test.ply)).collect()
    }

    /// The kind of ply under test that the player was told of just now.
    pub(crate) fn in_doubt(&self) -> Option<Step> {
        self.unconfirmed
            .iter()
            .find(|(_, test)| test.legal_moves_since == 0)
            .map(|(&step, _)| step)
    }

    pub(crate) fn first_open(&self) -> Option<Step> {
        Step::ALL.into_iter().find(|&step| !self.has_passed(step))
    }
}
