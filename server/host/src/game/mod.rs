//! One open game: its task, its two seats, and what spectators see of it.

mod alarms;
pub(crate) mod live;
mod seats;
pub(crate) mod task;
