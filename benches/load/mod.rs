//! What a ply costs the server. It runs on the first core, and the players on the second.

#![allow(clippy::cast_possible_truncation, clippy::cast_sign_loss)]

pub(crate) mod baseline;
pub(crate) mod beside;
mod bots;
pub(crate) mod ladder;
pub(crate) mod league;
mod machine;
mod measure;
pub(crate) mod relay;
pub(crate) mod sizes;
mod subject;
pub(crate) mod yardstick;
