//! The identity of a game that a server has hosted. Unlike its id, it is the same in every database.

use std::fmt;

use banqi_formats::{Record, normal_name};
use banqi_rules::GameId;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

/// The tag that holds a [`Uid`].
pub const UID_TAG: &str = "GameUid";
const KEY_DIGITS: usize = 32;

/// What `superseded_by` holds if the successor is not in the same database. No game has this id.
pub const ABSENT_SUCCESSOR: GameId = GameId(0);

/// Stands for one place in one tournament's schedule. A game shares it with its replays and its
/// adjudications. It is made of public facts only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaceKey([u8; 16]);

impl PlaceKey {
    /// The key of `record`'s place, given when the first game there that has a result started.
    ///
    /// Files hold these keys, so the hash must never change.
    pub fn new(record: &Record, first_start: Timestamp) -> Option<Self> {
        let text = format!(
            "{}\n{}\n{}\n{}\n{}",
            normal_name(record.tournament.as_ref()?),
            record.round?,
            normal_name(record.players.first.as_ref()?),
            normal_name(record.players.second.as_ref()?),
            first_start.as_millisecond(),
        );
        let hash = Sha256::digest(text);
        Some(Self(std::array::from_fn(|index| hash[index])))
    }

    /// The key that `record`'s own start gives, which is that of its place unless it is a replay.
    ///
    /// It is `None` unless the start is a server's, to the millisecond. A start that a spreadsheet
    /// has rounded, or that another program wrote, would not tell games apart.
    pub fn of_own_start(record: &Record) -> Option<Self> {
        let started = record.started?;
        let has_terms = record.clocks_after(0).first.is_some() && record.repetition.is_some();
        let is_exact = record.commitment.is_some() || started.subsec_millisecond() != 0;
        Self::new(record, started).filter(|_| has_terms && is_exact)
    }

    /// The first half of the key, for an index.
    pub fn half(self) -> i64 {
        i64::from_be_bytes(std::array::from_fn(|index| self.0[index]))
    }
}

/// One record of a hosted game. Of those with one place, only the highest number can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uid {
    pub place: PlaceKey,
    /// The game's id in the database that hosted it.
    pub number: GameId,
}

impl Uid {
    /// Reads the record's tag. Another program's tag of that name is not taken for one.
    pub fn of(record: &Record) -> Option<Self> {
        let (key, number) = record.tags.get(UID_TAG)?.trim().split_once('-')?;
        if key.len() != KEY_DIGITS {
            return None;
        }
        Some(Self {
            place: PlaceKey(u128::from_str_radix(key, 16).ok()?.to_be_bytes()),
            number: GameId(number.parse().ok()?),
        })
    }

    pub fn write_to(self, record: &mut Record) {
        record.tags.insert(UID_TAG.into(), self.to_string());
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = u128::from_be_bytes(self.place.0);
        write!(f, "{key:0KEY_DIGITS$x}-{}", self.number)
    }
}
