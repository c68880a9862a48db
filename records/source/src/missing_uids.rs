//! The uids of games that were exported before records had them.

use std::collections::HashMap;

use banqi_rules::{BySeat, GameResult};

use crate::found::Found;
use crate::uid::{PlaceKey, UID_TAG, Uid};

/// Gives each game of an export by version 0.1 the uid that its server would give it today.
///
/// A replay takes its place from the game that it supersedes, which is earlier in the same file.
#[derive(Debug, Default)]
pub struct MissingUids {
    file_number: usize,
    /// The superseded games of this file whose successors are still to come.
    superseded: HashMap<Pairing, Uid>,
}

/// No two places of a tournament have the same round and the same players in the same seats.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Pairing {
    tournament: Option<String>,
    round: Option<u32>,
    players: BySeat<Option<String>>,
}

impl MissingUids {
    /// Adds the uid to a game from a file, if it has none and its content gives one.
    pub fn fill_in(&mut self, found: &mut Found) {
        let Some(origin) = &found.origin else { return };
        if origin.file_number != self.file_number {
            self.file_number = origin.file_number;
            self.superseded.clear();
        }

        let record = &mut found.record;
        if record.tags.contains_key(UID_TAG) {
            return;
        }
        let Some((number, own_place)) = record.id.zip(PlaceKey::of_own_start(record)) else {
            return;
        };

        let pairing = Pairing {
            tournament: record.tournament.clone(),
            round: record.round,
            players: record.players.clone(),
        };
        let predecessor = self.superseded.remove(&pairing);
        let predecessor = predecessor.filter(|earlier| earlier.number < number);
        let uid = Uid {
            place: predecessor.map_or(own_place, |earlier| earlier.place),
            number,
        };
        uid.write_to(record);

        let has_result = record.result != GameResult::Unfinished;
        if record.superseded_by.is_some() && (has_result || predecessor.is_some()) {
            self.superseded.insert(pairing, uid);
        }
    }
}
