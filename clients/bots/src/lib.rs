//! The built-in players, and commentary by one of them. They see a
//! [`Game`](banqi_rules::Game), which holds public facts only.
//!
//! This crate is internal to banqi and may change in any release.

#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "squares, plies and scores are small"
)]

mod alphabeta;
mod annotation;
mod board;
mod budget;
mod evaluation;
mod formula;
mod greedy;
mod history;
mod loaded_bot;
mod mcts;
mod network;
mod search_result;
mod selfplay;
mod spec;
mod task;
#[cfg(test)]
mod tests;
mod turning_points;
mod weights;
mod win_rate;
mod zero;

pub use annotation::{Annotation, Comment, FlipOutcome, Totals};
pub use budget::Clock;
pub use formula::expectation;
pub use loaded_bot::{Choice, LoadError, LoadedBot};
pub use network::{NetworkError, NetworkProbe};
pub use selfplay::{Sample, SelfPlay};
pub use spec::{BotSpec, SpecError};
pub use turning_points::{AnnotationReport, Cause, TurningPoint};
pub use weights::Weights;
pub use win_rate::{Calibration, Curve, percent, points};
