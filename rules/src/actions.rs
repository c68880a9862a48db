//! A list of actions.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

use crate::ply::Action;

/// An upper bound: 32 flips, four steps for each of 16 pieces, and four jumps for each cannon.
const MOST_ACTIONS: usize = 32 + 4 * 16 + 4 * 2;

/// A list of actions that lives on the stack. Use it as a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Actions(pub(crate) ArrayVec<Action, MOST_ACTIONS>);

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
