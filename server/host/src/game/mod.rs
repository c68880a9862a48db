//! One open game: its state, its task, its two seats, and what spectators see of it.

mod hosted;
pub(crate) mod live;
mod resume;
mod seats;
mod shared;
pub(crate) mod task;
