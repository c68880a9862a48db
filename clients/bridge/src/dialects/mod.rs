//! What each kind of engine is told, and how its answers are read.

mod dialect;
pub(crate) mod file;
mod folder;
pub(crate) mod mgtp;
mod sideways;
pub(crate) mod socket;
pub(crate) mod socket_messages;
pub(crate) mod uci;
pub(crate) mod wakasagi;

pub(crate) use dialect::{Answer, Dialect, Launch, View};
