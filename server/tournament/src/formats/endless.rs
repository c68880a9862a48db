//! The rules of the formats without a schedule, whose games the module `ladder` pairs.

use super::rules::{Batch, FormatRules};
use crate::definition::Definition;

#[derive(Debug)]
pub(super) struct Endless {
    pub(super) is_casual: bool,
}

impl FormatRules for Endless {
    fn planned_games(&self, _definition: &Definition) -> usize {
        0
    }

    fn first_games(&self, _definition: &Definition) -> Batch {
        Batch::default()
    }

    fn waits_for_absent_players(&self) -> bool {
        self.is_casual
    }
}
