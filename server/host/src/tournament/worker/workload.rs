//! The pairs that a worker has been given, until it hands them in.

use std::collections::{BTreeMap, HashMap};

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_store::Work;
use banqi_tournament::Pair;

pub(super) struct Workload {
    games_at_once: usize,
    /// The number of the pair of each game that has not ended.
    unended: HashMap<GameId, usize>,
    /// The pairs that are not whole, each with the record of one game if that has ended.
    playing: BTreeMap<usize, Option<Record>>,
    played: Vec<(usize, [Record; 2])>,
}

impl Workload {
    pub(super) fn new(games_at_once: usize) -> Self {
        Self {
            games_at_once,
            unended: HashMap::new(),
            playing: BTreeMap::new(),
            played: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, pair: &Pair) {
        self.playing.insert(pair.number, None);
        for game in &pair.games {
            self.unended.insert(game.id, pair.number);
        }
    }

    /// Takes the record of a game that has ended.
    pub(super) fn count(&mut self, record: Record) {
        let Some(pair) = record.id.and_then(|game| self.unended.remove(&game)) else {
            return;
        };
        let Some(other) = self.playing.remove(&pair).flatten() else {
            self.playing.insert(pair, Some(record));
            return;
        };
        let mut records = [other, record];
        records.sort_by_key(|own| own.id);
        self.played.push((pair, records));
    }

    pub(super) fn has_news(&self) -> bool {
        !self.played.is_empty() || self.pairs_wanted() > 0
    }

    pub(super) fn take_work(&mut self) -> Work {
        Work {
            played: std::mem::take(&mut self.played),
            playing: self.playing.keys().copied().collect(),
            wanted: self.pairs_wanted(),
        }
    }

    /// One game is kept in reserve, so that no core waits for the database.
    fn pairs_wanted(&self) -> usize {
        let games = (self.games_at_once + 1).saturating_sub(self.unended.len());
        games.div_ceil(2)
    }
}
