//! Names that differ so little that they may be meant as one.

use std::collections::{HashMap, HashSet};

use banqi_formats::Record;
use unicode_normalization::UnicodeNormalization;

/// Names after this many are not compared, which bounds the memory.
const MOST_NAMES: usize = 20_000;

/// The names of the tournaments and the players so far.
#[derive(Default)]
pub(crate) struct Spellings {
    tournaments: Names,
    players: Names,
}

impl Spellings {
    /// Returns a warning for each name that is new, but is an earlier one in another case, width
    /// or spacing. They are not merged, since two engines may well be named so.
    pub(crate) fn check(&mut self, record: &Record) -> impl Iterator<Item = String> + use<> {
        let warnings = [
            self.tournaments.check(record.tournament.as_deref()),
            self.players.check(record.players.first.as_deref()),
            self.players.check(record.players.second.as_deref()),
        ];
        warnings.into_iter().flatten()
    }
}

#[derive(Default)]
struct Names {
    seen: HashSet<String>,
    first_spellings: HashMap<String, String>,
}

impl Names {
    fn check(&mut self, name: Option<&str>) -> Option<String> {
        let name = name?;
        if self.seen.len() >= MOST_NAMES || self.seen.contains(name) {
            return None;
        }
        self.seen.insert(name.into());

        let letters = name.trim_end_matches('.').nfkc();
        let folded = letters
            .filter(|character| !character.is_whitespace())
            .flat_map(char::to_lowercase)
            .collect();
        let earlier = self
            .first_spellings
            .entry(folded)
            .or_insert_with(|| name.into());
        (earlier != name).then(|| {
            format!(
                "{name:?} and {earlier:?} count as two names; if they are one, spell them alike"
            )
        })
    }
}
