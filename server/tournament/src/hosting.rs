//! How a tournament is hosted: what may change from one start of the server to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time_text;
use crate::token::TokenHash;

/// Stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each may hold with any other"
)]
pub struct Hosting {
    pub concurrency: Option<usize>,
    #[serde(with = "time_text::stored_duration")]
    pub no_show: Duration,
    /// Whether play waits for the organizer, and not for the players.
    pub starts_manually: bool,
    /// Whether remote players may take part in seeded or paired deals.
    pub is_trusted: bool,
    /// Whether it has no file, so that `serve` takes it up from the database.
    pub is_fileless: bool,
    /// Whether it is from a backup, so that players may since have been told its secrets.
    pub is_copy: bool,
    /// One for each remote player.
    pub keys: BTreeMap<String, Key>,
}

/// What lets a remote player in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// Without a token, its name alone does.
    pub token: Option<TokenHash>,
    /// What the file said when it was last read.
    filed: Option<TokenHash>,
}

impl Key {
    pub fn new(token: Option<TokenHash>) -> Self {
        Self {
            filed: token.clone(),
            token,
        }
    }
}

impl Default for Hosting {
    fn default() -> Self {
        Self {
            concurrency: None,
            no_show: Duration::from_mins(5),
            starts_manually: false,
            is_trusted: false,
            is_fileless: false,
            is_copy: false,
            keys: BTreeMap::new(),
        }
    }
}

impl Hosting {
    /// The file's settings. A token that the organizer has set stands until the file's changes.
    #[must_use]
    pub fn continuing(mut self, stored: Self) -> Self {
        for (name, key) in stored.keys {
            if self
                .keys
                .get(&name)
                .is_none_or(|own| own.filed == key.filed)
            {
                self.keys.insert(name, key);
            }
        }
        self
    }
}
