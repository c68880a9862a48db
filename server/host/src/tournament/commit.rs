//! From a tournament's change to what the database must store of it.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use banqi_formats::Record;
use banqi_rules::GameId;
use banqi_store::{Counter, Entry, Store, StoreError, StoredAct};
use banqi_tournament::{
    ABORTED, Change, Command, GameState, Refusal, ScheduledGame, StoredTournament, Tournament,
    Write, heading,
};
use tokio::task::coop::consume_budget;

use crate::clock::time_of_day;

/// A change, ready for the database.
#[derive(Debug, Default)]
pub(super) struct Commit {
    pub(super) entry: Entry,
    /// The final record of each game that the change ends, for announcing it afterwards.
    pub(super) endings: HashMap<GameId, Record>,
    pub(super) act: Option<StoredAct>,
}

impl Commit {
    /// Puts together what `change` writes. `records` has the open games that have been halted for
    /// it, and any other record that it needs is read from `store`.
    pub(super) async fn prepare(
        store: &Store,
        before: &StoredTournament,
        change: &Change,
        mut records: HashMap<GameId, Record>,
    ) -> Result<Self, StoreError> {
        read_missing_records(store, change, &mut records).await?;
        let tournament = match change.writes().first() {
            Some(Write::Tournament(after)) => after,
            _ => before,
        };
        let mut record_of = |game: &ScheduledGame| {
            records
                .remove(&game.id)
                .unwrap_or_else(|| heading(tournament, game, time_of_day()))
        };

        let mut commit = Self::default();
        for write in change.writes() {
            // A change may have any size, and games may be waiting for this thread.
            consume_budget().await;
            match write {
                Write::Tournament(after) => commit.entry.append(Entry::tournament(after)),
                Write::Schedule(game) => commit.entry.append(Entry::scheduled(tournament, game)),
                Write::Cancel(game) => commit.entry.append(Entry::cancelled(*game)),
                Write::Redeal { game, secret } => {
                    commit.entry.append(Entry::redealt(*game, secret))
                }
                Write::End {
                    game,
                    outcome,
                    note,
                } => {
                    let mut record = record_of(game);
                    record.set_outcome(*outcome);
                    record.note.clone_from(note);
                    commit.end(game, record);
                }
                Write::Supersede {
                    game,
                    successor,
                    note,
                } => {
                    commit.entry.append(Entry::scheduled(tournament, successor));
                    commit.supersede(game, record_of(game), successor, note.clone());
                }
                Write::LogAct {
                    act,
                    summary,
                    reason,
                } => {
                    let id = reserve(store, Counter::Acts, 1).await?.start;
                    let act = StoredAct {
                        time: time_of_day(),
                        act: (*act).into(),
                        summary: summary.clone(),
                        reason: reason.clone(),
                    };
                    commit.entry.append(Entry::act(tournament.id, id, &act));
                    commit.act = Some(act);
                }
            }
        }
        Ok(commit)
    }

    fn end(&mut self, game: &ScheduledGame, record: Record) {
        self.entry
            .append(Entry::ended(game.id, &record, &game.secret));
        self.endings.insert(game.id, record);
    }

    fn supersede(
        &mut self,
        game: &ScheduledGame,
        mut record: Record,
        successor: &ScheduledGame,
        note: Option<String>,
    ) {
        if let Some(outcome) = successor.outcome() {
            let mut corrected = record.clone();
            corrected.id = Some(successor.id);
            corrected.set_outcome(outcome);
            corrected.note = note;
            self.entry
                .append(Entry::ended(successor.id, &corrected, &successor.secret));
        }

        if game.state == GameState::Open {
            record.set_outcome(ABORTED);
        }
        record.superseded_by = Some(successor.id);
        self.end(game, record);
    }
}

async fn read_missing_records(
    store: &Store,
    change: &Change,
    records: &mut HashMap<GameId, Record>,
) -> Result<(), StoreError> {
    let missing: Vec<_> = change
        .games_touched()
        .filter(|game| game.state != GameState::Waiting && !records.contains_key(&game.id))
        .map(|game| game.id)
        .collect();
    if !missing.is_empty() {
        let read = store
            .retry(|| store.games().private_records(&missing))
            .await?;
        records.extend(missing.into_iter().zip(read));
    }
    Ok(())
}

/// Reserves `count` ids, and waits out any fault that can pass.
pub(super) async fn reserve(
    store: &Store,
    counter: Counter,
    count: usize,
) -> Result<Range<u64>, StoreError> {
    store
        .retry(|| store.counters().reserve(counter, count))
        .await
}

/// Hands the tournament the game ids that it has asked for.
pub(super) fn supply_ids(
    tournament: &mut Tournament,
    ids: Range<u64>,
    now: Instant,
) -> Result<(), Refusal> {
    let change = tournament.decide(&Command::SupplyIds(ids), now)?;
    let _no_effects = tournament.apply(change);
    Ok(())
}
