//! A running server: its ports, its database, the players that it starts, and what it does when
//! one of them fails.
//!
//! Make a [`Plan`] of each tournament, bind the [`Ports`], and start a [`Runtime`]. Then
//! [`play_one`] hosts one tournament to its end, as `run` and `match` do, and [`serve`] hosts any
//! number until it is stopped. Nothing here prints: an [`Observer`] is told of each tournament, and
//! a callback gets each [`Notice`] about the server.
//!
//! This crate is internal to banqi and may change in any release.

pub mod address;
pub mod admin_token;
mod built_in;
mod creation;
mod engines;
mod error;
mod hosted;
mod local;
mod notice;
mod outage;
mod pending;
mod plan;
mod ports;
mod runtime;
mod service;
mod shared;
mod single;
mod standby;
mod usage;
mod visitors;

pub use built_in::{BuiltInBot, clock_of};
pub use engines::{EngineFolders, EnginePolicy, locate_engine};
pub use error::RuntimeError;
pub use hosted::{Ending, Observer};
pub use notice::Notice;
pub use plan::{Plan, PlanError};
pub use ports::{HttpPort, PortSettings, Ports};
pub use runtime::Runtime;
pub use service::serve;
pub use shared::{default_worker_name, work_on_shared_match};
pub use single::play_one;
pub use visitors::{CASUAL_CLOCK, VISITORS};
