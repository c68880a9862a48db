//! Counts a table from records, among which may be exports from before and after a correction.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;
use banqi_source::{Found, History, Identity};
use banqi_tournament::{Score, Standings};

/// A table whose games are still coming in.
///
/// A game from a file is counted only at the end, since a later file may supersede it.
pub(super) struct Recount {
    table: Standings,
    with_uids: History<Held>,
    /// None of these is a copy of another, but each may be one of a game that has a uid.
    without_uids: Vec<(Identity, Held)>,
    /// Each different score is kept once, since a long match has only a few.
    scores: HashSet<Rc<Score>>,
}

/// A game that is yet to be counted.
#[derive(Clone)]
struct Held {
    score: Rc<Score>,
    round: Option<u32>,
}

impl Recount {
    pub(super) fn new(table: Standings) -> Self {
        Self {
            table,
            with_uids: History::default(),
            without_uids: Vec::new(),
            scores: HashSet::new(),
        }
    }

    /// Adds a game. It fails if the game contradicts an earlier record, and is then left out. It
    /// also fails if one of its tournament's tags is damaged, but the game then counts.
    pub(super) fn add(&mut self, found: &mut Found) -> Result<()> {
        // The tags come first, since they tell whether the order of the games matters.
        let tags = self.table.read_tags(&found.record);
        if found.origin.is_some() {
            self.hold(found)?;
        } else {
            // Importing has left the copies out, and has marked what is superseded.
            self.table.add_record(&found.record);
        }
        Ok(tags?)
    }

    pub(super) fn finish(mut self) -> Standings {
        for (identity, held) in &self.without_uids {
            match self.with_uids.find(identity) {
                Ok(Some(game)) => merge(&mut self.with_uids, game, identity, held),
                _ if identity.is_superseded => {}
                _ => self.table.add(&held.score, held.round),
            }
        }
        for game in self.with_uids.games() {
            if !self.with_uids.is_superseded(game) {
                let held = &self.with_uids[game];
                self.table.add(&held.score, held.round);
            }
        }
        self.table
    }

    fn hold(&mut self, found: &mut Found) -> Result<()> {
        let identity = found.identity();
        let held = Held {
            score: self.shared(Score::of(&found.record)),
            round: found.record.round,
        };
        if identity.uid.is_none() {
            self.without_uids.push((identity, held));
        } else if let Some(game) = self.with_uids.find(&identity)? {
            merge(&mut self.with_uids, game, &identity, &held);
        } else {
            self.with_uids.add(identity, held);
        }
        Ok(())
    }

    fn shared(&mut self, score: Score) -> Rc<Score> {
        if let Some(known) = self.scores.get(&score) {
            return Rc::clone(known);
        }
        let score = Rc::new(score);
        self.scores.insert(Rc::clone(&score));
        score
    }
}

fn merge(games: &mut History<Held>, game: usize, copy: &Identity, held: &Held) {
    let is_completed = games.merge(game, copy);
    if is_completed {
        games[game] = held.clone();
    }
}
