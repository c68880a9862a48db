//! Taking a file's changes into a stored tournament, as `run --update` does.
//!
//! An update is a list of steps, each of which is one change. If it is cut short, planning it again
//! gives the steps that are left.

mod plan;
mod steps;

pub use self::plan::{UpdateStep, plan_update};
pub(crate) use self::steps::decide;
pub use self::steps::preview_update;
