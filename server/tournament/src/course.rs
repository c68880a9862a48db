//! What has happened to a tournament, beyond its games.

use std::collections::BTreeSet;

use banqi_rules::TimeControl;
use serde::{Deserialize, Serialize};

use crate::time_text;

/// Stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    /// Whether play has begun, by the organizer's word or by itself.
    pub is_started: bool,
    pub is_paused: bool,
    pub is_finished: bool,
    /// Each Swiss round that had a bye, with its player.
    pub byes: BTreeSet<(u32, String)>,
    pub playoffs: Vec<Playoff>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playoff {
    #[serde(with = "time_text::stored_clock")]
    pub clock: TimeControl,
}
