//! Leaves out the copies of a game, which come from overlapping exports and from each player's log.

use std::collections::{HashMap, HashSet};

use banqi_formats::Fingerprint;
use banqi_rules::{GameId, GameResult};

use crate::found::Found;
use crate::uid::{PlaceKey, Uid};

/// Admits only games that have a result and are not superseded, and none of them twice.
///
/// This is for statistics, to which the same plies add nothing wherever they were played.
#[derive(Debug, Default)]
pub struct FinishedOnce {
    /// Half of each fingerprint, which is ample to tell games apart and saves memory.
    seen: HashSet<[u8; 16]>,
    /// The starts of the hosted games, since revealing a game's secret changes its fingerprint.
    starts: HashSet<PlaceKey>,
    /// The games that a record has called superseded. An older export does not know that yet.
    superseded: HashSet<Uid>,
    /// How many games were left out because they have no result or are superseded.
    pub unfinished: usize,
    /// How many games were left out as copies.
    pub copies: usize,
}

impl FinishedOnce {
    /// Returns whether to use the game.
    pub fn admit(&mut self, found: &mut Found) -> bool {
        let uid = Uid::of(&found.record);
        if found.record.superseded_by.is_some() {
            self.superseded.extend(uid);
        }
        if !found.record.counts() || uid.is_some_and(|uid| self.superseded.contains(&uid)) {
            self.unfinished += 1;
            return false;
        }

        let fingerprint = found.fingerprint();
        let half = std::array::from_fn(|index| fingerprint.as_bytes()[index]);
        let start = uid.and_then(|_| PlaceKey::of_own_start(&found.record));
        let is_new_start = start.is_none_or(|start| self.starts.insert(start));
        let is_new = self.seen.insert(half) && is_new_start;
        if !is_new {
            self.copies += 1;
        }
        is_new
    }
}

/// Which tables the games are counted in. A game counts once in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tables {
    PerTournament,
    Combined,
}

/// Admits each game once, unfinished and superseded ones too.
///
/// This is for standings, in which every game scores. Games can look alike without being copies,
/// as two forfeits between the same players do. So if one file holds two such games, the first two
/// in any other file are taken to be their copies.
///
/// Games that have a uid are always admitted, since a [`History`](crate::History) tells those apart.
#[derive(Debug)]
pub struct EachOnce {
    tables: Tables,
    /// How many games of each likeness have been admitted.
    admitted: HashMap<Likeness, usize>,
    file_number: usize,
    /// The ids of the different games of each likeness in the current file.
    in_this_file: HashMap<Likeness, Vec<Option<GameId>>>,
    /// Whether the first record of each game said that it is superseded.
    is_superseded: HashMap<(GameId, Fingerprint), bool>,
}

/// One file is from before an organizer corrected a game, and another from after. Counting both
/// would score the game and its replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this game counts in one file and is superseded in another; leave out the export that was made \
     before the correction"
)]
pub struct StaleCopy;

/// What all the records of one game have in common. The id is not part of it, because an import may
/// change that.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Likeness {
    fingerprint: Fingerprint,
    tournament: Option<String>,
    round: Option<u32>,
    /// An adjudicated game has the fingerprint of the record that it supersedes.
    is_superseded: bool,
    /// A record without a result must not hide a copy that has one.
    has_result: bool,
}

impl EachOnce {
    pub fn new(tables: Tables) -> Self {
        Self {
            tables,
            admitted: HashMap::new(),
            file_number: 0,
            in_this_file: HashMap::new(),
            is_superseded: HashMap::new(),
        }
    }

    /// Fails if an earlier record of this game disagrees on whether it still counts.
    pub fn check_agrees(&mut self, found: &mut Found) -> Result<(), StaleCopy> {
        let is_judged_here = found.origin.is_some() && Uid::of(&found.record).is_none();
        let Some(id) = found.record.id.filter(|_| is_judged_here) else {
            return Ok(());
        };
        let now = found.record.superseded_by.is_some();
        let earlier = *self
            .is_superseded
            .entry((id, found.fingerprint()))
            .or_insert(now);
        if now == earlier {
            Ok(())
        } else {
            Err(StaleCopy)
        }
    }

    /// Returns whether to use the game. One from the database is always used, since importing has
    /// left its copies out.
    pub fn admit(&mut self, found: &mut Found) -> bool {
        let Some(origin) = &found.origin else {
            return true;
        };
        if Uid::of(&found.record).is_some() {
            return true;
        }
        if origin.file_number != self.file_number {
            self.file_number = origin.file_number;
            self.in_this_file.clear();
        }

        let likeness = self.likeness(found);
        let record = &found.record;
        let alike = self.in_this_file.entry(likeness.clone()).or_default();
        // With neither an id nor a ply, nothing shows that two records in one file are one game.
        let is_recognizable = record.id.is_some() || !record.plies.is_empty();
        if is_recognizable && alike.contains(&record.id) {
            return false;
        }
        alike.push(record.id);

        let admitted = self.admitted.entry(likeness).or_default();
        let is_new = alike.len() > *admitted;
        if is_new {
            *admitted += 1;
        }
        is_new
    }

    fn likeness(&self, found: &mut Found) -> Likeness {
        Likeness {
            fingerprint: found.fingerprint(),
            tournament: match self.tables {
                Tables::PerTournament => found.record.tournament.clone(),
                Tables::Combined => None,
            },
            round: found.record.round,
            is_superseded: found.record.superseded_by.is_some(),
            has_result: found.record.result != GameResult::Unfinished,
        }
    }
}
