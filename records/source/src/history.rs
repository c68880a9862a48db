//! Brings together records that were exported at different times: it finds those that are one
//! game, and which game supersedes which. The order in which they come makes no difference.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Index, IndexMut};

use banqi_formats::{Fingerprint, Record};
use banqi_rules::{GameResult, Reason};

use crate::uid::{PlaceKey, Uid};

/// What it takes to tell a record from others, and what it says of its game.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub uid: Option<Uid>,
    /// A game shares this with its adjudications, but not with its replays.
    pub own_start: Option<PlaceKey>,
    pub fingerprint: Fingerprint,
    pub is_superseded: bool,
    result: GameResult,
    is_adjudicated: bool,
    /// A hash of the tournament, the round and the players.
    pairing: u64,
    /// A hash of the plies.
    plies: u64,
}

impl Identity {
    pub fn of(record: &Record) -> Self {
        Self::with_fingerprint(record, record.fingerprint())
    }

    pub(crate) fn with_fingerprint(record: &Record, fingerprint: Fingerprint) -> Self {
        Self {
            uid: Uid::of(record),
            own_start: PlaceKey::of_own_start(record),
            fingerprint,
            is_superseded: record.superseded_by.is_some(),
            result: record.result,
            is_adjudicated: record.reason == Some(Reason::Adjudication),
            pairing: hash_of([(&record.tournament, record.round, &record.players)]),
            plies: hash_of(record.bare_plies()) ^ hash_of(record.start),
        }
    }

    pub fn has_result(&self) -> bool {
        self.result != GameResult::Unfinished
    }

    fn ends_like(&self, other: &Self) -> bool {
        self.result == other.result && self.is_adjudicated == other.is_adjudicated
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differs = self.result != other.result || self.plies != other.plies;
        self.has_result() && other.has_result() && differs
    }

    /// Whether the place in the uid is that of an earlier game.
    fn is_replay(&self) -> bool {
        let places = self.uid.zip(self.own_start);
        places.is_some_and(|(uid, own_start)| uid.place != own_start)
    }

    /// Whether this is a record of the `known` game.
    fn is_copy_of(&self, known: &Self, shares_fingerprint: bool) -> bool {
        let starts = self.own_start.zip(known.own_start);
        let shares_start = starts.map(|(own, other)| own == other);
        let can_end_alike = self.ends_like(known) || !self.has_result() || !known.has_result();
        let are_both_as_played = !self.is_adjudicated && !known.is_adjudicated;

        match (self.uid, known.uid) {
            (Some(own), Some(other)) if own == other => true,
            // A uid that was worked out for a record of version 0.1 can be wrong in its place, if
            // the file was filtered or its times were rounded. It can be wrong in its number, if
            // that version had imported the game.
            (Some(own), Some(other)) if own.number == other.number => {
                let looks_alike = shares_fingerprint && self.pairing == known.pairing;
                (shares_start == Some(true) || looks_alike) && !self.contradicts(known)
            }
            (Some(_), Some(_)) => {
                shares_start == Some(true) && are_both_as_played && !self.contradicts(known)
            }
            (Some(_), None) | (None, Some(_)) => {
                let count_alike = are_both_as_played && self.is_superseded == known.is_superseded;
                shares_start.unwrap_or(shares_fingerprint) && (can_end_alike || count_alike)
            }
            (None, None) if self.is_superseded => shares_fingerprint && can_end_alike,
            // Nothing tells a superseded game's stale copy from a successor that looks like it.
            (None, None) => shares_fingerprint && !known.is_superseded,
        }
    }

    /// Takes over what another record of this game knows.
    fn merge(&mut self, copy: &Self) {
        // A replay that was read without its predecessor was taken for the first game.
        let is_place_wrong = copy.is_replay() && !self.is_replay();
        self.is_superseded |= copy.is_superseded;
        self.own_start = self.own_start.or(copy.own_start);
        if !self.has_result() {
            self.result = copy.result;
            self.is_adjudicated = copy.is_adjudicated;
            self.plies = copy.plies;
        }

        self.uid = match (self.uid, copy.uid) {
            (Some(own), Some(other)) => Some(Uid {
                place: if is_place_wrong {
                    other.place
                } else {
                    own.place
                },
                // An import only ever raised an id.
                number: own.number.min(other.number),
            }),
            (own, other) => own.or(other),
        };
    }
}

/// Two records have one uid, and disagree on the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "an earlier record has this GameUid, with another result or other plies; leave out the one \
     that was edited, or remove its GameUid and its id if it is another game"
)]
pub struct Contradiction;

/// Games, each once and with a value of the caller's. They are numbered from 0 as they are added.
#[derive(Debug)]
pub struct History<T> {
    games: Vec<(Identity, T)>,
    /// Each game under its place and under its own start.
    by_key: BTreeSet<(PlaceKey, usize)>,
    /// Each game under the fingerprint of each of its records.
    by_fingerprint: BTreeSet<([u8; 32], usize)>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            games: Vec::new(),
            by_key: BTreeSet::new(),
            by_fingerprint: BTreeSet::new(),
        }
    }
}

impl<T> History<T> {
    /// Finds the game of which this is another record.
    ///
    /// # Errors
    /// Fails if that game has the same uid, but another result or other plies.
    pub fn find(&self, record: &Identity) -> Result<Option<usize>, Contradiction> {
        let alike = under(&self.by_fingerprint, *record.fingerprint.as_bytes());
        let alike: Vec<_> = alike.collect();
        let related = keys_of(record).flat_map(|key| under(&self.by_key, key));
        let shares_uid = |known: &Identity| record.uid.is_some() && record.uid == known.uid;

        let closest = related
            .chain(alike.iter().copied())
            .filter(|game| record.is_copy_of(self.identity(*game), alike.contains(game)))
            .max_by_key(|&game| {
                let known = self.identity(game);
                let counts_alike = record.is_superseded == known.is_superseded;
                (shares_uid(known), record.ends_like(known), counts_alike)
            });

        if let Some(known) = closest.map(|game| self.identity(game))
            && shares_uid(known)
            && record.contradicts(known)
        {
            return Err(Contradiction);
        }
        Ok(closest)
    }

    /// Adds a game, and returns its number.
    pub fn add(&mut self, record: Identity, value: T) -> usize {
        let game = self.games.len();
        self.games.push((record, value));
        self.index_under(&record, game);
        game
    }

    /// Adds what another record of `game` knows. Returns whether that gave the game its result.
    pub fn merge(&mut self, game: usize, record: &Identity) -> bool {
        self.index_under(record, game);
        let (known, _) = &mut self.games[game];
        let is_completed = record.has_result() && !known.has_result();
        known.merge(record);
        is_completed
    }

    pub fn identity(&self, game: usize) -> &Identity {
        &self.games[game].0
    }

    /// The next game here that has `game`'s place in the schedule, and so supersedes it.
    pub fn successor(&self, game: usize) -> Option<usize> {
        let own = self.identity(game).uid?;
        let later = under(&self.by_key, own.place).filter_map(|other| {
            let uid = self.identity(other).uid?;
            (uid.place == own.place && uid.number > own.number).then_some((uid.number, other))
        });
        later.min().map(|(_, other)| other)
    }

    /// Whether any record of `game` says that it is superseded, or its successor is here.
    pub fn is_superseded(&self, game: usize) -> bool {
        self.identity(game).is_superseded || self.successor(game).is_some()
    }

    /// The numbers of all the games.
    pub const fn games(&self) -> std::ops::Range<usize> {
        0..self.games.len()
    }

    fn index_under(&mut self, record: &Identity, game: usize) {
        self.by_key.extend(keys_of(record).map(|key| (key, game)));
        self.by_fingerprint
            .insert((*record.fingerprint.as_bytes(), game));
    }
}

impl<T> Index<usize> for History<T> {
    type Output = T;

    fn index(&self, game: usize) -> &T {
        &self.games[game].1
    }
}

impl<T> IndexMut<usize> for History<T> {
    fn index_mut(&mut self, game: usize) -> &mut T {
        &mut self.games[game].1
    }
}

/// The hash is never stored, so it may differ between versions.
fn hash_of(values: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for value in values {
        value.hash(&mut hasher);
    }
    hasher.finish()
}

fn keys_of(record: &Identity) -> impl Iterator<Item = PlaceKey> + use<> {
    let place = record.uid.map(|uid| uid.place);
    place.into_iter().chain(record.own_start)
}

/// The games that `index` has under `key`.
fn under<K: Ord + Copy>(index: &BTreeSet<(K, usize)>, key: K) -> impl Iterator<Item = usize> {
    let entries = index.range((key, 0)..=(key, usize::MAX));
    entries.map(|&(_, game)| game)
}
