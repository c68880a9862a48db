//! Which keys belong where in the file.

use crate::error::FileError;
use crate::section::Section;

/// A kind of table, and the keys that it takes.
pub(crate) struct Table {
    /// These words complete "this key belongs …".
    place: &'static str,
    keys: &'static [&'static str],
}

pub(crate) const TOP: Table = Table {
    place: "at the top of the file, above [rules] and [[player]]",
    keys: &[
        "name",
        "format",
        "clock",
        "move_time",
        "openings",
        "roster",
        "broken",
        "rounds",
        "start",
        "cycles",
        "concurrency",
        "memory",
        "pin",
        "no_show",
        "lag",
        "seed",
        "deals",
        "trusted",
        "durability",
        "tiebreaks",
        "registration",
        "join_code",
        "max_players",
        "max_players_per_address",
        "rules",
        "player",
    ],
};

pub(crate) const RULES: Table = Table {
    place: "under [rules]",
    keys: &["no_progress", "repetition"],
};

pub(crate) const PLAYER: Table = Table {
    place: "under a [[player]]",
    keys: &[
        "name",
        "bot",
        "command",
        "protocol",
        "dir",
        "env",
        "memory",
        "clock",
        "move_time",
        "anchor",
        "baseline",
        "rating",
        "human",
        "token",
        "token_sha256",
        "short",
        "authors",
        "operator",
        "country",
    ],
};

/// A typed key that is at least this similar to a known one is taken for a slip.
const LEAST_SIMILARITY: f64 = 0.8;

impl Table {
    /// Refuses the first key that does not belong here, and says which was probably meant.
    pub(crate) fn check(&self, section: &Section) -> Result<(), FileError> {
        let unknown = section.keys().filter(|key| !self.keys.contains(&key.name));
        let Some(key) = unknown.min_by_key(|key| key.offset) else {
            return Ok(());
        };

        let home = [TOP, RULES, PLAYER]
            .into_iter()
            .find(|table| table.keys.contains(&key.name));
        let hint = if let Some(home) = home {
            format!("it belongs {}", home.place)
        } else if let Some(meant) = self.closest_to(key.name, LEAST_SIMILARITY) {
            format!("did you mean `{meant}`?")
        } else {
            format!("the keys here are {}", self.keys.join(", "))
        };
        Err(section.error_at(key.offset, format!("unknown key {:?}; {hint}", key.name)))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    pub(crate) fn closest_to(&self, typed: &str, least_similarity: f64) -> Option<&'static str> {
        let typed = typed.to_lowercase();
        let similarity = |key: &str| strsim::jaro_winkler(&typed, key);
        self.keys
            .iter()
            .copied()
            .filter(|key| similarity(key) > least_similarity)
            .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
    }
}
