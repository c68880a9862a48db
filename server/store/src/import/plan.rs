//! Works out which rows a batch of records adds or changes. It does no I/O.

use std::collections::{HashMap, HashSet};

use banqi_formats::Record;
use banqi_rules::{BySeat, GameId, GameResult, Reason};
use banqi_source::{ABSENT_SUCCESSOR, Contradiction, History, Identity, PlaceKey};
use banqi_tournament::{INFO_TAG, TournamentInfo};

use super::Imported;
use crate::db::Value;
use crate::db::columns::{fingerprint, signed, started_ms, to_json};
use crate::error::Fault;
use crate::records::public::PublicGame;

/// A record that is to be imported.
pub(super) struct Incoming {
    pub(super) record: Record,
    pub(super) identity: Identity,
}

impl Incoming {
    pub(super) fn new(record: Record) -> Self {
        let identity = Identity::of(&record);
        Self { record, identity }
    }
}

/// A game as `superseded_by` names it in a file. The id alone could be a stranger's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    tournament: Option<String>,
    round: Option<u32>,
    players: BySeat<Option<String>>,
    id: GameId,
}

impl Link {
    pub(super) fn to(record: &Record) -> Option<Self> {
        Some(Self::beside(record, record.id?))
    }

    fn to_successor_of(record: &Record) -> Option<Self> {
        let id = record.superseded_by.filter(|&id| id != ABSENT_SUCCESSOR)?;
        Some(Self::beside(record, id))
    }

    fn beside(record: &Record, id: GameId) -> Self {
        Self {
            tournament: record.tournament.clone(),
            round: record.round,
            players: record.players.clone(),
            id,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum RowId {
    Stored(i64),
    New { wanted: Option<GameId> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Successor {
    Stored(i64),
    /// A new game, by its index among the plan's rows.
    Row(usize),
    Absent,
}

/// A row of the table `games`, complete but for the ids of new games.
pub(super) struct Row {
    pub(super) id: RowId,
    pub(super) superseded_by: Option<Successor>,
    /// The successor, if a later batch may bring it.
    pub(super) awaits: Option<Link>,
    pub(super) tournament: Option<String>,
    players: BySeat<Option<String>>,
    /// It has neither id, since readers take those from the columns.
    json: String,
    result: GameResult,
    reason: Option<Reason>,
    fingerprint: String,
    started_ms: Option<i64>,
    place: Option<PlaceKey>,
}

impl Row {
    /// The columns that follow the two ids.
    pub(super) fn values(&self) -> [Value<'_>; 10] {
        [
            "ended".into(),
            self.tournament.as_deref().into(),
            self.players.first.as_deref().into(),
            self.players.second.as_deref().into(),
            self.json.as_str().into(),
            self.result.as_str().into(),
            self.reason.map(Reason::as_str).into(),
            self.fingerprint.as_str().into(),
            self.started_ms.into(),
            self.place.map(PlaceKey::half).into(),
        ]
    }
}

/// What is to be written for one batch.
#[derive(Default)]
pub(super) struct Plan {
    /// The new rows come first, in the order of their records.
    pub(super) rows: Vec<Row>,
    pub(super) count: Imported,
    pub(super) refused: Vec<(usize, Contradiction)>,
}

impl Plan {
    /// `stored` has every game that is related to one in `batch`. `awaiting` says, by their ids,
    /// which of them wait for which successor.
    pub(super) fn new(
        stored: Vec<PublicGame>,
        awaiting: &HashMap<i64, Link>,
        batch: &[Incoming],
    ) -> Result<Self, Fault> {
        let mut games = Games::default();
        for game in stored {
            let awaits = awaiting.get(&game.id).cloned();
            games.add_stored(game, awaits)?;
        }

        let mut plan = Self::default();
        for (index, incoming) in batch.iter().enumerate() {
            if let Err(cause) = games.add_incoming(incoming, &mut plan.count) {
                plan.refused.push((index, cause));
            }
        }
        plan.rows = games.into_rows();
        Ok(plan)
    }
}

struct Game {
    id: RowId,
    /// It has neither its id nor its successor's.
    record: Record,
    stored_successor: Option<Successor>,
    awaits: Option<Link>,
    /// An import never changes a game that was played here.
    is_hosted: bool,
    is_changed: bool,
}

/// The stored games, and after them the new ones.
#[derive(Default)]
struct Games {
    history: History<Game>,
    stored: usize,
    /// The game of each record of the batch.
    linked: HashMap<Link, usize>,
    /// The places of the batch. Only of these are all the stored games here.
    places: HashSet<PlaceKey>,
}

impl Games {
    fn add_stored(&mut self, game: PublicGame, awaits: Option<Link>) -> Result<(), Fault> {
        let record = game.record?;
        let identity = Identity::of(&record);
        let stored_successor = record.superseded_by.map(|id| match id {
            ABSENT_SUCCESSOR => Successor::Absent,
            GameId(id) => Successor::Stored(signed(id)),
        });
        let game = Game {
            id: RowId::Stored(game.id),
            record: without_ids(record),
            stored_successor,
            awaits,
            is_hosted: game.hosted_in.is_some(),
            is_changed: false,
        };
        self.history.add(identity, game);
        self.stored += 1;
        Ok(())
    }

    fn add_incoming(
        &mut self,
        incoming: &Incoming,
        count: &mut Imported,
    ) -> Result<(), Contradiction> {
        let Incoming { record, identity } = incoming;
        // A restored backup has a game open that has since been finished. Both must be kept.
        let is_kept_apart = |&game: &usize| {
            let lacks_result = identity.has_result() && !self.history.identity(game).has_result();
            self.history[game].is_hosted && lacks_result
        };
        let found = self.history.find(identity)?;

        let game = if let Some(game) = found.filter(|game| !is_kept_apart(game)) {
            if self.merge(game, incoming) {
                count.completed += 1;
            } else {
                count.already_there += 1;
            }
            game
        } else {
            count.new += 1;
            let game = Game {
                id: RowId::New { wanted: record.id },
                record: without_ids(record.clone()),
                stored_successor: None,
                awaits: None,
                is_hosted: false,
                is_changed: true,
            };
            self.history.add(*identity, game)
        };

        if let Some(link) = Link::to_successor_of(record) {
            self.history[game].awaits = Some(link);
        }
        self.linked
            .extend(Link::to(record).map(|link| (link, game)));
        self.places.extend(identity.uid.map(|uid| uid.place));
        Ok(())
    }

    /// Adds to `game` what another record of it knows. Returns whether that is its result.
    fn merge(&mut self, game: usize, incoming: &Incoming) -> bool {
        if self.history[game].is_hosted {
            return false;
        }
        let is_completed = self.history.merge(game, &incoming.identity);
        let uid = self.history.identity(game).uid;

        let game = &mut self.history[game];
        let mut merged = if is_completed {
            combine(without_ids(incoming.record.clone()), &game.record)
        } else {
            combine(game.record.clone(), &incoming.record)
        };
        if let Some(uid) = uid {
            uid.write_to(&mut merged);
        }
        game.is_changed |= merged != game.record;
        game.record = merged;
        is_completed
    }

    fn successor_of(&self, game: usize) -> Option<Successor> {
        let identity = self.history.identity(game);
        let own = &self.history[game];
        let is_place_whole = identity
            .uid
            .is_some_and(|uid| self.places.contains(&uid.place));
        let by_uid = self.history.successor(game).filter(|_| is_place_whole);
        let by_link = own.awaits.as_ref().and_then(|link| self.linked.get(link));
        let by_link = by_link.copied().filter(|&other| other != game);

        let Some(successor) = by_uid.or(by_link) else {
            let absent = identity.is_superseded.then_some(Successor::Absent);
            return own.stored_successor.or(absent);
        };
        Some(match self.history[successor].id {
            RowId::Stored(id) => Successor::Stored(id),
            RowId::New { .. } => Successor::Row(successor - self.stored),
        })
    }

    fn into_rows(self) -> Vec<Row> {
        let all = self.history.games();
        let new_first = (self.stored..all.end).chain(0..self.stored);
        new_first.filter_map(|game| self.row_of(game)).collect()
    }

    /// The row of `game`, unless it is stored as it should be.
    fn row_of(&self, index: usize) -> Option<Row> {
        let game = &self.history[index];
        let superseded_by = self.successor_of(index);
        if game.is_hosted || !(game.is_changed || superseded_by != game.stored_successor) {
            return None;
        }

        let record = &game.record;
        let is_waiting = superseded_by == Some(Successor::Absent);
        Some(Row {
            id: game.id,
            superseded_by,
            awaits: game.awaits.clone().filter(|_| is_waiting),
            tournament: record.tournament.clone(),
            players: record.players.clone(),
            json: to_json(record),
            result: record.result,
            reason: record.reason,
            fingerprint: fingerprint(record),
            started_ms: started_ms(record),
            place: self.history.identity(index).uid.map(|uid| uid.place),
        })
    }
}

fn without_ids(mut record: Record) -> Record {
    record.id = None;
    record.superseded_by = None;
    record
}

/// Adds to `record` what it lacks and `copy` has: what was hidden when it was exported, what its
/// format could not hold, and the later news of its tournament.
fn combine(mut record: Record, copy: &Record) -> Record {
    if record.secret.is_none() && copy.secret.is_some() {
        record.secret.clone_from(&copy.secret);
        record.nonces.clone_from(&copy.nonces);
        record.deal.clone_from(&copy.deal);
    }
    record.commitment = record.commitment.or(copy.commitment);
    if record.bare_plies().eq(copy.bare_plies()) {
        for (own, other) in record.plies.iter_mut().zip(&copy.plies) {
            own.clock = own.clock.or(other.clock);
            own.info = own.info.take().or_else(|| other.info.clone());
        }
    }

    let revision = |record| Some(TournamentInfo::in_record(record).ok()??.revision);
    let is_info_stale = revision(&record) < revision(copy);
    if is_info_stale {
        record.tags.remove(INFO_TAG);
    }
    let own_tags = std::mem::replace(&mut record.tags, copy.tags.clone());
    record.tags.extend(own_tags);
    record
}
