//! The draw rules, and the history that they need.

use std::fmt;

use crate::notation::keywords;
use crate::ply::Ply;
use crate::position::Position;

/// A reading of "threefold repetition".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repetition {
    /// The same position, with the same side to move, stands for the third time.
    #[default]
    Position,
    /// The last plies are one block played three times in a row, none a flip or a capture.
    Cycle,
}

keywords!(Repetition, "a repetition rule", { Position => "position", Cycle => "cycle" });

/// The rules that differ from event to event. The default is the published tournament rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rules {
    /// The game is drawn on this many consecutive plies without a capture or a flip.
    pub no_progress: u32,
    /// When repeating draws the game.
    pub repetition: Repetition,
}

impl Rules {
    /// Rules with this no-progress limit and this reading of repetition.
    ///
    /// ```
    /// use banqi_rules::{Repetition, Rules};
    ///
    /// assert_eq!(Rules::new(180, Repetition::Position), Rules::default());
    /// ```
    pub const fn new(no_progress: u32, repetition: Repetition) -> Self {
        Self {
            no_progress,
            repetition,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(180, Repetition::Position)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "no_progress {}, repetition by {}",
            self.no_progress, self.repetition
        )
    }
}

/// Whether `current` stood twice in `earlier`, the positions since the last flip or capture.
pub(crate) fn is_threefold_position(current: &Position, earlier: &[Position]) -> bool {
    let same_side = earlier.iter().rev().skip(1).step_by(2);
    let mut repetitions = same_side.filter(|&position| position == current);
    repetitions.nth(1).is_some()
}

/// Whether `quiet`, the plies since the last flip or capture, end in a block played three times.
pub(crate) fn ends_in_cycle(quiet: &[Ply]) -> bool {
    let end = quiet.len();
    // Three equal blocks in a row: the first two, taken together, equal the last two.
    let is_cycle = |block: usize| quiet[end - 3 * block..end - block] == quiet[end - 2 * block..];
    (2..=end / 3).step_by(2).any(is_cycle)
}
